package testfile

import (
	"regexp"
	"slices"
	"strings"
)

// lineRange is the lines from first to last, counting from 1. The zero value is no lines.
type lineRange struct{ first, last int }

var settingLine = regexp.MustCompile(`(?i)^(url|tags|viewport|device|locale|timezone|timeout|session|users|login|tests):`)

// findFrontMatter returns the lines of the front matter, its two "---" included. A title or a comment may stand above it.
func findFrontMatter(src Source, found *mistakes) lineRange {
	atTop := true
	for number := 1; number <= len(src.Lines); number++ {
		text := textOf(src.place(number))
		switch {
		case text == "---" && (atTop || settingLine.MatchString(textOf(src.place(number+1)))):
			for last := number + 1; last <= len(src.Lines); last++ {
				if end := src.place(last).Excerpt; end == "---" || end == "..." {
					return lineRange{number, last}
				}
			}
			found.at(src.place(number), "the front matter is never closed", "End it with a line of three dashes.")
			return lineRange{number, len(src.Lines)}
		case atTop && settingLine.MatchString(text):
			found.at(src.place(number), "this setting is outside the front matter", "Put a line of three dashes above the settings, and one below.")
			return lineRange{}
		case fenceLine.MatchString(text), markerLength(text) > 0 && !ruleLine.MatchString(text):
			return lineRange{}
		}
		atTop = atTop && text == ""
	}
	return lineRange{}
}

// FrontMatter splits a file as its tests are read. The YAML has the file's own line numbers, and the body is what follows it.
func (s Source) FrontMatter() (yaml, body string, found bool) {
	var wrong mistakes
	front := findFrontMatter(s, &wrong)
	if front.first == 0 || len(wrong.list) > 0 {
		return "", "", false
	}
	return s.yamlText(front.first+1, front.last-1), strings.Join(s.Lines[front.last:], "\n"), true
}

// readFrontMatter fills in the document's settings. It says whether the tests are to be read from the body.
func (l *loader) readFrontMatter(doc *document, src Source, front lineRange) bool {
	if front.last-front.first < 2 {
		return true
	}
	fields, wrong := src.Fields(front.first+1, front.last-1)
	l.add(wrong...)
	stored := slices.ContainsFunc(fields, func(f Field) bool { return f.Key == "tests" })
	if stored {
		fields = l.readWorkspaceTests(doc, src, front, fields)
	}
	for _, f := range fields {
		var err error
		switch {
		case f.Key == "login":
			doc.login.name, err = f.Text()
			doc.login.place = f.Place
		case f.Key == "session":
			doc.session.name, err = f.Text()
			doc.session.place = f.Place
		case f.Key == "users":
			doc.users, err = readUsers(src, f.Value)
		case slices.Contains(SettingKeys(), f.Key):
			err = doc.settings.Set(f, l.opts.Devices)
		default:
			l.add(f.Unknown(append(SettingKeys(), "session", "users", "login")))
		}
		if err != nil {
			l.add(f.Mistake(err))
		}
	}
	return !stored
}

// nameKey is the form in which names of reusable steps and special headings are compared.
func nameKey(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.Trim(name, "\"'“”‘’`*_:. ")), " "))
}
