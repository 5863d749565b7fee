package runner

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// typedValues returns what the test and its session will type, as generalize will give it.
func (l *Live) typedValues() *lock.Typed {
	steps := slices.Concat(l.test.Steps, l.test.After)
	for _, session := range l.test.Sessions() {
		steps = append(steps, session.Steps...)
	}
	typed := &lock.Typed{}
	add := func(field, written string) {
		value, _ := step.Expand(written, func(name string) (string, bool) {
			if value, known := l.lookup(name); known {
				return value, true
			}
			return "${" + name + "}", true // A later step will remember it.
		})
		if value = l.generalize(value); value != secret.Mask && !onlyVariable.MatchString(value) {
			typed.Add(l.Mask(field), value)
		}
	}
	for _, s := range steps {
		if act.TraitsOf(s).Types {
			add(s.Target, s.Value)
		} else if s.Verb == step.FreeForm {
			for _, name := range s.Variables() {
				add(name, "${"+name+"}")
			}
			for _, piece := range step.Pieces(s.Value) {
				if piece.Quoted {
					add("", piece.Text)
				}
			}
		}
	}
	return typed
}

var onlyVariable = regexp.MustCompile(`^\$\{[^{}]*\}$`)
