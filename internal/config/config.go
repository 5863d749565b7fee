// Package config reads plainstep.yaml, the settings that a project's runs share.
package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

// FileName is the name of the settings file.
const FileName = "plainstep.yaml"

// version is the newest version of the file's format.
const version = 1

// The limits of a run's numbers.
const (
	MaxWorkers = 256
	MaxRetries = 100
)

// Config is what the settings file says. A zero field leaves the choice to the default.
type Config struct {
	// File is the path of the settings file, or empty if there is none.
	File string
	// Defaults apply where a test's front matter is silent.
	Defaults testfile.Settings
	// Tests are the files and folders to run when the command names none. Like Out, they are relative to the working folder.
	Tests    []string
	Out      string
	Browser  string
	Workers  int
	Retries  int
	Evidence string
	Model    string
	Resolve  string
	Heal     string
	Vars     map[string]string
	A11y     bool
	// FailOn holds the kinds and severities of finding that fail a test.
	FailOn []string
	Site   Site
}

// Keys returns the keys that the file may have.
func Keys() []string {
	shared := slices.DeleteFunc(testfile.SettingKeys(), func(key string) bool { return key == "tags" })
	own := []string{"tests", "out", "browser", "workers", "retries", "evidence", "model", "resolve", "heal", "a11y", "fail-on", "vars", "version"}
	return slices.Concat(shared, own, siteKeys())
}

// Find returns the settings file in dir or the nearest folder above it, or "" if there is none. It stops at the top of a repository.
func Find(dir string) string {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	for {
		// A name in any letter case works on macOS and Windows, so it must not be passed over on Linux.
		entries, _ := os.ReadDir(dir)
		for _, name := range []string{FileName, "plainstep.yml"} {
			if exists(filepath.Join(dir, name)) {
				return filepath.Join(dir, name)
			} else if at := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); at >= 0 {
				return filepath.Join(dir, entries[at].Name())
			}
		}
		full, err := filepath.Abs(dir)
		if err != nil || filepath.Dir(full) == full || exists(filepath.Join(dir, ".git")) {
			return ""
		}
		dir = filepath.Join(dir, "..")
	}
}

// Load reads a settings file, and returns every mistake in it. Devices lists the known devices; nil allows any.
func Load(path string, devices []string) (Config, []*diag.Diagnostic) {
	src, mistake := testfile.ReadSource(path)
	if mistake != nil {
		return Config{}, []*diag.Diagnostic{mistake}
	}
	return parse(src, devices)
}

func parse(src testfile.Source, devices []string) (Config, []*diag.Diagnostic) {
	c := Config{File: src.File}
	fields, mistakes := src.Fields(1, len(src.Lines))
	for _, f := range fields {
		if !slices.Contains(Keys(), f.Key) {
			mistakes = append(mistakes, f.Unknown(Keys()))
		} else if err := c.set(f, devices); err != nil {
			mistakes = append(mistakes, f.Mistake(err))
		}
	}
	return c, mistakes
}

func (c *Config) set(f testfile.Field, devices []string) error {
	switch {
	case slices.Contains(testfile.SettingKeys(), f.Key):
		return c.Defaults.Set(f, devices)
	case slices.Contains(siteKeys(), f.Key):
		return c.Site.set(f)
	case f.Key == "vars":
		var err error
		c.Vars, err = pairs("vars", "variable", f.Value)
		return err
	case f.Key == "fail-on":
		names, err := f.List()
		if err == nil {
			c.FailOn, err = FailOn(names)
		}
		return err
	case f.Key == "tests":
		paths, err := f.List()
		for _, path := range paths {
			c.Tests = append(c.Tests, c.beside(path))
		}
		return err
	}
	text, err := f.Text()
	if err != nil {
		return err
	}
	switch f.Key {
	case "out":
		c.Out = c.beside(text)
	case "browser":
		// A bare name is looked up among the installed programs.
		if c.Browser = text; strings.ContainsAny(text, `/\`) {
			c.Browser, err = filepath.Abs(c.beside(text))
		}
	case "workers":
		c.Workers, err = Number(f.Key, text, 1, MaxWorkers)
	case "retries":
		c.Retries, err = Number(f.Key, text, 0, MaxRetries)
	case "evidence":
		c.Evidence, err = Choice(f.Key, text)
	case "resolve":
		c.Resolve, err = Choice(f.Key, text)
	case "heal":
		c.Heal, err = Choice(f.Key, text)
	case "a11y":
		text, err = Choice(f.Key, text)
		c.A11y = text == "true"
	case "model":
		c.Model = text
	case "version":
		if text != strconv.Itoa(version) {
			err = fmt.Errorf("this plainstep reads settings of version %d, not %s; upgrade it", version, text)
		}
	}
	return err
}

// beside resolves a path that is written relative to the settings file.
func (c *Config) beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.File), path)
}

// pairs reads a setting that holds names with their values.
func pairs(key, noun string, mapping *yaml.Node) (map[string]string, error) {
	if mapping.Kind != yaml.MappingNode {
		return nil, fmt.Errorf(`%s needs an indented "NAME: value" on each line below it`, key)
	}
	values := map[string]string{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		name, value := mapping.Content[i].Value, cmp.Or(mapping.Content[i+1].Alias, mapping.Content[i+1])
		if _, twice := values[name]; twice || value.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("the %s %s needs exactly one value", noun, name)
		}
		// What YAML calls null is text here, or nothing.
		text, _ := testfile.Field{Value: value}.Text()
		values[name] = cmp.Or(text, value.Value)
	}
	return values, nil
}

// Choices returns the values that a setting takes, the default first.
func Choices(key string) []string {
	return map[string][]string{
		"evidence": {"failure", "all"}, "resolve": {"auto", "model", "text"}, "heal": {"pass", "fail", "off"},
		"a11y": {"false", "true"}, "fail-on": result.FailOnChoices(),
	}[key]
}

// FailOn checks the kinds and severities of finding that are to fail a test.
func FailOn(names []string) (checked []string, err error) {
	for _, name := range names {
		if name, err = Choice("fail-on", strings.TrimSpace(name)); err != nil {
			return nil, err
		}
		checked = append(checked, name)
	}
	return checked, nil
}

// Choice checks the value of a setting that has Choices, and returns it in lower case.
func Choice(key, text string) (string, error) {
	choices := Choices(key)
	if !slices.Contains(choices, strings.ToLower(text)) {
		last := len(choices) - 1
		return "", fmt.Errorf("%s is %s or %s, not %q", key, strings.Join(choices[:last], ", "), choices[last], text)
	}
	return strings.ToLower(text), nil
}

// Number checks the value of a setting that is a whole number.
func Number(key, text string, least, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%s is a whole number from %d to %d, not %q", key, least, most, text)
	}
	return n, nil
}
