package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/result"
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
	l := r.tailoredTo(test, given).Open(ctx, b, withValues(test, given.Remembered), try)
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

// tailoredTo returns a runner with the options that one test needs. It shares the test's session with r.
func (r *Runner) tailoredTo(test *testfile.Test, given Shared) *Runner {
	own := New(r.options)
	options := &own.options
	options.Secrets = slices.Concat(options.Secrets, given.Secrets)
	// Noise could repeat a write that all tests depend on, or pass for the known bug.
	if test.Hook != "" || test.KnownBug != "" {
		options.ChaosSeed = 0
	}
	options.Frozen = options.Frozen || test.KnownBug != "" || r.options.ChaosSeed != 0 && test.Hook != ""
	session := test.Session
	if session == nil {
		return own
	}
	options.Vars = joined(options.Vars, session.Vars)
	for _, written := range session.SecretValues {
		if value, err := step.Expand(written, options.lookup); err == nil {
			options.Secrets = append(options.Secrets, value)
		}
	}
	key := sessionKey{name: session.Name, url: r.settings(test).URL}
	if len(session.Steps) > 0 {
		key.file = session.Steps[0].Place.File
	}
	// A name leaves secrets out, so two sessions may differ in those alone.
	exact := key
	exact.name += fmt.Sprint(session.Vars, session.SecretValues)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sessions[exact] == nil {
		r.sessions[exact] = &savedSession{}
	}
	own.sessions[key] = r.sessions[exact]
	return own
}

func (o *Options) lookup(name string) (string, bool) {
	if value, found := o.Vars[name]; found || o.LookupEnv == nil {
		return value, found
	}
	return o.LookupEnv(name)
}
