package browser

import (
	"os"
	"path/filepath"
	"strings"
)

// noSandboxVariable is for the containers and systems that forbid what Chromium's sandbox is built on.
const noSandboxVariable = "PLAINSTEP_NO_SANDBOX"

func isHeadlessShell(path string) bool { return strings.Contains(filepath.Base(path), "headless") }

func switches(path string, headed bool) []string {
	list := []string{
		// The browser talks to nobody on its own account.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-client-side-phishing-detection", "--disable-domain-reliability", "--disable-field-trial-config",
		"--disable-extensions", "--disable-component-extensions-with-background-pages", "--disable-default-apps",
		"--metrics-recording-only", "--no-first-run", "--no-default-browser-check", "--no-service-autorun",
		"--disable-search-engine-choice-screen", "--password-store=basic", "--use-mock-keychain",
		// Every tab runs as if it were in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
		// A page takes input from its first moment, and Back always loads it afresh.
		"--allow-pre-commit-input", "--disable-back-forward-cache", "--disable-popup-blocking", "--disable-prompt-on-repost",
		"--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,Translate,MediaRouter," +
			"OptimizationHints,HttpsUpgrades,AutofillServerCommunication,GlobalMediaControls,LensOverlay,Prerender2," +
			// With this one, Chromium 155 is known to abort a preflighted redirect while requests are intercepted.
			"AvoidCorsURLLoaderRestartOnRedirect",
		// On Windows, Edge may otherwise start itself anew, without the pipes. Other browsers ignore it.
		"--edge-skip-compat-layer-relaunch",
		"--enable-automation", "--disable-dev-shm-usage", "--force-color-profile=srgb", "--enable-unsafe-swiftshader",
	}
	if !headed {
		// Without a screen the browser would tell pages that there is no mouse.
		list = append(list, "--headless", "--hide-scrollbars", "--mute-audio",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if !isHeadlessShell(path) {
		list = append(list, "--no-startup-window")
	}
	if os.Geteuid() == 0 || os.Getenv(noSandboxVariable) == "1" {
		list = append(list, "--no-sandbox") // Chromium refuses to run its sandbox as root.
	}
	return list
}
