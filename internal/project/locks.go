package project

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// lockTitles lists, for each file that was read whole, all that its lock may remember. Tests must not be filtered.
func lockTitles(tests []*testfile.Test) map[string][]string {
	titles := map[string][]string{}
	for _, t := range tests {
		if titles[t.File] == nil {
			for _, name := range t.Reusable {
				titles[t.File] = append(titles[t.File], runner.SessionTitle(name))
			}
			for _, hook := range t.Once.Hooks() {
				titles[t.File] = append(titles[t.File], hook.Title)
			}
		}
		titles[t.File] = append(titles[t.File], t.Title)
	}
	// A session that is given values has a title for each set of them.
	for _, t := range tests {
		for _, session := range t.Sessions() {
			if file, title := session.File(), runner.SessionTitle(session.Name); titles[file] != nil && !slices.Contains(titles[file], title) {
				titles[file] = append(titles[file], title)
			}
		}
	}
	return titles
}

// withoutTranslated drops the mistakes that are free-form sentences whose translation the locks hold, since those need no model.
func withoutTranslated(mistakes []*diag.Diagnostic, tests []*testfile.Test, locks *lock.Store) []*diag.Diagnostic {
	translated := map[diag.Place]bool{}
	note := func(steps []step.Step, remembered *lock.Test) {
		for _, s := range steps {
			if everywhere, seen := translated[s.Place]; (s.Verb == step.FreeForm || s.Verb == step.FreeCheck) && (everywhere || !seen) {
				translated[s.Place] = remembered != nil && slices.ContainsFunc(remembered.Steps, func(entry *lock.Step) bool {
					// A sentence that spells out a secret is masked in the lock.
					start, _, masked := strings.Cut(entry.Step, step.Mask)
					return len(entry.Translation) > 0 && (entry.Step == s.Text || masked && strings.HasPrefix(s.Text, start))
				})
			}
		}
	}
	for _, t := range slices.Concat(tests, testfile.HooksOf(tests)) {
		note(slices.Concat(t.Steps, t.After), runner.Remembered(locks, t))
		for _, session := range t.Sessions() {
			note(session.Steps, locks.Test(session.File(), runner.SessionTitle(session.Name)))
		}
	}
	return slices.DeleteFunc(mistakes, func(d *diag.Diagnostic) bool { return translated[d.Place] })
}
