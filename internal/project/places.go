package project

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/plainstep/plainstep/internal/testfile"
)

// withLine also takes the column that editors add. The colon of a drive letter has no number after it.
var withLine = regexp.MustCompile(`^(.+?):(\d{1,9})(?::\d+)?$`)

// SplitLine parts FILE:LINE. The line is -1 if there is none, or if a file has that very name.
func SplitLine(written string) (path string, line int) {
	parts := withLine.FindStringSubmatch(written)
	if _, err := os.Stat(written); err == nil || parts == nil {
		return written, -1
	}
	line, _ = strconv.Atoi(parts[2])
	return parts[1], line
}

// withoutLines returns the files and folders that paths name.
func withoutLines(paths []string) (bare []string) {
	for _, written := range paths {
		path, _ := SplitLine(written)
		bare = append(bare, path)
	}
	return bare
}

// atLines keeps, of a file that is named only with lines, the tests on those. It notes their titles, by which a later
// choice finds them after their lines have moved.
func (b *Batch) atLines(all []*testfile.Test) ([]*testfile.Test, error) {
	var whole, narrowed []string
	wanted, known := map[*testfile.Test]bool{}, b.Titles
	b.Titles = map[string][]string{}
	for _, written := range b.Paths {
		path, line := SplitLine(written)
		if line < 0 {
			whole = append(whole, path)
			continue
		}
		inFile := slices.DeleteFunc(slices.Clone(all), func(t *testfile.Test) bool { return absolute(t.File) != absolute(path) })
		found := slices.DeleteFunc(slices.Clone(inFile), func(t *testfile.Test) bool { return !slices.Contains(known[written], t.Title) })
		if len(found) == 0 {
			found = testfile.At(inFile, line)
		}
		if len(found) == 0 {
			return nil, noTestAt(path, line, inFile)
		}
		for _, t := range found {
			wanted[t], b.Titles[written] = true, append(b.Titles[written], t.Title)
		}
		narrowed = append(narrowed, path)
	}
	return slices.DeleteFunc(slices.Clone(all), func(t *testfile.Test) bool { return !wanted[t] && covers(narrowed, t.File) && !covers(whole, t.File) }), nil
}

func noTestAt(path string, line int, inFile []*testfile.Test) error {
	if len(inFile) == 0 {
		return fmt.Errorf("there is no test at line %d of %s: that is not a file with tests", line, path)
	}
	gap := func(t *testfile.Test) int { return max(t.Span.First-line, line-t.Span.Last) }
	nearest := slices.MinFunc(inFile, func(a, b *testfile.Test) int { return gap(a) - gap(b) })
	return fmt.Errorf("there is no test at line %d of %s\nThe nearest is %q, at %s:%d", line, path, nearest.Title, path, nearest.Line)
}

// covers reports whether a file is one of the paths, or lies under one.
func covers(paths []string, file string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		rest, err := filepath.Rel(absolute(path), absolute(file))
		return err == nil && filepath.IsLocal(rest)
	})
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
