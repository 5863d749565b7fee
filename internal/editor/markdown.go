package editor

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/testfile"
)

// File is what a test file gives the editor.
type File struct {
	Name  string `json:"name"`
	URL   string `json:"url"`
	Steps string `json:"steps"`
}

var (
	heading     = regexp.MustCompile(`(?m)^#{1,6} +(.*\S)\s*$`)
	featureName = regexp.MustCompile(`(?m)^\s*Feature: *(.*\S)`)
	// addressHint stands in for the settings that Gherkin has no place for.
	addressHint = regexp.MustCompile(`(?m)\n*^# Run it with --url (\S+)$`)
)

func sourceOf(text string) testfile.Source {
	source, mistake := testfile.NewSource(FileName, []byte(text))
	if mistake != nil {
		// Reading the steps reports it.
		return testfile.Source{Lines: strings.Split(text, "\n")}
	}
	return source
}

func textOf(source testfile.Source) string {
	return strings.Trim(strings.Join(source.Lines, "\n"), "\n") + "\n"
}

// Address returns the address that a text's front matter gives, or "".
func Address(text string) string { return sourceOf(text).Address() }

// ForAddress returns a text that gives no other address than this one.
func ForAddress(text, address string) string {
	if own := Address(text); own == "" || own == address {
		return text
	}
	return textOf(sourceOf(text).WithAddress(address))
}

// Import reads a file. Its address and its title move into fields of their own, and nothing else is left out.
func Import(fileName string, data []byte) (File, error) {
	source, mistake := testfile.NewSource(fileName, data)
	if mistake != nil {
		return File{}, mistake
	}
	file := File{Name: strings.TrimSuffix(fileName, path.Ext(fileName)), Steps: textOf(source)}
	if len(file.Steps) > MaxBytes {
		return File{}, errors.New("the file is longer than the limit of 64 KiB")
	}
	if testfile.IsFeatureFile(fileName) {
		if !testfile.IsGherkin(file.Steps) {
			return File{}, errors.New(`the file does not start with "Feature:", or has no scenario`)
		}
		if title := featureName.FindStringSubmatch(file.Steps); title != nil {
			file.Name = title[1]
		}
		if hint := addressHint.FindStringSubmatch(file.Steps); hint != nil {
			file.URL, file.Steps = hint[1], addressHint.ReplaceAllString(file.Steps, "")
		}
		return file, nil
	}
	file.URL, file.Steps = source.Address(), textOf(source.WithAddress(""))
	_, body := splitFrontMatter(file.Steps)
	if title := heading.FindStringSubmatch(cmp.Or(titleAbove(file.Steps), body)); title != nil {
		file.Name = title[1]
		if rest, first := strings.CutPrefix(file.Steps, title[0]); first {
			if _, plain := Lines(rest); plain {
				file.Steps = strings.TrimLeft(rest, "\n")
			}
		}
	}
	return file, nil
}

// Name is what a run of a text's tests is called, unless it is given a name.
func Name(text string, tests []*testfile.Test) string {
	_, body := splitFrontMatter(text)
	title := cmp.Or(featureName.FindString(text), heading.FindString(cmp.Or(titleAbove(text), body)))
	switch {
	case len(tests) == 0:
		return ""
	case len(tests) == 1:
		return tests[0].Title
	case testfile.IsGherkin(text) && featureName.MatchString(title):
		return featureName.FindStringSubmatch(title)[1]
	case strings.HasPrefix(title, "# "):
		return strings.TrimSpace(title[1:])
	}
	return fmt.Sprintf("%s and %d more", tests[0].Title, len(tests)-1)
}

// titleAbove returns a text if it starts with a heading, which may stand above its front matter.
func titleAbove(text string) string {
	if strings.HasPrefix(text, "#") {
		return text
	}
	return ""
}

// Export returns a file that "plainstep run" takes as it is.
func Export(file File) string {
	text := textOf(sourceOf(file.Steps))
	if testfile.IsGherkin(text) {
		if file.URL == "" {
			return text
		}
		return addressHint.ReplaceAllString(text, "") + "\n# Run it with --url " + file.URL + "\n"
	}
	front, body := splitFrontMatter(text)
	if lines, plain := Lines(body); plain {
		body = testfile.Numbered(lines)
	}
	if !heading.MatchString(cmp.Or(titleAbove(text), body)) {
		title := cmp.Or(file.Name, "Test")
		steps := "\n\n" + strings.TrimLeft(body, "\n")
		if len(Outline("", "# "+title+"\n\n1. Reload\n")) != 1 || Outline("", text) != nil && !DoTheSame(text, front+"# "+title+steps) {
			title = "Test: " + title // It would be taken for a special heading.
		}
		body = "# " + title + steps
	}
	if file.URL == "" {
		return front + body
	}
	return textOf(sourceOf(front + body).WithAddress(file.URL))
}

// splitFrontMatter returns a text up to the end of its settings, and the rest.
func splitFrontMatter(text string) (front, body string) {
	if _, body, found := sourceOf(text).FrontMatter(); found {
		return strings.TrimSuffix(text, body), body
	}
	return "", text
}
