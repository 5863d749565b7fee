package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/testfile"
)

func read(text string) (Config, []*diag.Diagnostic) {
	src, mistake := testfile.NewSource(filepath.Join("app", FileName), []byte(text))
	if mistake != nil {
		return Config{}, []*diag.Diagnostic{mistake}
	}
	return parse(src, []string{"phone"})
}

const sample = `version: 1
url: http://localhost:3000
timeout: 8s
device: Phone
tests: [e2e, smoke.md]
out: build/results
workers: 3
heal: Off
vars:
  ZIP: 01234
`

func TestSettingsAreReadRelativeToTheirFile(t *testing.T) {
	got, mistakes := read(sample)
	want := Config{
		File:     filepath.Join("app", FileName),
		Defaults: testfile.Settings{URL: "http://localhost:3000", Timeout: 8 * time.Second, Device: "phone"},
		Tests:    []string{filepath.Join("app", "e2e"), filepath.Join("app", "smoke.md")},
		Out:      filepath.Join("app", "build", "results"),
		Workers:  3, Heal: "off", Vars: map[string]string{"ZIP": "01234"},
	}
	if len(mistakes) > 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, mistakes)
	}
}

func TestMistakesHaveTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"wokers: 2":       `"wokers" is not a setting`,
		"workers: 0":      "from 1 to 256",
		"evidence: some":  "failure or all",
		"device: toaster": "the devices are phone",
		"url: example":    "not an address",
		"url:":            "needs one value",
		"vars: [a]":       "NAME: value",
		"version: 2":      "upgrade",
		"url: [a":         "not valid YAML",
	} {
		_, mistakes := read("# A comment.\n" + text)
		if len(mistakes) != 1 || mistakes[0].Place.Line != 2 || !strings.Contains(mistakes[0].Message, want) {
			t.Errorf("%s: got %+v", text, mistakes)
		}
	}
	if c, mistakes := read("workers: 2\n---\nretries: 1"); c.Retries != 1 {
		t.Errorf("the settings after a second --- were dropped: %v", mistakes)
	}
	if _, mistakes := read("# Nothing yet.\n"); len(mistakes) > 0 {
		t.Errorf("an empty file gave %v", mistakes)
	}
}

func TestTheSearchStopsAtTheTopOfARepository(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{"plain/deep", "repo/.git", "repo/deep"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o750); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(top, FileName), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := Find(filepath.Join(top, "plain/deep")); got != filepath.Join(top, FileName) {
		t.Errorf("found %q", got)
	}
	if got := Find(filepath.Join(top, "repo/deep")); got != "" {
		t.Errorf("found %q, outside the repository", got)
	}
}

func TestTheFileIsFoundInAnyLetterCase(t *testing.T) {
	file := filepath.Join(t.TempDir(), "Plainstep.YAML")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := Find(filepath.Dir(file)); !strings.EqualFold(got, file) {
		t.Errorf("found %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("vars: &a {b: *a}\ntests: *a")
	f.Fuzz(func(t *testing.T, text string) {
		if c, mistakes := read(text); len(mistakes) == 0 && (c.Workers < 0 || c.Workers > MaxWorkers || c.Defaults.Timeout < 0) {
			t.Fatalf("%+v was let through", c)
		}
	})
}

func TestAFileAsPeopleSaveItSaysTheSame(t *testing.T) {
	const clean = "url: http://localhost:3000\nstart: npm run dev\nheal: off\nself-signed: true\nvars:\n  SHOP: \"Café 東京 🎉\"\nheaders:\n  X-Team: \"blue\"\n"
	want, mistakes := read(clean)
	if len(mistakes) > 0 || want.Vars["SHOP"] != "Café 東京 🎉" {
		t.Fatalf("got %+v, %v", want, mistakes)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "byte-order mark": "\ufeff" + clean, "UTF-16": utf16,
		"curly quotes":    strings.NewReplacer(` "`, " “", "\"\n", "”\n").Replace(clean),
		"no-break spaces": strings.ReplaceAll(clean, ": ", ":\u00a0"), "tabs": strings.ReplaceAll(clean, "  ", "\t"),
		"comments": "# My settings\n\n---\n" + clean, "no last line end": strings.TrimSpace(clean),
		"letter case": strings.NewReplacer("url", "URL", "heal: off", "Heal: OFF", "true", "True", "vars", "Vars").Replace(clean),
	} {
		if got, mistakes := read(text); len(mistakes) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, mistakes)
		}
	}
}
