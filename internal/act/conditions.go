package act

import (
	"context"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// The actions on the browser itself.

func setClock(ctx context.Context, a *Action) error {
	moment, err := step.ParseMoment(a.Value, a.Zone)
	if err != nil {
		return failure.BadStep("%v", err)
	}
	a.ClockIsSet = true
	for _, each := range a.Contexts {
		if err := each.SetClock(ctx, moment); err != nil {
			return err
		}
	}
	return nil
}

func moveClock(ctx context.Context, a *Action) error {
	now := a.Context.Now().In(a.Zone)
	later, err := step.AddSpan(now, a.Value)
	if err != nil {
		return failure.BadStep("%v", err)
	}
	a.ClockIsSet = true
	for _, each := range a.Contexts {
		each.MoveClock(ctx, later.Sub(now))
	}
	a.note("it is now %s", later.Format("2006-01-02 15:04"))
	return nil
}

func clearCookies(ctx context.Context, a *Action) error {
	if err := a.Context.ClearCookies(ctx); err != nil {
		return err
	}
	return a.AddOwnCookies(ctx)
}

func clearStorage(ctx context.Context, a *Action) error {
	return a.Tab.RunScript(ctx, "localStorage.clear(); sessionStorage.clear()")
}

func newTab(ctx context.Context, a *Action) error {
	tab, err := a.Context.NewTab(ctx)
	if err != nil {
		return err
	}
	a.moveTo(tab)
	if a.Started = false; a.Value == "" {
		return nil
	}
	return a.goTo(ctx, a.Value)
}

func goOffline(offline bool) Move {
	return func(ctx context.Context, a *Action) error { return a.Context.SetOffline(ctx, offline) }
}

func setLocation(ctx context.Context, a *Action) error {
	latitude, longitude, err := step.ParseCoordinates(a.Value)
	if err != nil {
		return failure.BadStep("%v", err)
	}
	return a.Context.SetLocation(ctx, latitude, longitude)
}

func resize(ctx context.Context, a *Action) error {
	width, height, err := step.ParseSize(a.Value)
	if err != nil {
		return failure.BadStep("%v", err)
	}
	return a.Context.Resize(ctx, width, height)
}

func copyText(_ context.Context, a *Action) error {
	a.Context.SetClipboard(a.Value)
	return nil
}

// paste must leave the text in its field, or at least change something: a page may make a chip or an upload of it.
func paste(ctx context.Context, a *Action) error {
	if !a.Context.HasClipboard() {
		return failure.NotYet(result.Mismatch, "nothing has been copied, so there is nothing to paste")
	}
	text, before := a.Context.Clipboard(), a.Page
	if a.Node != nil {
		field := widget.InputOf(a.Node)
		if err := a.requireEnabled(field); err != nil {
			return err
		} else if field.ReadOnly {
			return failure.NotYet(result.NotReady, "%s is read-only", a.Label(field))
		} else if field.Secret {
			a.Secrets.Add(text)
		}
		if err := a.Tab.Focus(ctx, field.Ref, Handle(field)); err != nil {
			return err
		}
		a.leaves(field, func(now *dom.Node, after Aftermath) error {
			changed := now.Held() != field.Held() || after.Reached || len(after.Page.LinesNotIn(before)) > 0 && after.complaint(before) == ""
			if changed || text != "" && dom.NewText(now.Held()).Equals(text) {
				return nil
			}
			return a.missed(after, before, "%s did not take what was pasted", a.Label(field))
		})
	}
	return a.Tab.Press(ctx, "Control+V")
}
