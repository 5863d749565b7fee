package act

import (
	"cmp"
	"context"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func rememberText(_ context.Context, a *Action) error {
	text := a.Node.Text()
	if a.Found.Caption != nil {
		text = a.Found.Value
	}
	if text.Source() == "" && !a.Node.FormControl() {
		return failure.NotYet(result.Mismatch, "%s has no text to remember", a.Label(cmp.Or(a.Found.Caption, a.Node)))
	} else if dom.SoundsPending(text.Source()) {
		return failure.NotYet(result.Unanswered, "%s still says %s", a.Label(a.Node), a.Quote(text.Source()))
	}
	return a.keep(text.Source())
}

func rememberValue(ctx context.Context, a *Action) error {
	if a.Node.Editable {
		return a.keep(a.Node.Value)
	}
	return rememberText(ctx, a)
}

func rememberURL(_ context.Context, a *Action) error { return a.keep(a.Page.URL) }

func rememberTitle(_ context.Context, a *Action) error {
	if a.Page.Title == "" {
		return failure.NotYet(result.Mismatch, "the page has no title to remember")
	}
	return a.keep(a.Page.Title)
}

func (a *Action) keep(value string) error {
	if step.IsSecretName(a.Extra) {
		a.Secrets.Add(value)
	}
	a.Secrets.Learn(value)
	// Only the words around a value may tell that it is a secret.
	if a.Node != nil {
		a.Secrets.LearnPage(a.Page.Root)
	}
	a.Remembered[a.Extra] = value
	a.note("%s is %s", a.Extra, a.Quote(value))
	return nil
}
