package editor

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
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
	frontMatter = regexp.MustCompile(`(?s)\A\s*---\n(.*?\n)??---(\n|\z)`)
	urlSetting  = regexp.MustCompile(`(?im)^url *:.*\n`)
	heading     = regexp.MustCompile(`(?m)^#{1,2} +(.*\S)\s*$`)
	featureName = regexp.MustCompile(`(?m)^\s*Feature: *(.*\S)`)
)

// Import reads a file. Its address and its title move into fields of their own, and nothing else is left out.
func Import(fileName string, data []byte) (File, error) {
	source, mistake := testfile.NewSource(fileName, data)
	if mistake != nil {
		return File{}, mistake
	}
	file := File{Name: strings.TrimSuffix(fileName, path.Ext(fileName))}
	front, body := splitFrontMatter(strings.Join(source.Lines, "\n") + "\n")
	if len(front)+len(body) > MaxBytes {
		return File{}, errors.New("the file is longer than the limit of 64 KiB")
	}
	if testfile.IsFeatureFile(fileName) {
		if file.Steps = strings.TrimRight(strings.Join(source.Lines, "\n"), "\n") + "\n"; !testfile.IsGherkin(file.Steps) {
			return File{}, errors.New(`the file does not start with "Feature:", or has no scenario`)
		}
		if title := featureName.FindStringSubmatch(body); title != nil {
			file.Name = title[1]
		}
		return file, nil
	}
	if line := urlSetting.FindString(front); line != "" {
		fields, _ := testfile.Source{Lines: []string{strings.TrimSpace(line)}}.Fields(1, 1)
		if len(fields) == 1 {
			file.URL, _ = fields[0].Text()
		}
		if file.URL != "" {
			front = strings.Replace(front, line, "", 1)
		}
	}
	if title := heading.FindStringSubmatch(body); title != nil {
		file.Name = title[1]
		if rest, first := strings.CutPrefix(body, title[0]); first && front == "" {
			if _, plain := Lines(rest); plain {
				body = strings.TrimLeft(rest, "\n")
			}
		}
	}
	file.Steps = join(front, body)
	return file, nil
}

// Export returns a file that "plainstep run" takes as it is.
func Export(file File) string {
	if testfile.IsGherkin(file.Steps) {
		// Gherkin has no place for settings.
		if hint := "# Run it with --url " + file.URL + "\n"; file.URL != "" && !strings.Contains(file.Steps, hint) {
			return strings.TrimRight(file.Steps, "\r\n") + "\n\n" + hint
		}
		return file.Steps
	}
	front, body := splitFrontMatter(strings.ReplaceAll(file.Steps, "\r\n", "\n"))
	if file.URL != "" {
		address := file.URL
		if strings.ContainsAny(address, " \"'") || strings.HasSuffix(address, ":") {
			quoted, _ := json.Marshal(address) // A JSON string is also a YAML one.
			address = string(quoted)
		}
		front = "url: " + address + "\n" + urlSetting.ReplaceAllString(front, "")
	}
	if lines, plain := Lines(body); plain {
		body = Numbered(lines)
	}
	if !slices.ContainsFunc(strings.Split(body, "\n"), func(line string) bool { return strings.HasPrefix(line, "#") }) {
		body = "# " + cmp.Or(file.Name, "Test") + "\n\n" + body
	}
	return join(front, body)
}

// splitFrontMatter returns the settings without their dashes, and the rest.
func splitFrontMatter(text string) (front, body string) {
	if found := frontMatter.FindStringSubmatch(text); found != nil {
		front, text = found[1], text[len(found[0]):]
	}
	return front, strings.Trim(text, "\n") + "\n"
}

func join(front, body string) string {
	if strings.TrimSpace(front) == "" {
		return body
	}
	return "---\n" + front + "---\n" + body
}
