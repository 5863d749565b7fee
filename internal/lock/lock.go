// Package lock remembers, beside each test file, what its steps met and caused when they last passed.
package lock

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
)

// Version is the version of the lock file's format.
const Version = 1

// File is the content of a lock file.
type File struct {
	Version int `yaml:"version"`
	// Tests holds the tests by title.
	Tests map[string]*Test `yaml:"tests"`
}

// Test is what is remembered of one test.
type Test struct {
	Steps []*Step `yaml:"steps,omitempty"`
	// Others holds a short hash for each of the steps that has no entry.
	Others string `yaml:"others,omitempty" mask:"-"`
	// Noise holds the signatures of the errors that the page gives even when the test passes.
	Noise []string `yaml:"noise,omitempty"`

	// typed is set on a run that Typed.Hide has returned.
	typed *Typed
}

// Step is what is remembered of one step.
type Step struct {
	// Step is the sentence as written, and Repeat counts its earlier uses in the test.
	Step   string `yaml:"step"`
	Repeat int    `yaml:"repeat,omitempty"`

	Element *Fingerprint    `yaml:"element,omitempty"`
	Effects *result.Effects `yaml:"effects,omitempty"`
	// Model names the model that chose the element, or that gave the translation of a free-form sentence.
	Model       string   `yaml:"model,omitempty" mask:"-"`
	Translation []string `yaml:"translation,omitempty"`
}

// Fingerprint describes an element by what tends to outlast a change of wording.
type Fingerprint struct {
	Type string `yaml:"type" mask:"-"`
	Name string `yaml:"name,omitempty"`
	// Exact says that the step gave the element's own name.
	Exact  bool   `yaml:"exact,omitempty"`
	TestID string `yaml:"testId,omitempty"`
	ID     string `yaml:"id,omitempty"`
	// Field is the name under which a form sends the control.
	Field string `yaml:"field,omitempty"`
	Href  string `yaml:"href,omitempty"`
	// Submits identifies the form of which this is the only submit button.
	Submits string `yaml:"submits,omitempty"`
	// Row is the text of the row or card around it, and Section the title of its part of the page.
	Row     string `yaml:"row,omitempty"`
	Section string `yaml:"section,omitempty"`
	// Neighbours names the controls around it, none of which can be this one under a new name.
	Neighbours []string `yaml:"neighbours,omitempty,flow"`
}

// Find returns what is remembered of a step, or nil. The test may be nil.
func (t *Test) Find(sentence string, repeat int) *Step {
	if t == nil {
		return nil
	}
	i := slices.IndexFunc(t.Steps, func(s *Step) bool { return s.Step == sentence && s.Repeat == repeat })
	if i < 0 {
		return nil
	}
	return t.Steps[i]
}

// Condense turns the steps of which nothing else is remembered into Others.
func (t *Test) Condense() {
	var hashes []string
	t.Steps = slices.DeleteFunc(t.Steps, func(s *Step) bool {
		bare := s.Element == nil && s.Effects == nil && s.Translation == nil
		if bare {
			hashes = append(hashes, hashOf(s.Step))
		}
		return bare
	})
	t.Others = cmp.Or(strings.Join(hashes, " "), "none")
}

// hashOf is short, so that it tells nothing of a sentence.
func hashOf(sentence string) string {
	return fmt.Sprintf("%03x", crc32.ChecksumIEEE([]byte(sentence))&0xfff)
}

// Lacks reports whether a sentence was surely not among the steps that passed. The test may be nil.
func (t *Test) Lacks(sentence string) bool {
	return t != nil && t.Others != "" && t.Find(sentence, 0) == nil && !strings.Contains(t.Others, hashOf(sentence))
}

// steadied returns old effects with what a new run has learnt of the test's data. While the test stays the same, that
// only takes away what the two runs disagree on.
func steadied(old, fresh *result.Effects, edited bool) *result.Effects {
	if old == nil {
		return nil
	}
	without := func(values, denied []string) []string {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(denied, value) })
	}
	steady := *old
	if steady.Sent, steady.Shown, steady.Absent = fresh.Sent, fresh.Shown, fresh.Absent; !edited {
		steady.Sent = without(old.Sent, without(old.Sent, fresh.Sent))
		steady.Shown, steady.Absent = without(old.Shown, fresh.Absent), without(old.Absent, fresh.Shown)
	}
	return &steady
}

// maxNoise bounds the signatures that one test collects over the years.
const maxNoise = 40

// merged returns the record of a new passing run, with all that did not really change taken from the old one. Data and
// timing differ from run to run, and the file must not.
func merged(old, fresh *Test) *Test {
	if old == nil {
		return fresh
	}
	if fresh.typed != nil {
		old = fresh.typed.renew(old)
	}
	next := &Test{Noise: old.Noise, Others: fresh.Others}
	if slices.ContainsFunc(fresh.Noise, func(n string) bool { return !slices.Contains(old.Noise, n) }) {
		next.Noise = fresh.Noise
		if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Noise, fresh.Noise)))); len(all) <= maxNoise {
			next.Noise = all
		}
	}
	edited := old.Others != fresh.Others || !slices.EqualFunc(old.Steps, fresh.Steps, func(a, b *Step) bool { return a.Step == b.Step })
	for _, s := range fresh.Steps {
		kept := *s
		if was := old.Find(s.Step, s.Repeat); was != nil {
			if sameElement(was.Element, s.Element) {
				kept.Element = was.Element
			}
			if sameEffects(was.Effects, s.Effects) {
				kept.Effects = steadied(was.Effects, s.Effects, edited)
			}
		}
		next.Steps = append(next.Steps, &kept)
	}
	return next
}

func sameElement(a, b *Fingerprint) bool {
	if a == nil || b == nil {
		return a == b
	}
	// A name that the step does not give is data, such as that of "the first row".
	return a.Type == b.Type && a.Exact == b.Exact && (a.Name == b.Name || !a.Exact) &&
		a.TestID == b.TestID && a.ID == b.ID && a.Field == b.Field && a.Submits == b.Submits && (a.Href == b.Href || !a.Exact)
}

func sameEffects(a, b *result.Effects) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Page == b.Page && slices.Equal(Writes(a.Requests), Writes(b.Requests))
}

// Clone returns a deep copy.
func (t *Test) Clone() *Test {
	var copied Test
	// It is plain data, so neither call can fail.
	encoded, _ := json.Marshal(t)
	_ = json.Unmarshal(encoded, &copied)
	return &copied
}
