package runner

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// memory is a test's part of the lock.
type memory struct {
	// usual is what the lock holds, if anything, and fresh what this run would put there.
	usual, fresh *lock.Test
	repeats      map[string]int
	typed        *lock.Typed
}

// step returns a new entry for a sentence, and the one that the lock has.
func (m *memory) step(sentence string) (entry, usual *lock.Step) {
	entry = &lock.Step{Step: sentence, Repeat: m.repeats[sentence]}
	m.repeats[sentence]++
	m.fresh.Steps = append(m.fresh.Steps, entry)
	return entry, m.usual.Find(sentence, entry.Repeat)
}

// lockKey names a step in the lock. What it types is left out: that may turn out to be a secret, and a new value
// goes into the same field.
func lockKey(s step.Step) string {
	if s.Value == "" || !act.TraitsOf(s).Private && !check.TraitsOf(s.Verb).Secret {
		return s.Text
	}
	s.Value = "…"
	return step.Narrate(s, step.Control{}, step.Control{})
}

func (l *Live) keepsLock() bool {
	options := l.runner.options
	return options.Locks != nil && !options.Frozen && options.ChaosSeed == 0 && l.try.Retry == 0 && l.test.File != ""
}

// memorize hands a passing run to the lock.
func (l *Live) memorize() {
	if !l.keepsLock() || l.record.Status != result.Passed {
		return
	}
	fresh := l.memory.fresh
	fresh.Condense()
	fresh.Noise = slices.Compact(slices.Sorted(slices.Values(fresh.Noise)))
	// Parts of it are shared with the lock as it was read, so it is a copy that gets masked.
	fresh = fresh.Clone()
	l.secrets.MaskAll(fresh)
	for _, s := range fresh.Steps {
		// A translation that spells a secret out cannot be replayed.
		if slices.ContainsFunc(s.Translation, func(line string) bool { return strings.Contains(line, secret.Mask) }) {
			s.Translation = nil
		}
	}
	l.runner.options.Locks.Record(l.test.File, l.test.Title, l.memory.typed.Hide(fresh))
}

// recall fails if the lock cannot be read, since without it a step might pass that the lock would refuse.
func (l *Live) recall() error {
	l.memory.repeats, l.memory.fresh = map[string]int{}, &lock.Test{}
	locks := l.runner.options.Locks
	if locks == nil || l.test.File == "" {
		return nil
	}
	remembered, err := locks.Recall(identity(l.test, l.Mask))
	if err != nil {
		return &failure.Failure{Message: err.Error(), Suggestion: "restore it from version control, delete it to start afresh, or run with --no-lock"}
	}
	l.memory.typed = l.typedValues()
	l.memory.usual, l.record.HasPassed = l.memory.typed.Fill(remembered), remembered != nil
	return nil
}

// Remembered returns what the locks hold of a test, under this name or a former one, or nil.
func Remembered(locks *lock.Store, test *testfile.Test) *lock.Test {
	remembered, _ := locks.Recall(identity(test, func(sentence string) string { return sentence }))
	return remembered
}

func identity(test *testfile.Test, mask func(string) string) lock.Identity {
	known := lock.Identity{File: test.File, Title: test.Title, Row: test.Row, Siblings: test.Siblings}
	for _, s := range slices.Concat(test.Steps, test.After) {
		known.Sentences = append(known.Sentences, mask(lockKey(s)))
	}
	return known
}
