package runner

import (
	"context"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// noAnswerGiven is the note on a step whose dialog no step answered.
func noAnswerGiven(d browser.Dialog) string {
	if d.AcceptedByDefault() {
		return "the page asked before being left, and no step answered, so it was left"
	}
	return "no step answered the " + d.Kind + ` "` + d.Message + `", so it was dismissed`
}

func (c *current) answerDialog(ctx context.Context) error {
	c.context.HoldDialogs(true)
	return c.wait(ctx, waiting{dialog: true, errorPage: true}, func(now moment) error {
		dialog, open := c.context.Dialog()
		if !open {
			f := notYet(result.NotFound, "no dialog opened")
			if now.page != nil && now.page.Modal() != nil {
				f.suggestion = "this dialog is part of the page: click its button by name"
			}
			return f
		}
		answer := dialog.Suggested
		if c.Verb == step.AnswerPrompt {
			if answer = c.Value; dialog.Kind != "prompt" {
				return &failure{trouble: result.Mismatch, message: "the dialog is not a prompt, but " + dialog.Kind + " " + c.quote(dialog.Message)}
			}
			c.hidden = step.AsksForSecret(dialog.Message)
		}
		c.context.AnswerDialog(c.Verb != step.DismissDialog, answer)
		c.context.HoldDialogs(c.expectsDialog())
		if c.action != nil {
			c.action.stirred = true
		}
		return nil
	})
}

// checkDialog reads a native dialog, or else one that the page draws.
func (c *current) checkDialog(ctx context.Context) error {
	c.context.HoldDialogs(true)
	return c.wait(ctx, waiting{dialog: true}, func(now moment) error {
		var said dom.Text
		dialog, native := c.context.Dialog()
		if native {
			said = dom.NewText(dialog.Message)
		} else if now.page == nil {
			return browser.ErrStale
		} else if drawn := match.Find(now.page, match.Query{Description: "the dialog", Purpose: match.Read}).Node; drawn != nil {
			said = drawn.Text()
		} else {
			return notYet(result.NotFound, "no dialog opened")
		}
		if holds := said.Contains(c.Value) != c.Negated; holds && native {
			return nil
		} else if holds {
			return c.accept(now, func(before *dom.Snapshot) bool { return before.Text().Contains(c.Value) })
		}
		f := c.mismatch("the dialog says", said.String())
		f.passing = !native
		return f
	})
}
