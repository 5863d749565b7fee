package step

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/secret"
)

// Mask is what a secret reads as in every output.
const Mask = secret.Mask

// IsSecretName says whether a variable's name marks its value as a secret, as SHOP_PASSWORD and apiKey do.
func IsSecretName(name string) bool { return secret.IsName(name) }

// AsksForSecret says whether the description of a field, or the question of a prompt, is about a secret.
func AsksForSecret(description string) bool { return secret.IsAskedFor(description) }

// Types says whether the step enters its value as text, or expects a field to hold it.
func (s Step) Types() bool {
	return s.Verb == Fill || s.Verb == Append || s.Verb == Set || s.Verb == AnswerPrompt || s.Verb == AssertValue
}

// field is all that the step says of its element.
func (s Step) field() string {
	if c := s.Control; c != nil {
		return strings.Join([]string{c.Name, c.By.Label, c.By.Name, c.By.TestID, c.By.CSS}, " ")
	}
	return s.Target
}

// Secrets returns the secrets that steps spell out, as far as their words tell. It needs no page, so it also knows
// those of steps that never run. Expand fills variables in, and leaves a text as it is if it can't.
func Secrets(steps []Step, expand func(string) string) []string {
	var found secret.Set
	// focus describes the field that a step which names none would type into.
	focus := ""
	for _, s := range steps {
		value, field := expand(s.Value), expand(s.field())
		switch {
		case s.Verb.IsFreeForm():
			found.Add(secret.InFreeForm(s.Text)...)
		case s.Types():
			if field == "" {
				field = focus
			}
			if secret.IsAskedFor(field) && !isUnknown(s.Value, value) && (s.Verb != Set || !isSwitchedTo(value)) {
				found.Add(value)
			}
		case s.Verb == AssertText || s.Verb == AssertContainsText:
			// The text of "the password error" is no secret.
			if secret.IsAskedFor(field) && !isUnknown(s.Value, value) && (isInput(field) || secret.LooksLikePassword(value)) {
				found.Add(value)
			}
		case s.Verb == AssertField && secret.IsAskedFor(s.Extra) && secret.LooksLikePassword(value), s.Verb == FillCode && !isUnknown(s.Value, value):
			found.Add(value)
		case s.Verb == Navigate || s.Verb == Send || s.Verb == Script:
			for _, header := range s.HeaderList() {
				found.Add(secret.InHeader(header[0], expand(header[1]))...)
			}
			found.AddEncoded(secret.InCode(value + "\n" + expand(s.Extra))...)
		case s.Verb == Mock:
			// A mock's token is often a word such as "test", which is masked where it stands and left elsewhere.
			found.AddEncoded(slices.DeleteFunc(secret.InAnswer(expand(s.Extra)), secret.IsStock)...)
		}
		focus = focusAfter(s, field, focus)
	}
	return found.Values()
}

func isUnknown(written, expanded string) bool {
	return written == expanded && len(Variables(written)) > 0
}

func isInput(description string) bool {
	parts := strings.Fields(strings.ToLower(description))
	return len(parts) > 0 && wordsOf("field input textbox")[parts[len(parts)-1]]
}

// isSwitchedTo spares the value of a step such as: Set "Show password" to on.
func isSwitchedTo(value string) bool {
	return wordsOf("on off true false yes no checked unchecked enabled disabled")[strings.ToLower(value)]
}

func focusAfter(s Step, field, before string) string {
	switch {
	case s.Verb == Press && s.Value == "Tab" && secret.IsAccount(field+" "+before):
		return "password"
	case s.Verb == AssertDialog:
		return s.Value
	case s.Verb == Press && s.Value == "Tab" && secret.IsAskedFor(before):
		return before // A password is followed by its confirmation.
	case s.Verb == Press && s.Value == "Tab", s.Verb == Navigate:
		return ""
	case field != "" && (!s.Verb.IsCheck() || s.Verb == AssertFocused):
		return field
	}
	return before
}
