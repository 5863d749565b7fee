package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// translation is a free-form sentence in steps of the language.
type translation struct {
	sentence string
	model    string
	steps    []step.Step
}

// translate takes the steps from the lock, or else asks the model, on the live page.
func (r *stepRun) translate(ctx context.Context) (*translation, error) {
	written := r.Step
	written.Value = r.Text
	var lines []string
	adviser := r.runner.options.Resolve.Adviser
	switch {
	case r.usual != nil && len(r.usual.Translation) > 0:
		lines, r.entry.Model = r.usual.Translation, r.usual.Model
	case adviser == nil:
		f := failure.BadStep("this sentence is not a step of the language, and no model is at hand to translate it")
		f.Suggestion = "reword it, or run once with --model, so that the lock keeps its translation"
		return nil, f
	default:
		page, err := r.Look(ctx)
		if err != nil {
			return nil, err
		}
		r.learnPage(ctx, page)
		r.entry.Model = adviser.Name()
		if lines, err = resolve.Translate(ctx, adviser, written, r.withSecretsNamed(r.Text), r.Mask(page.Outline())); err != nil {
			return nil, failure.Final(result.NoModel, "%s could not translate the sentence: %v", adviser.Name(), err)
		}
	}
	r.event.Model = r.entry.Model
	steps, err := resolve.ParseTranslation(r.withLiteralSecrets(written), lines)
	if err == nil && r.Verb.IsCheck() {
		err = r.couldFail(steps)
	}
	if err != nil {
		f := failure.BadStep("the translation by %s was refused: %v", r.entry.Model, err)
		if f.Suggestion = "write it as steps of the language"; len(lines) > 0 {
			f.Notes = []string{"the translation was: " + r.voice().Clip(strings.Join(lines, "; "), failure.MaxText)}
		}
		return nil, f
	}
	r.entry.Translation = slices.Clone(lines)
	r.foreseeSecrets(steps)
	return &translation{sentence: r.Text, model: r.entry.Model, steps: steps}, nil
}

// withSecretsNamed puts variables in place of the secrets that a sentence spells out, so that neither the model nor
// the lock sees them, and yet the translation can type them.
func (r *stepRun) withSecretsNamed(sentence string) string {
	for i, value := range secret.InFreeForm(sentence) {
		sentence = strings.ReplaceAll(sentence, value, "${"+literalName(i)+"}")
	}
	return r.Mask(sentence)
}

// withLiteralSecrets defines those variables, and returns the sentence that names them.
func (r *stepRun) withLiteralSecrets(written step.Step) step.Step {
	for i, value := range secret.InFreeForm(written.Text) {
		r.session.Remembered[literalName(i)] = value
	}
	written.Value = r.withSecretsNamed(written.Text)
	return written
}

func literalName(i int) string { return fmt.Sprintf("SECRET_%d", i+1) }

// couldFail refuses checks that would hold on any page.
func (r *stepRun) couldFail(checks []step.Step) error {
	for _, s := range checks {
		bound, _ := step.Bind(s, r.expand)
		if (check.Case{Bound: bound, Status: r.status()}).CouldFail() {
			return nil
		}
	}
	return errors.New("its check holds on any page, or denies something that was not there before the last action")
}

// doubtTranslation refuses a text that a model has cut out of a line which says the opposite.
func (r *stepRun) doubtTranslation(page *dom.Snapshot) error {
	if r.origin == nil || page == nil || r.Negated || r.Verb != step.AssertPageText && r.Verb != step.AssertContainsText {
		return nil
	}
	if line := resolve.DenyingLine(page.Text().Lines(), r.Value); line != "" {
		return failure.NotYet(result.Mismatch, "the page has %s only in %s", r.voice().Quote(r.Value), r.voice().Quote(line))
	}
	return nil
}
