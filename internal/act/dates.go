package act

import (
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// datesFor returns the step's value as dates, if the field is to be worked as a date picker and not merely typed into.
func (a *Action) datesFor(field *dom.Node) (widget.Dates, bool) {
	written := []string{a.Value}
	if a.Verb == step.PickDates {
		written = append(written, a.Extra)
	}
	drawnByBrowser := field.Tag == "input" && !slices.Contains([]string{"text", "search", "tel"}, field.InputType()) || field.Tag == "select" || field.Tag == "textarea"
	dates, valid := widget.DatesFor(field, written...)
	switch {
	case !valid || drawnByBrowser || a.Verb == step.Append || field.Family == dom.Editor:
		return dates, false
	case a.Verb == step.PickDate || a.Verb == step.PickDates:
		return dates, true
	}
	return dates, widget.TakesNoKeys(field) && field.Family != dom.Dropdown || a.Verb == step.Set && field.Editable && field.Family != dom.Dropdown || a.Verb != step.Fill && widget.OffersCalendar(field)
}

func (a *Action) pickDates(ctx context.Context, field *dom.Node, dates widget.Dates) error {
	if err := a.requireEnabled(field); err != nil {
		return err
	}
	before := a.Page
	a.leaves(field, func(now *dom.Node, after Aftermath) error {
		if dates.HeldBy(now) {
			return nil
		}
		f := a.missed(after, before, "%s was picked, but %s holds %s", a.Quote(strings.Join(dates.Written, " to ")), a.Label(field), a.Quote(now.Held()))
		f.Actual = now.Held()
		return f
	})
	return a.Operate(ctx, func(o *widget.Operator) { o.PickDates(field, dates) })
}

func (a *Action) notARange(field *dom.Node) error {
	return failure.BadStep("%s takes no range from %s to %s", a.Label(field), a.Quote(a.Value), a.Quote(a.Extra)).Suggesting(`write each date as "2031-03-09"`)
}
