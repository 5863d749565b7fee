package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
)

// translation is a free-form sentence in steps of the language.
type translation struct {
	sentence string
	model    string
	steps    []step.Step
}

// translate takes the steps from the lock, or else asks the model, on the live page.
func (c *current) translate(ctx context.Context) (*translation, error) {
	written := c.Step
	written.Value = c.Text
	var lines []string
	adviser := c.runner.options.Resolve.Adviser
	switch {
	case c.usual != nil && len(c.usual.Translation) > 0:
		lines, c.entry.Model = c.usual.Translation, c.usual.Model
	case adviser == nil:
		f := badStep("this sentence is not a step of the language, and no model is at hand to translate it")
		f.suggestion = "reword it, or run once with --model, so that the lock keeps its translation"
		return nil, f
	default:
		page, err := c.Look(ctx)
		if err != nil {
			return nil, err
		}
		c.entry.Model = adviser.Name()
		if lines, err = resolve.Translate(ctx, adviser, written, c.withSecretsNamed(c.Text), c.Mask(page.Outline())); err != nil {
			return nil, badStep("%s could not translate the sentence: %v", adviser.Name(), err)
		}
	}
	c.event.Model = c.entry.Model
	steps, err := resolve.ParseTranslation(c.withLiteralSecrets(written), lines)
	if err == nil && c.Verb == step.FreeCheck {
		err = c.couldFail(steps)
	}
	if err != nil {
		return nil, badStep("the translation by %s was refused: %v", c.entry.Model, err)
	}
	c.entry.Translation = slices.Clone(lines)
	c.foreseeSecrets(steps)
	return &translation{sentence: c.Text, model: c.entry.Model, steps: steps}, nil
}

// withSecretsNamed puts variables in place of the secrets that a sentence spells out, so that neither the model nor
// the lock sees them, and yet the translation can type them.
func (c *current) withSecretsNamed(sentence string) string {
	for i, value := range spelledSecrets(sentence) {
		sentence = strings.ReplaceAll(sentence, value, "${"+literalName(i)+"}")
	}
	return c.Mask(sentence)
}

// withLiteralSecrets defines those variables, and returns the sentence that names them.
func (c *current) withLiteralSecrets(written step.Step) step.Step {
	for i, value := range spelledSecrets(written.Text) {
		c.remembered[literalName(i)] = value
	}
	written.Value = c.withSecretsNamed(written.Text)
	return written
}

func literalName(i int) string { return fmt.Sprintf("SECRET_%d", i+1) }

// onlyAnOrigin matches the parts of an address that every page of an app has.
var onlyAnOrigin = regexp.MustCompile(`^(https?(://[^/]*)?)?/*$`)

// couldFail refuses checks that would hold on any page.
func (c *current) couldFail(checks []step.Step) error {
	for _, check := range checks {
		absence := check.Negated != (check.Verb == step.AssertHidden) || check.Verb == step.AssertCount && (check.Compare != step.Equal || check.Value == "0")
		anyAddress := slices.Contains([]step.Verb{step.AssertURLContains, step.AssertURLStarts, step.AssertURLEnds}, check.Verb) && onlyAnOrigin.MatchString(check.Value)
		trivial := anyAddress || check.Verb == step.AssertMatches
		// An absence means something only of a thing that was there.
		if !trivial && (!absence || c.wasThere(check)) {
			return nil
		}
	}
	return fmt.Errorf("%q could not fail", checks[0].Text)
}

func (c *current) wasThere(check step.Step) bool {
	before := c.before()
	if before == nil {
		return false
	}
	if check.Target == "" {
		return before.Text().Contains(c.expandQuietly(check.Value))
	}
	found := match.Find(before, c.query(check.Target, match.Read))
	return found.Node != nil || len(found.Tied) > 0
}
