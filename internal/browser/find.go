package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the browser to use: the one named, else the one in PLAINSTEP_BROWSER, else the best that is installed.
func Find(named string) (string, error) {
	if named == "" {
		named = os.Getenv("PLAINSTEP_BROWSER")
	}
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser %q: there is no such program", named)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("found no Chromium, Chrome or Edge; name one with --browser, or install one:\n  %s", installCommand())
}

// findWindowed returns a browser that can show a window, which the headless shell cannot.
func findWindowed() (string, error) {
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil && !isHeadlessShell(path) {
			return path, nil
		}
	}
	return "", errors.New("a window needs a full Chromium, Chrome or Edge, and only the headless shell was found")
}

// candidates lists the usual names and places, the headless shell first because it costs far less CPU.
func candidates(system string, getenv func(string) string) []string {
	list := []string{"chromium-headless-shell", "chrome-headless-shell", "headless_shell"}
	switch system {
	case "darwin":
		for _, folder := range []string{"/Applications", filepath.Join(getenv("HOME"), "Applications")} {
			for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				list = append(list, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, app := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
				if folder := getenv(variable); folder != "" {
					list = append(list, folder+`\`+app)
				}
			}
		}
	default:
		// Chrome comes before Ubuntu's chromium-browser, a script that is there even when its snap is not.
		list = append(list, "/usr/lib64/chromium-browser/headless_shell", "google-chrome-stable", "google-chrome",
			"chromium", "microsoft-edge-stable", "microsoft-edge", "chromium-browser")
	}
	return list
}

func installCommand() string {
	for _, manager := range []struct{ program, command string }{
		{"apt-get", "sudo apt-get install chromium-headless-shell   (on Ubuntu, install Google Chrome's .deb)"},
		{"dnf", "sudo dnf install chromium-headless"},
		{"apk", "sudo apk add chromium"},
		{"pacman", "sudo pacman -S chromium"},
		{"zypper", "sudo zypper install chromium"},
		{"brew", "brew install --cask google-chrome"},
		{"winget", "winget install Google.Chrome"},
	} {
		if _, err := exec.LookPath(manager.program); err == nil {
			return manager.command
		}
	}
	return "https://www.google.com/chrome/"
}
