package suite

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Fixture runs the "Before all" and the "After all" of one file, each at most once. It is safe for concurrent use.
type Fixture struct {
	mu            sync.Mutex
	before, after job
	begun, ended  bool
}

// NewFixture returns the fixture of a file. Once may be nil.
func NewFixture(once *testfile.Once) *Fixture {
	f := &Fixture{}
	if once != nil {
		f.before.test, f.after.test = once.Before, once.After
	}
	return f
}

// SetUp runs "Before all" unless that has been done, and waits for it.
func (f *Fixture) SetUp(ctx context.Context, opts Options) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	begun := f.begun
	if f.begun = true; begun || f.before.test == nil {
		return nil
	}
	return f.before.run(ctx, opts)
}

// failed says whether the tests must not run. It is asked after SetUp.
func (f *Fixture) failed() bool {
	return f.before.test != nil && (len(f.before.outcome.Tries) == 0 || !f.before.outcome.Passed())
}

// TearDown runs "After all", if SetUp has been called and the run was not interrupted.
func (f *Fixture) TearDown(ctx context.Context, opts Options) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if interrupted := ctx.Err() != nil; !f.begun || f.ended || f.after.test == nil || interrupted {
		return nil
	}
	f.ended, f.after.given = true, f.before.left
	if f.failed() {
		// A step that lacks its value would only tell of the same failure again.
		whole, cut := f.after.test, *f.after.test
		cut.Steps = whole.Steps[:stepsWithValues(whole.Steps, f.before.test.Steps, f.before.left)]
		if f.after.test, f.after.leftOut = &cut, whole.Steps[len(cut.Steps):]; len(cut.Steps) <= cut.Opening {
			return f.after.forgo(opts, &result.Test{Blocked: true})
		}
	}
	return f.after.run(ctx, opts)
}

// stepsWithValues counts the steps up to the first that needs what the earlier ones did not get to remember.
func stepsWithValues(steps, earlier []step.Step, left runner.Shared) int {
	lacking := map[string]bool{}
	for _, s := range earlier {
		if _, kept := left.Remembered[s.Extra]; s.Verb.Remembers() && !kept {
			lacking[s.Extra] = true
		}
	}
	for i, s := range steps {
		if slices.ContainsFunc(s.Variables(), func(name string) bool { return lacking[name] }) {
			return i
		}
		if s.Verb.Remembers() {
			delete(lacking, s.Extra)
		}
	}
	return len(steps)
}

// folder is what the results folders of its hooks begin with.
func (f *Fixture) folder() string {
	return result.FolderName(cmp.Or(f.before.test, f.after.test).File, "")
}
