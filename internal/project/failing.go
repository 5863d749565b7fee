package project

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/testfile"
)

// namer returns how the list of failing tests knows a test.
func (p *Project) namer() func(*testfile.Test) history.Test {
	var secrets secret.Set
	secrets.Add(p.Secrets...)
	return func(t *testfile.Test) history.Test {
		return history.Test{File: absolute(t.File), Title: secrets.Mask(t.Title)}
	}
}

// StillFailing returns those of the tests that have failed, or were cut short, and have not passed since.
func (p *Project) StillFailing(tests []*testfile.Test) ([]*testfile.Test, error) {
	failing, err := history.ReadFailing(p.Out)
	return p.among(failing, tests), err
}

func (p *Project) among(failing history.Failing, tests []*testfile.Test) []*testfile.Test {
	name := p.namer()
	return slices.DeleteFunc(slices.Clone(tests), func(t *testfile.Test) bool { return t.Skip != "" || !failing[name(t)] })
}

// listAsFailing enters a batch's tests before they run, so that a run which is killed leaves them listed. A test that is
// no longer where it was is dropped once all that it could have become is entered.
func (p *Project) listAsFailing(b *Batch) error {
	name := p.namer()
	return history.ChangeFailing(p.Out, func(failing history.Failing) {
		follow(failing, b.moves)
		present, read, partly := map[history.Test]bool{}, map[string]bool{}, map[string]bool{}
		for _, t := range b.Tests {
			if t.Skip == "" {
				failing[name(t)] = true
			}
		}
		chosen := setOf(b.Tests)
		for _, t := range b.loaded {
			known := name(t)
			if present[known], read[known.File] = true, true; !chosen[t] && t.Skip == "" {
				partly[known.File] = true
			}
		}
		maps.DeleteFunc(failing, func(test history.Test, _ bool) bool {
			if read[test.File] {
				return !present[test] && !partly[test.File]
			}
			return len(partly) == 0 && covers(p.Roots(b.Paths), test.File) && isGone(test.File)
		})
	})
}

// unlistPassed takes off the list each test that has passed in every round, and whose "After all" has too.
func (p *Project) unlistPassed(b *Batch) error {
	tidied := map[string]bool{}
	for _, o := range b.ended {
		if o.Last().Hook == result.AfterAll && o.Passed() {
			tidied[o.Last().File] = true
		}
	}
	name := p.namer()
	return history.ChangeFailing(p.Out, func(failing history.Failing) {
		for i, t := range b.Tests {
			passed := t.Once == nil || t.Once.After == nil || tidied[t.File]
			for round := range max(b.Repeat, 1) {
				o, known := b.ended[round*len(b.Tests)+i]
				passed = passed && known && (o.Passed() || o.Last().Bug == result.BugSeen)
			}
			if passed {
				delete(failing, name(t))
			}
		}
	})
}

func setOf(tests []*testfile.Test) map[*testfile.Test]bool {
	set := map[*testfile.Test]bool{}
	for _, t := range tests {
		set[t] = true
	}
	return set
}

func isGone(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, fs.ErrNotExist)
}
