package runner

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// memory is a test's part of the lock.
type memory struct {
	// usual is what the lock holds, if anything, and fresh what this run would put there.
	usual, fresh *lock.Test
	repeats      map[string]int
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
func (r *stepRun) lockKey() string {
	if r.Value == "" || !act.TraitsOf(r.Step).Private && !check.TraitsOf(r.Verb).Secret {
		return r.Mask(r.Text)
	}
	blank := r.Step
	blank.Value = "…"
	return r.Mask(step.Narrate(blank, step.Control{}, step.Control{}))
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
	fresh.Steps = slices.DeleteFunc(fresh.Steps, func(s *lock.Step) bool { return s.Element == nil && s.Effects == nil && s.Translation == nil })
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
	l.runner.options.Locks.Record(l.test.File, l.test.Title, fresh)
}

func (l *Live) recall() {
	l.memory.repeats, l.memory.fresh = map[string]int{}, &lock.Test{}
	if locks := l.runner.options.Locks; locks != nil && l.test.File != "" {
		l.memory.usual = locks.Test(l.test.File, l.test.Title)
		l.record.HasPassed = l.memory.usual != nil
	}
}
