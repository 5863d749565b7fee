package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/testfile"
)

// ErrNothingFailed says that there is no failed test to run again. The results of the last run still stand.
var ErrNothingFailed = errors.New("there is nothing for --last-failed to run")

// chooseFailed narrows a selection to the tests that have yet to pass. With no paths, it looks where those are.
func (p *Project) chooseFailed(s Selection) (*Batch, error) {
	failing, err := history.ReadFailing(p.Out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: %s holds no earlier run", ErrNothingFailed, p.Out)
	case err != nil:
		return nil, err
	case len(failing) == 0:
		return nil, fmt.Errorf("%w: every test that has run has passed", ErrNothingFailed)
	}
	moves, notes := p.followLost(failing)
	follow(failing, moves)
	files := filesOf(failing)
	if len(s.Paths) == 0 {
		s.Paths = files
	}
	for _, file := range files {
		if isGone(file) && covers(withoutLines(s.Paths), file) {
			return nil, fmt.Errorf("%s had failed tests, and is gone\nThey may have moved, so run all of its folder once, without --last-failed; or remove %s",
				file, filepath.Join(p.Out, history.FailingName))
		}
	}
	b, err := p.choose(s)
	if err != nil {
		return nil, err
	}
	b.moves, b.notes, b.Tests = moves, notes, p.among(failing, b.Tests)
	if len(b.Tests) == 0 {
		return nil, fmt.Errorf("%w: each failed test is skipped, or left out by this call", ErrNothingFailed)
	} else if left := len(failing) - len(b.Tests); left > 0 {
		b.notes = append(b.notes, fmt.Sprintf("This run left out %s that failed earlier.", report.Count(left, "test")))
	}
	return b, nil
}

// followLost returns what each failing test may have become that is no longer in its file under its title: its
// namesakes in that folder or, with none, any test of its file.
func (p *Project) followLost(failing history.Failing) (moves map[history.Test][]history.Test, notes []string) {
	name, read := p.namer(), map[string][]history.Test{}
	testsIn := func(path string) []history.Test {
		if _, done := read[path]; !done {
			tests, _ := p.Load(path) // A mistake is reported if its file is chosen.
			read[path] = nil
			for _, t := range slices.DeleteFunc(tests, func(t *testfile.Test) bool { return t.Skip != "" && !failing[name(t)] }) {
				read[path] = append(read[path], name(t))
			}
		}
		return read[path]
	}
	moves = map[history.Test][]history.Test{}
	for lost := range failing {
		siblings := testsIn(lost.File)
		if slices.Contains(siblings, lost) {
			continue
		}
		heirs := slices.DeleteFunc(slices.Clone(testsIn(filepath.Dir(lost.File))), func(t history.Test) bool { return t.Title != lost.Title })
		if len(heirs) > 0 {
			moves[lost] = heirs
		} else if len(siblings) > 0 {
			moves[lost] = siblings
			notes = append(notes, fmt.Sprintf("%q failed, and is no longer in %s. It may have been renamed, so that file's other tests took its place.", lost.Title, fromHere(lost.File)))
		}
	}
	slices.Sort(notes)
	return moves, notes
}

// follow lists, in place of each lost test, what it may have become.
func follow(failing history.Failing, moves map[history.Test][]history.Test) {
	for lost, heirs := range moves {
		delete(failing, lost)
		for _, heir := range heirs {
			failing[heir] = true
		}
	}
}

// filesOf returns the files of the tests, as a user in the working folder would write them.
func filesOf(failing history.Failing) []string {
	files := map[string]bool{}
	for test := range failing {
		files[fromHere(test.File)] = true
	}
	return slices.Sorted(maps.Keys(files))
}

func fromHere(path string) string {
	if relative, err := filepath.Rel(absolute("."), path); err == nil {
		return relative
	}
	return path
}
