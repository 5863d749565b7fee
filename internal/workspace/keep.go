package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/testfile"
)

// Keep writes the tests as ordinary test files in dir, one for each subject, and returns their paths. It overwrites nothing.
func (w *Workspace) Keep(dir string) (paths []string, err error) {
	file, err := w.Tests()
	if err != nil {
		return nil, err
	}
	tests, mistakes := testfile.Load([]string{w.Path(TestsFile)}, testfile.Options{FreeForm: true, KnownVar: func(string) bool { return true }})
	if len(mistakes) > 0 {
		return nil, fmt.Errorf("%s:%d: %w", mistakes[0].Place.File, mistakes[0].Place.Line, mistakes[0])
	}
	settings := map[string]any{}
	if address := tests[0].URL; address != "" {
		settings["url"] = address
	}
	maps.Copy(settings, file.Settings)
	if file.Login != "" {
		settings["login"] = relative(dir, resolve(filepath.Dir(w.Path(TestsFile)), file.Login))
	}
	front, err := yaml.Dump(settings)
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, test := range tests {
		name := "tests"
		if len(test.Tags) > 0 {
			name = cmp.Or(Slug(test.Tags[len(test.Tags)-1]), name)
		}
		text, err := section(test)
		if err != nil {
			return nil, fmt.Errorf("the test %q: %w", test.Title, err)
		}
		texts[name] += text
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		path, err := createNew(filepath.Join(dir, name), "---\n"+string(front)+"---\n"+texts[name])
		if err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// section writes a test as a part of an ordinary test file.
func section(test *testfile.Test) (string, error) {
	text := "\n## " + unprinted.ReplaceAllString(test.Title, " ") + "\n\n"
	if test.IsSerial() {
		text += "Tags: " + testfile.SerialTag + "\n\n"
	}
	list, err := testfile.AsList(test.Sentences)
	return text + list, err
}

// createNew writes stem.md, or stem-2.md and so on if that holds something else.
func createNew(stem, text string) (string, error) {
	for n := 1; ; n++ {
		path := stem + ".md"
		if n > 1 {
			path = fmt.Sprintf("%s-%d.md", stem, n)
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			_, err = file.WriteString(text)
			return path, errors.Join(err, file.Close())
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		if old, _ := os.ReadFile(path); string(old) == text {
			return path, nil
		}
	}
}
