package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// FailingName is the name, in a results folder, of the list of tests that have yet to pass. It outlasts the results.
const FailingName = "failing.json"

// Test names a test by the absolute path of its file, and its title.
type Test struct{ File, Title string }

// Failing holds the tests that have failed, or were to run and did not, and have not passed since.
type Failing map[Test]bool

// storedFailing has its paths relative to the results folder, so that a project can be moved.
type storedFailing struct {
	Version int                 `json:"plainstepFailing"`
	Titles  map[string][]string `json:"tests"`
}

// ReadFailing returns the list in a results folder. The error is fs.ErrNotExist if no run has left one.
func ReadFailing(dir string) (Failing, error) {
	var stored storedFailing
	file := filepath.Join(dir, FailingName)
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	switch err = json.Unmarshal(data, &stored); {
	case stored.Version > version:
		return nil, fmt.Errorf("%s was written by a newer plainstep; upgrade to use it", file)
	case err != nil || stored.Version == 0 || stored.Titles == nil:
		return nil, fmt.Errorf("%s is damaged or not plainstep's; remove it, and run all the tests", file)
	}
	home, err := filepath.Abs(dir)
	failing := Failing{}
	for path, titles := range stored.Titles {
		if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
			path = filepath.Join(home, path)
		}
		for _, title := range titles {
			failing[Test{path, title}] = true
		}
	}
	return failing, err
}

// ChangeFailing rewrites the list in a results folder.
func ChangeFailing(dir string, change func(Failing)) error {
	release, err := takeTurn(dir, ".plainstep-failing-lock")
	if err != nil {
		return err
	}
	defer release()
	failing, err := ReadFailing(dir)
	if errors.Is(err, fs.ErrNotExist) {
		failing = Failing{}
	} else if err != nil {
		return err
	}
	change(failing)
	home, _ := filepath.Abs(dir) // Without it, the paths stay absolute, as they do on another drive.
	stored := storedFailing{Version: version, Titles: map[string][]string{}}
	for test := range failing {
		if relative, err := filepath.Rel(home, test.File); err == nil {
			test.File = filepath.ToSlash(relative)
		}
		stored.Titles[test.File] = append(stored.Titles[test.File], test.Title)
	}
	for _, titles := range stored.Titles {
		slices.Sort(titles)
	}
	data, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	return write(dir, ".plainstep-failing.partial", FailingName, data)
}
