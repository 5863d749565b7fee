package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Shared is what steps leave for those of another browser context. It is kept in memory alone.
type Shared struct {
	Remembered map[string]string
	Secrets    []string
	// Unique, if set, is the value of ${unique}.
	Unique string
}

// RunSharing is Run for a test of a file: it starts from what "Before all" has left, and returns what it leaves itself.
func (r *Runner) RunSharing(ctx context.Context, b *browser.Browser, test *testfile.Test, try Try, given Shared) (*result.Test, Shared) {
	l := r.Open(ctx, b, withValues(test, given.Remembered), try)
	// As on a retry, there is then no noise and no lock. Noise could pass for the bug, or repeat a write that all tests need.
	if test.KnownBug != "" || test.Hook != "" && r.options.ChaosSeed != 0 {
		l.try.Retry = max(try.Retry, 1)
	}
	l.secrets.Add(given.Secrets...)
	l.unique = cmp.Or(given.Unique, l.unique)
	maps.Copy(l.session.Remembered, given.Remembered)
	l.learnSecretValues()
	l.try.OnStep = func(event result.Step) {
		// The step may have remembered a part of one.
		l.learnSecretValues()
		if l.secrets.MaskAll(&event); try.OnStep != nil {
			try.OnStep(event)
		}
	}
	if l.Failure() == nil {
		l.Do(ctx, test.Steps...)
	} else {
		l.skip(test.Steps)
	}
	record := l.Finish(ctx)
	return record, Shared{Remembered: l.session.Remembered, Secrets: l.secrets.Values(), Unique: l.unique}
}

// withValues lets remembered values hide the test's columns from the start, when secrets are looked for.
func withValues(test *testfile.Test, remembered map[string]string) *testfile.Test {
	changed := *test
	changed.Vars = joined(test.Vars, remembered)
	return &changed
}

func joined(values, stronger map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, values)
	maps.Copy(all, stronger)
	return all
}

// learnSecretValues masks what reusable steps are given under a secret name, as soon as its variables have values.
func (l *Live) learnSecretValues() {
	for _, written := range l.test.SecretValues {
		if value, err := step.Expand(written, l.lookup); err == nil {
			l.secrets.Add(value)
		}
	}
}

// ForTests returns options that also hold the values which the sessions of these tests are given, and the secrets that
// any of the tests spells out, since one report shows them all.
func (o Options) ForTests(tests []*testfile.Test) Options {
	o.Secrets = slices.Concat(o.Secrets, slices.DeleteFunc(redact.Certain(tests...).Values(), func(value string) bool { return !secret.IsTelling(value) }))
	sessions := map[*testfile.Session]bool{}
	for _, t := range tests {
		for _, session := range t.Sessions() {
			sessions[session] = true
		}
	}
	for session := range sessions {
		o.Vars = joined(o.Vars, session.Vars)
		for _, written := range session.SecretValues {
			if value, err := step.Expand(written, o.lookup); err == nil {
				o.Secrets = append(slices.Clip(o.Secrets), value)
			}
		}
	}
	return o
}

func (o Options) lookup(name string) (string, bool) {
	if value, found := o.Vars[name]; found || o.LookupEnv == nil {
		return value, found
	}
	return o.LookupEnv(name)
}
