// Package watch tells when files are saved, and which tests that has changed.
package watch

import (
	"crypto/sha256"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Changes remembers what each test was when it was last asked about. The zero value knows no test.
type Changes struct {
	// A test that is gone stays known, since its file may only be between an editor's two writes.
	digests map[[2]string][sha256.Size]byte
}

// Since returns the tests that are new, or would now do something else: by their own steps, those that they use, their
// front matter, their files or the settings. Lines that have only moved do not count. It also returns the files that all of them use.
func (c *Changes) Since(tests []*testfile.Test, settings string, lookup func(name string) (string, bool)) (changed []*testfile.Test, files []string) {
	if c.digests == nil {
		c.digests = map[[2]string][sha256.Size]byte{}
	}
	for _, t := range tests {
		r := reading{lookup: lookup, parts: []any{settings}}
		for _, each := range append(t.Once.Hooks(), t) {
			r.addTest(each)
		}
		encoded, _ := json.Marshal(r.parts) // They are plain data.
		if key, digest := [2]string{t.File, t.Title}, sha256.Sum256(encoded); c.digests[key] != digest {
			c.digests[key], changed = digest, append(changed, t)
		}
		files = append(files, r.files...)
	}
	return changed, slices.Compact(slices.Sorted(slices.Values(files)))
}

// reading gathers all that decides what one test does.
type reading struct {
	lookup func(name string) (string, bool)
	parts  []any
	files  []string
}

func (r *reading) addTest(t *testfile.Test) {
	r.parts, r.files = append(r.parts, t.Settings, t.Skip, t.KnownBug), append(r.files, t.File)
	r.addSteps(t.Steps, t.Vars)
	r.addSteps(t.After, t.Vars)
	for _, session := range t.Sessions() {
		r.parts = append(r.parts, session.User)
		r.addSteps(session.Steps, session.Vars)
	}
}

func (r *reading) addSteps(steps []step.Step, vars map[string]string) {
	r.parts = append(r.parts, vars, len(steps))
	for _, s := range steps {
		r.files = append(r.files, s.Place.File)
		r.addFixture(s, vars)
		if s.Place = (diag.Place{File: s.Place.File}); s.If != nil {
			condition := *s.If
			condition.Place, s.If = diag.Place{}, &condition
		}
		r.parts = append(r.parts, s)
	}
}

// addFixture goes by a file's size and time, since an upload may be large. One whose name a step remembers is not known.
func (r *reading) addFixture(s step.Step, vars map[string]string) {
	name, err := step.Expand(s.File(), func(name string) (string, bool) {
		if value, found := vars[name]; found {
			return value, true
		}
		return r.lookup(name)
	})
	if err != nil || name == "" {
		return
	}
	path := testfile.Beside(s.Place.File, name)
	if info, err := os.Stat(path); err == nil {
		r.parts = append(r.parts, info.Size(), info.ModTime())
	}
	r.files = append(r.files, filepath.Clean(path))
}
