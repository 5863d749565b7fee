package act

import (
	"context"

	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func answerDialog(_ context.Context, a *Action) error {
	dialog, open := a.Context.Dialog()
	if !open {
		f := failure.NotYet(result.NotFound, "no dialog opened")
		if a.Page != nil && a.Page.Modal() != nil {
			f.Suggestion = "this dialog is part of the page: click its button by name"
		}
		return f
	}
	answer := dialog.Suggested
	if a.Verb == step.AnswerPrompt {
		if answer = a.Value; dialog.Kind != "prompt" {
			return failure.Final(result.Mismatch, "the dialog is not a prompt, but %s %s", dialog.Kind, a.Quote(dialog.Message))
		}
		a.Secret = step.AsksForSecret(dialog.Message)
	}
	a.Context.AnswerDialog(a.Verb != step.DismissDialog, answer)
	a.Context.HoldDialogs(a.DialogExpected)
	return nil
}
