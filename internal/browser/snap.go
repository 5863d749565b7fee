package browser

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"
)

// snapLauncher matches a script that hands over to a snap, as Ubuntu's chromium-browser does.
var snapLauncher = regexp.MustCompile(`(?ms)\A#!.*^\s*exec\s+"?/snap/bin/([\w-]+)`)

// snapName returns the name of the snap that a program starts, or "" if it starts none.
func snapName(program string) string {
	const mostLinks, longestLauncher = 10, 16 << 10
	for range mostLinks {
		target, err := os.Readlink(program)
		if err != nil {
			break
		}
		// A snap's command is a link to snap itself, named SNAP or SNAP.APP.
		if filepath.Base(target) == "snap" {
			name, _, _ := strings.Cut(filepath.Base(program), ".")
			return name
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		program = target
	}
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, longestLauncher))
	if found := snapLauncher.FindSubmatch(head); found != nil {
		return string(found[1])
	}
	return ""
}

// sharedFolder returns a folder that the browser sees as we do. A snap has a temporary folder of its own.
func sharedFolder(snap string) (string, error) {
	if snap == "" {
		return os.TempDir(), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, "snap", snap, "common")
	return folder, os.MkdirAll(folder, 0o700)
}

// readablePaths returns the files as the browser can read them. A snap is kept from most of the disk, so it gets copies.
func (c *Context) readablePaths(paths []string) ([]string, error) {
	if !c.browser.isSnap {
		return paths, nil
	}
	folder, err := c.lastingFolder()
	if err != nil {
		return nil, err
	}
	copies := make([]string, len(paths))
	for i, path := range paths {
		// The page sees the name, so two files of one name each need a folder.
		own, err := os.MkdirTemp(folder, "upload-")
		if err != nil {
			return nil, err
		}
		copies[i] = filepath.Join(own, filepath.Base(path))
		if err := copyFile(path, copies[i]); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return atomic.WriteFile(to, source)
}
