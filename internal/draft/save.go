package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Save writes the draft as a test file, and returns what to tell its author. The default title is the file's name.
// It replaces a file only if that is as this draft last saved it.
func (d *Draft) Save(path, title string) (news []string, err error) {
	name := strings.ToLower(filepath.Base(path))
	if filepath.Ext(name) != ".md" {
		return nil, errors.New("the name of a test file ends in .md")
	}
	title = cmp.Or(strings.Join(strings.Fields(d.Mask(title)), " "), strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSuffix(name, ".md")))
	content, err := d.markdown(filepath.Dir(path), title)
	if err != nil {
		return nil, err
	}
	if err := d.write(path, content); err != nil {
		return nil, err
	}
	tests, mistakes := testfile.Load([]string{path}, testfile.Options{
		FreeForm: d.options.Runner.Resolve.Adviser != nil, Permit: d.options.Permit,
		KnownVar: func(name string) bool {
			_, known := d.lookup(name)
			return known || slices.Contains(slices.Collect(maps.Values(d.variables)), name)
		},
	})
	news = []string{fmt.Sprintf("Saved %s to %s.", report.Count(len(d.lines), "step"), path)}
	for _, mistake := range mistakes {
		news = append(news, fmt.Sprintf("It will not run yet. Line %d: %s", mistake.Place.Line, d.Mask(mistake.Message)))
	}
	if len(mistakes) == 0 && len(tests) != 1 && d.options.Test == nil {
		news = append(news, fmt.Sprintf("It will not run yet: the heading %q does not name a test.", title))
	}
	for _, name := range step.Variables(content) {
		if _, known := d.lookup(name); !known && slices.Contains(slices.Collect(maps.Values(d.variables)), name) {
			news = append(news, fmt.Sprintf("A secret was left out of it: give %s a value when you run it.", name))
		}
	}
	if !slices.ContainsFunc(d.lines, func(l line) bool { return l.checks }) && d.options.Test == nil {
		news = append(news, `It checks nothing yet. Add a step such as: Expect the page to show "…"`)
	}
	return news, nil
}

func (d *Draft) markdown(dir, title string) (string, error) {
	sentences, err := d.sentences(dir)
	if err != nil {
		return "", err
	} else if d.options.Test != nil {
		return testfile.WithSteps(d.options.Test, d.original, sentences)
	}
	var front struct {
		URL   string `yaml:"url"`
		Login string `yaml:"login,omitempty"`
	}
	base, err := url.Parse(d.address)
	if err != nil {
		return "", err
	}
	// The query and the fragment, which may hold a token, are in the first step.
	base.User, base.RawQuery, base.Fragment = nil, "", ""
	front.URL = base.String()
	if login := d.options.Login; login != nil {
		if front.Login, err = relativeTo(dir, login.File); err != nil {
			return "", err
		}
	}
	settings, err := yaml.Marshal(front)
	if err != nil {
		return "", err
	}
	list, err := testfile.AsList(sentences)
	return fmt.Sprintf("---\n%s---\n# %s\n\n%s", settings, title, list), err
}

// sentences returns the lines as a file in a folder must have them.
func (d *Draft) sentences(dir string) (sentences []string, err error) {
	for _, each := range d.lines {
		text := each.text
		for _, file := range each.files {
			moved, err := relativeTo(dir, file)
			if err != nil {
				return nil, err
			}
			text = movePath(text, file, moved)
		}
		sentences = append(sentences, d.WithVariables(text))
	}
	return sentences, nil
}

// movePath rewrites the first mention of a file that stands by itself, and not as a part of an address or another path.
func movePath(text, old, moved string) string {
	for from := 0; ; {
		at := strings.Index(text[from:], old)
		if at < 0 {
			return text
		}
		if from += at; from == 0 || !strings.ContainsAny(text[from-1:from], `/\.-_`) {
			return text[:from] + moved + text[from+len(old):]
		}
		from += len(old)
	}
}

func (d *Draft) write(path, content string) (err error) {
	if last, ours := d.saved[path]; ours && holds(path, last) {
		err = atomic.WriteFile(path, strings.NewReader(content))
	} else if err = WriteNew(path, content); errors.Is(err, fs.ErrExist) && ours {
		return fmt.Errorf("%s has been changed by someone else", path)
	} else if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; choose another name", path)
	}
	if err == nil {
		d.saved[path] = content
	}
	return err
}

// WriteNew writes a file that must not be there yet, and leaves none if it fails.
func WriteNew(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func relativeTo(dir, path string) (string, error) {
	from, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	to, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(from, to)
	return filepath.ToSlash(relative), err
}

func holds(path, content string) bool {
	data, err := os.ReadFile(path)
	return err == nil && string(data) == content
}
