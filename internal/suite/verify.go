package suite

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Verify runs a copy of every test that an edit would change, and notes in the edit whether they all pass. It changes no file.
func Verify(ctx context.Context, edit *result.Edit, tests []*testfile.Test, opts Options) error {
	added, err := step.Parse(edit.New)
	if err != nil {
		edit.Remark = "the new line is not a step: " + err.Error()
		return nil //nolint:nilerr // A fix that cannot be tried is an answer, not a fault.
	}
	var copies []*testfile.Test
	hooks := map[*testfile.Once]*testfile.Once{}
	for _, t := range tests {
		if _, seen := hooks[t.Once]; !seen {
			hooks[t.Once] = editedHooks(t.Once, edit, added)
		}
		if changed := editedTest(t, edit, added); t.Skip == "" && (changed != t || hooks[t.Once] != t.Once) {
			copied := *changed
			copied.Once = hooks[t.Once]
			copies = append(copies, &copied)
		}
	}
	if len(copies) == 0 {
		edit.Remark = fmt.Sprintf("line %d of %s no longer holds that step; run the tests again", edit.Line, edit.File)
		return nil
	}
	opts.Store, opts.Retries, opts.Repeat = nil, 0, 0
	run, err := Run(ctx, copies, opts)
	if err != nil || run.Interrupted {
		return err
	}
	if at := slices.IndexFunc(run.Outcomes, func(o result.Outcome) bool { return !o.Passed() }); at >= 0 {
		failed := run.Outcomes[at].Last()
		edit.Remark = fmt.Sprintf("with this change, %q fails: %s", failed.Test.Test, failed.Error)
		return nil
	}
	edit.Verified = true
	return nil
}

// editedHooks returns a file's hooks as they would be after an edit: the same ones, if that does not change them.
func editedHooks(once *testfile.Once, edit *result.Edit, added []step.Step) *testfile.Once {
	if once == nil {
		return nil
	}
	if changed := (testfile.Once{Before: editedTest(once.Before, edit, added), After: editedTest(once.After, edit, added)}); changed != *once {
		return &changed
	}
	return once
}

// editedTest does the same for a test, which may be nil.
func editedTest(t *testfile.Test, edit *result.Edit, added []step.Step) *testfile.Test {
	if t == nil {
		return nil
	}
	changed := *t
	opening, inOpening := edited(t.Steps[:t.Opening], edit, added)
	own, inOwn := edited(t.Steps[t.Opening:], edit, added)
	after, inAfter := edited(t.After, edit, added)
	if !inOpening && !inOwn && !inAfter {
		return t
	}
	changed.Steps, changed.Opening, changed.After = slices.Concat(opening, own), len(opening), after
	return &changed
}

// edited returns the steps as they would be after an edit, and whether that changes them.
func edited(steps []step.Step, edit *result.Edit, added []step.Step) (next []step.Step, changed bool) {
	file, _ := filepath.Abs(edit.File)
	for _, s := range steps {
		own, _ := filepath.Abs(s.Place.File)
		meant := s.Place.Line == edit.Line && s.Text == edit.Old && own == file
		if meant {
			changed = true
			for _, fresh := range added {
				fresh.Place = s.Place
				next = append(next, fresh)
			}
		}
		if !meant || edit.Insert {
			next = append(next, s)
		}
	}
	return next, changed
}
