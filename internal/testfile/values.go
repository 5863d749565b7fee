package testfile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// The text that a call gives is never written into a step. It is held in a variable of its own, such as ${who#1234},
// and so it is as safe as any variable's value: no word of it can be taken for a part of the sentence.

var (
	variable     = regexp.MustCompile(`(\\*)\$\{([^{}$\\"\n]+)\}`)
	heldVariable = regexp.MustCompile(`\$\{(([^{}$\\"\n]+)#\d+)\}`)
)

// hold returns a reference to a text. The number depends on the text alone, since a lock may know a step by it; that of
// a secret tells nothing of it.
func (l *loader) hold(parameter, text string) string {
	if l.held == nil {
		l.held = map[string]string{}
	}
	var number uint32
	if !step.IsSecretName(parameter) {
		sum := sha256.Sum256([]byte(text))
		number = binary.BigEndian.Uint32(sum[:])
	}
	for ; ; number++ {
		name := fmt.Sprintf("%s#%d", parameter, number)
		if other, taken := l.held[name]; !taken || other == text {
			l.held[name] = text
			return "${" + name + "}"
		}
	}
}

// asReferences turns what is written for a parameter into nothing but references to variables.
func (l *loader) asReferences(parameter, written string) string {
	text, err := step.Expand(written, func(name string) (string, bool) { text, held := l.held[name]; return text, held })
	isSecret := step.IsSecretName(parameter)
	if err == nil && (isSecret || len(step.Variables(written)) == 0) {
		return l.hold(parameter, text)
	} else if isSecret {
		// The secret is the whole value. A part of it, such as "pw-", may well be on the page.
		parameter = "part"
	}
	marked, _ := step.Expand(written, func(name string) (string, bool) { return valueMark + name + valueMark, true })
	var references strings.Builder
	for i, part := range strings.Split(marked, valueMark) {
		if i%2 == 1 {
			references.WriteString("${" + part + "}")
		} else if part != "" {
			references.WriteString(l.hold(parameter, part))
		}
	}
	if isSecret {
		l.secretValues = append(l.secretValues, references.String())
	}
	return references.String()
}

// withHeld writes the held texts into a text for people. A secret keeps the name of its parameter.
func withHeld(text string, held map[string]string) string {
	return heldVariable.ReplaceAllStringFunc(text, func(found string) string {
		parts := heldVariable.FindStringSubmatch(found)
		if value, known := held[parts[1]]; !known {
			return found
		} else if !step.IsSecretName(parts[2]) {
			return strings.ReplaceAll(value, "\n", `\n`)
		}
		return "${" + parts[2] + "}"
	})
}

// Readable writes the values that reusable steps were given into a part of one of the test's steps.
func (t *Test) Readable(text string) string { return withHeld(text, t.Vars) }

// arguments holds the references that stand for each parameter.
type arguments map[string]string

func (l *loader) argumentsOf(b *body, run step.Step) arguments {
	given := arguments{}
	values := strings.Split(run.Extra, valueMark)
	for i, name := range b.parameters[:min(len(b.parameters), len(values))] {
		given[name] = l.asReferences(name, values[i])
	}
	return given
}

func (a arguments) fill(text string) string {
	return variable.ReplaceAllStringFunc(text, func(found string) string {
		parts := variable.FindStringSubmatch(found)
		if references, given := a[strings.TrimSpace(parts[2])]; given && len(parts[1])%2 == 0 {
			return parts[1] + references
		}
		return found
	})
}

// withArguments returns the steps of a body for one call. Their text shows the values, which tells calls apart in a lock.
func (l *loader) withArguments(b *body, given arguments) []step.Step {
	if len(given) == 0 {
		return b.steps
	}
	steps := slices.Clone(b.steps)
	for i := range steps {
		steps[i] = l.filled(steps[i], given)
	}
	return steps
}

func (l *loader) filled(s step.Step, given arguments) step.Step {
	for _, text := range []*string{&s.User, &s.Target, &s.Onto, &s.Ignored, &s.Value, &s.Extra, &s.Headers, &s.As, &s.Text} {
		*text = given.fill(*text)
	}
	// A model reads the text, and must not take a value for a part of it either.
	if s.As = withHeld(s.As, l.held); !s.Verb.IsFreeForm() {
		s.Text = withHeld(s.Text, l.held)
	}
	if s.If != nil {
		condition := l.filled(*s.If, given)
		s.If = &condition
	}
	return s
}

// checkArgumentsStay refuses a call whose steps would change one of its values before they have used it.
func (l *loader) checkArgumentsStay(given arguments, steps []step.Step, place diag.Place) {
	if len(given) == 0 {
		return
	}
	read, changed := step.Variables(strings.Join(slices.Collect(maps.Values(given)), "")), map[string]bool{}
	for _, s := range steps {
		for _, name := range s.Variables() {
			if changed[name] {
				l.at(place, fmt.Sprintf("these steps remember something else as ${%s}, so the value that they are given would change", name), "Remember one of the two under another name.")
			}
		}
		if s.Verb.Remembers() && slices.Contains(read, s.Extra) {
			changed[s.Extra] = true
		}
	}
}

// checkParameters refuses a value that no step uses, since every call would then do the same.
func (l *loader) checkParameters(b *body) {
	used := map[string]bool{}
	for _, s := range b.steps {
		if s.Verb == "" {
			return // A step with a mistake may be the one that uses it.
		} else if s.Verb.Remembers() && slices.Contains(b.parameters, s.Extra) {
			l.at(s.Place, fmt.Sprintf("${%s} is a value that these steps are given", s.Extra), "Remember this under another name.")
		}
		for _, name := range s.Variables() {
			used[name] = true
		}
	}
	for _, name := range b.parameters {
		if !used[name] {
			l.at(b.place, fmt.Sprintf("no step here uses ${%s}", name), "Write it in a step, or take it out of the name.")
		}
	}
}

// withHeldOf adds the held texts that steps refer to. It leaves vars as it is.
func (l *loader) withHeldOf(steps []step.Step, vars map[string]string) map[string]string {
	all := map[string]string{}
	for _, s := range steps {
		if len(l.held) == 0 {
			break
		}
		for _, name := range s.Variables() {
			if text, held := l.held[name]; held {
				all[name] = text
			}
		}
	}
	if len(all) == 0 {
		return vars
	}
	maps.Copy(all, vars)
	return all
}

// takeSecretValues returns those of the calls that have been put in place since it was last asked.
func (l *loader) takeSecretValues() []string {
	taken := slices.Compact(slices.Sorted(slices.Values(l.secretValues)))
	l.secretValues = nil
	return taken
}
