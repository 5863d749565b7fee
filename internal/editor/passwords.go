package editor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// Password is one that a line spells out, and that could be a secret instead.
type Password struct {
	Line  int    `json:"line"`
	Value string `json:"-"`
	// before and after are the rest of the line.
	before, after string
}

// testCard is a payment provider's published number, since no test pays with a real one.
var testCard = regexp.MustCompile(`^[\d -]{12,}$`)

// Passwords finds them line by line, so that a mistake elsewhere hides none.
func Passwords(text string) (found []Password) {
	if len(text) > MaxBytes {
		return nil
	}
	for i, line := range sourceOf(text).Lines {
		steps := stepsOf(line)
		for at, s := range steps {
			if !s.Types() || !secret.IsAskedFor(s.Target) || len(step.Secrets([]step.Step{s}, strings.TrimSpace)) == 0 || len(step.Variables(s.Value)) > 0 || testCard.MatchString(s.Value) {
				continue
			}
			if p, ok := locate(line, steps, at); ok {
				p.Line = i + 1
				found = append(found, p)
				break
			}
		}
	}
	return found
}

func stepsOf(line string) []step.Step {
	steps, _ := step.ParseWith(itemText(line), step.Options{FreeForm: true})
	return steps
}

// locate finds the stretch of a line whose place a variable can take, with the step's field left as it is.
func locate(line string, steps []step.Step, at int) (Password, bool) {
	const variable = "${NAME}"
	value := steps[at].Value
	for _, written := range []string{step.Quote(value), "'" + value + "'", "“" + value + "”", "`" + value + "`", value} {
		for parts, i := strings.Split(line, written), 1; i < len(parts); i++ {
			p := Password{Value: value, before: strings.Join(parts[:i], written), after: strings.Join(parts[i:], written)}
			if now := stepsOf(p.before + variable + p.after); len(now) == len(steps) && now[at].Value == variable && now[at].Target == steps[at].Target {
				return p, true
			}
		}
	}
	return Password{}, false
}

// WithSecret writes the name of a secret wherever a text spells that password out.
func WithSecret(text, password, name string) string {
	lines := sourceOf(text).Lines
	for _, p := range slices.DeleteFunc(Passwords(text), func(p Password) bool { return p.Value != password }) {
		lines[p.Line-1] = p.before + "${" + name + "}" + p.after
	}
	for i, line := range lines {
		// Another step may name it too. A stock word may as well be a user's name, and a short one a part of any text.
		switch steps := stepsOf(line); {
		case secret.IsStock(password):
		case slices.ContainsFunc(steps, func(s step.Step) bool { return s.Verb.IsCheck() && s.Value == password }):
			lines[i] = strings.ReplaceAll(line, step.Quote(password), `"${`+name+`}"`)
		case secret.IsTelling(password) && slices.ContainsFunc(steps, func(s step.Step) bool { return strings.Contains(s.Value, password) }):
			lines[i] = strings.ReplaceAll(line, password, "${"+name+"}")
		}
	}
	return strings.Join(lines, "\n")
}
