// Package redact masks what is shown of tests before they run, or without their running: titles, steps and mistakes.
package redact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Secrets returns the secrets that tests spell out, and the typed values that look like one.
func Secrets(tests ...*testfile.Test) *secret.Set {
	found := Certain(tests...)
	for _, value := range Typed(tests...) {
		// Only the page will tell what such a field is, and by then the title has been shown.
		if secret.LooksLikePassword(value) {
			found.Add(value)
		}
	}
	return found
}

// Typed returns the values that tests type, with their own variables filled in.
func Typed(tests ...*testfile.Test) (values []string) {
	for _, t := range tests {
		for _, s := range stepsOf(t) {
			if s.Types() {
				values = append(values, expander(t)(s.Value))
			}
		}
	}
	return values
}

// Certain returns the values that tests call secrets, in their steps and in their rows of data.
func Certain(tests ...*testfile.Test) *secret.Set {
	var found secret.Set
	for _, t := range tests {
		expand := expander(t)
		found.Add(step.Secrets(stepsOf(t), expand)...)
		for _, written := range t.SecretValues {
			if value := expand(written); value != written {
				found.Add(value)
			}
		}
		for name, value := range t.Vars {
			if secret.IsName(name) {
				found.Add(value)
			}
		}
	}
	return &found
}

func stepsOf(t *testfile.Test) []step.Step {
	steps := slices.Concat(t.Steps, t.After)
	for _, session := range t.Sessions() {
		steps = slices.Concat(session.Steps, steps)
	}
	return steps
}

// expander fills in a test's own variables, and leaves a text that needs others as it is.
func expander(t *testfile.Test) func(string) string {
	return func(text string) string {
		if expanded, err := step.Expand(text, func(name string) (string, bool) { value, ok := t.Vars[name]; return value, ok }); err == nil {
			return expanded
		}
		return text
	}
}

// Title masks a name for the tests. It depends on their text alone, since locks, histories and plans know a test by its title.
func Title(title string, tests ...*testfile.Test) string { return TitleBy(Secrets(tests...), title) }

// TitleBy masks the given secrets in a title.
func TitleBy(secrets *secret.Set, title string) string {
	var telling secret.Set
	lower := strings.ToLower(title)
	for _, value := range secrets.Values() {
		// Masking "Wrong password" would spoil the title, and tell what the password is.
		if !secret.IsStock(value) && len(value) > 2 && strings.Contains(lower, strings.ToLower(value)) {
			telling.Add(value)
		}
	}
	return telling.Mask(title)
}

// Titles masks the titles of tests that have just been read, and keeps those of one file apart.
func Titles(tests []*testfile.Test) {
	taken := map[[2]string]bool{}
	for _, t := range tests {
		taken[[2]string{t.File, t.Title}] = true
	}
	for _, t := range tests {
		masked := Title(t.Title, t)
		if masked == t.Title {
			continue
		}
		t.Title = masked
		for n := 2; taken[[2]string{t.File, t.Title}]; n++ {
			t.Title = fmt.Sprintf("%s (%d)", masked, n)
		}
		taken[[2]string{t.File, t.Title}] = true
	}
}

// Mistakes masks the lines that mistakes quote.
func Mistakes(mistakes ...*diag.Diagnostic) {
	for _, d := range mistakes {
		Mistake(d, d.Place.Excerpt)
	}
}

// Mistake masks a mistake in a line. Such a line may be no step at all, so it is also read as loose words.
func Mistake(d *diag.Diagnostic, line string) {
	var found secret.Set
	found.Add(secret.InSentence(line)...)
	found.AddEncoded(secret.InCode(line)...)
	if strings.HasPrefix(strings.TrimSpace(line), "|") || secret.IsAskedFor(line) {
		for word := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(" \t|\"'“”`", c) }) {
			if secret.LooksLikePassword(word) {
				found.Add(word)
			}
		}
	}
	place := Place(&found, d.Place)
	found.MaskAll(d)
	d.Place = place
}

// Place masks an excerpt, and keeps its carets under the same words.
func Place(secrets *secret.Set, place diag.Place) diag.Place {
	excerpt := secrets.Mask(place.Excerpt)
	if excerpt != place.Excerpt && 0 <= place.Start && place.Start <= place.End && place.End <= len(place.Excerpt) {
		place.Start = min(len(secrets.Mask(place.Excerpt[:place.Start])), len(excerpt))
		place.End = min(len(secrets.Mask(place.Excerpt[:place.End])), len(excerpt))
	}
	place.Excerpt = excerpt
	return place
}
