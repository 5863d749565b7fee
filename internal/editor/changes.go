package editor

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Untouched says whether two texts differ only as the editor itself makes them: in their numbers, their line ends and their address.
func Untouched(before, after string) bool {
	evened := func(text string) string {
		text = strings.Join(sourceOf(text).WithAddress("").Lines, "\n")
		if lines, plain := Lines(text); plain {
			return testfile.Numbered(lines)
		}
		return strings.TrimSpace(text)
	}
	return evened(before) == evened(after)
}

// DoTheSame says whether two texts run the same steps, whatever their wording, titles, tags and comments.
func DoTheSame(before, after string) bool {
	was, now := doings(before), doings(after)
	return Untouched(before, after) || was != nil && reflect.DeepEqual(was, now)
}

// OnlyHides says whether a text does the same as before, but for passwords that it now takes from these secrets.
func OnlyHides(before, after string, secrets map[string]string) bool {
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		before = WithSecret(before, secrets[name], name)
	}
	return DoTheSame(before, after)
}

func doings(text string) (all []any) {
	tests := Outline("", text)
	for _, t := range slices.Concat(tests, testfile.HooksOf(tests)) {
		t.URL, t.Tags = "", nil
		all = append(all, t.Settings, t.Vars, t.Skip, t.KnownBug, t.Hook, len(t.After))
		steps := slices.Concat(t.Steps, t.After)
		for _, session := range t.Sessions() {
			steps = append(steps, session.Steps...)
		}
		for _, s := range steps {
			s.As = ""
			all = append(all, unworded(s))
		}
	}
	return all
}

// unworded is a step without its wording and its place.
func unworded(s step.Step) step.Step {
	if s.Place, s.Narrative = (diag.Place{}), false; !s.Verb.IsFreeForm() {
		s.Text = ""
	}
	if s.If != nil {
		s.If = new(unworded(*s.If))
	}
	return s
}
