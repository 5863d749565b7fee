package testfile

import (
	"slices"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// addHook gives a document the steps of "Before all" or "After all". A second such heading adds to the first.
func addHook(hook **body, b *body) {
	if *hook == nil {
		*hook = b
	} else {
		(*hook).steps = append((*hook).steps, b.steps...)
	}
}

// once returns a document's hooks, or nil, and the names that "Before all" remembers. Like is what they share with its tests.
func (l *loader) once(doc *document, like Test) (once *Once, remembered []string) {
	if doc.beforeAll == nil && doc.afterAll == nil {
		return nil, nil
	}
	link := func(b *body, hook result.Hook) *Test {
		if b == nil {
			return nil
		}
		t, login := like, l.login(doc, nil)
		t.Title, t.Hook, t.Line, t.Tags = string(hook), hook, b.place.Line, nil
		t.Steps, t.Opening = slices.Concat(login, l.inline(b.steps, nil)), len(login)
		t.Vars, t.SecretValues = l.withHeldOf(t.Steps, nil), l.takeSecretValues()
		l.fitsOneTest(t.Steps, b.place)
		l.count(len(t.Steps), b.place)
		l.verify(t.Steps, t.Vars, remembered)
		return &t
	}
	once = &Once{Before: link(doc.beforeAll, result.BeforeAll)}
	if once.Before != nil {
		remembered = rememberedBy(once.Before.Steps)
	}
	once.After = link(doc.afterAll, result.AfterAll)
	return once, remembered
}

func rememberedBy(steps []step.Step) (names []string) {
	for _, s := range steps {
		if s.Verb.Remembers() {
			names = append(names, s.Extra)
		}
	}
	return names
}

// Hooks returns those of "Before all" and "After all" that the file has. The receiver may be nil.
func (o *Once) Hooks() []*Test {
	if o == nil {
		return nil
	}
	return slices.DeleteFunc([]*Test{o.Before, o.After}, func(t *Test) bool { return t == nil })
}

// HooksOf returns the hooks that run if these tests do, each once.
func HooksOf(tests []*Test) (hooks []*Test) {
	seen := map[*Once]bool{}
	for _, t := range tests {
		if t.Skip == "" && !seen[t.Once] {
			hooks, seen[t.Once] = append(hooks, t.Once.Hooks()...), true
		}
	}
	return hooks
}

// foreseeSecrets has "Before all" mask a value from the start if a later step will give it under a secret name.
func (o *Once) foreseeSecrets(tests []*Test) {
	if o == nil || o.Before == nil {
		return
	}
	for _, t := range slices.Concat(tests, o.Hooks()) {
		for _, value := range t.SecretValues {
			if !slices.Contains(o.Before.SecretValues, value) {
				o.Before.SecretValues = append(o.Before.SecretValues, value)
			}
		}
	}
}
