package testfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plainstep/plainstep/internal/diag"
)

// MaxFileBytes is the size of the largest test or settings file.
const MaxFileBytes = 4 << 20

// Source is the text of a file that a user wrote, in lines.
type Source struct {
	File  string
	Lines []string
}

// ReadSource reads a test or settings file.
func ReadSource(path string) (Source, *diag.Diagnostic) {
	file, err := os.Open(path) //nolint:gosec // Reading the user's own files is the job.
	if err != nil {
		return Source{}, unreadable(path, err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return Source{}, unreadable(path, err)
	}
	return NewSource(path, data)
}

func unreadable(path string, err error) *diag.Diagnostic {
	if errors.Is(err, fs.ErrNotExist) {
		return &diag.Diagnostic{Place: diag.Place{File: path}, Message: "there is no such file or folder"}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return &diag.Diagnostic{Place: diag.Place{File: path}, Message: "this can't be read: " + err.Error()}
}

// lineForms evens out what editors and word processors do to line ends and spaces.
var lineForms = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ", "\ufeff", "")

// NewSource decodes the contents of a test or settings file.
func NewSource(name string, data []byte) (Source, *diag.Diagnostic) {
	if len(data) > MaxFileBytes {
		return Source{}, &diag.Diagnostic{
			Place: diag.Place{File: name}, Message: fmt.Sprintf("this file is larger than %d MiB", MaxFileBytes>>20), Suggestion: "Split it into several files.",
		}
	}
	return Decode(name, data)
}

// Decode reads text of any size: UTF-8, or UTF-16 with a byte-order mark.
func Decode(name string, data []byte) (Source, *diag.Diagnostic) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Source{}, unreadable(name, err)
	}
	for number, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return Source{}, &diag.Diagnostic{
				Place: diag.Place{File: name, Line: number + 1}, Message: "this file is not UTF-8 text", Suggestion: "Save it with the encoding UTF-8.",
			}
		}
		if bytes.IndexByte(line, '\x1b') >= 0 {
			return Source{}, &diag.Diagnostic{
				Place: diag.Place{File: name, Line: number + 1}, Message: "this line holds a terminal's colour codes", Suggestion: "Copy the text again without them.",
			}
		}
	}
	return Source{File: name, Lines: strings.Split(lineForms.Replace(string(text)), "\n")}, nil
}

// place underlines the text of a line, which counts from 1.
func (s Source) place(line int) diag.Place {
	if line < 1 || line > len(s.Lines) {
		return diag.Place{File: s.File}
	}
	excerpt := strings.TrimRight(s.Lines[line-1], " \t")
	return diag.Place{File: s.File, Line: line, Excerpt: excerpt, Start: len(excerpt) - len(strings.TrimLeft(excerpt, " \t")), End: len(excerpt)}
}

// maxMistakes bounds what is said of a file that is no test file at all.
const maxMistakes = 200

// mistakes collects diagnostics, each once, and no more than maxMistakes of one file.
type mistakes struct {
	list   []*diag.Diagnostic
	seen   map[string]bool
	inFile map[string]int
}

func (m *mistakes) add(list ...*diag.Diagnostic) {
	if m.seen == nil {
		m.seen, m.inFile = map[string]bool{}, map[string]int{}
	}
	for _, d := range list {
		file := d.Place.File
		key := fmt.Sprint(file, ":", d.Place.Line, ":", d.Place.Start, d.Message)
		if m.seen[key] || m.full(file) {
			continue
		}
		m.seen[key] = true
		m.list = append(m.list, d)
		if m.inFile[file]++; m.full(file) {
			m.list = append(m.list, &diag.Diagnostic{Place: diag.Place{File: file}, Message: "there are too many mistakes in this file to list them all"})
		}
	}
}

func (m *mistakes) full(file string) bool { return m.inFile[file] >= maxMistakes }

func (m *mistakes) at(place diag.Place, message, suggestion string) {
	m.add(&diag.Diagnostic{Place: place, Message: message, Suggestion: suggestion})
}
