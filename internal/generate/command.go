package generate

import (
	"context"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// command uses a control of the test's own record.
func (d *draft) command(ctx context.Context) error {
	views, err := d.views(ctx)
	if err != nil {
		return err
	}
	d.pressed = d.action.Name
	if err := d.do(ctx, d.step); err != nil {
		return err
	} else if err := d.carry(ctx, changing, d.noun); err != nil {
		return err
	}
	return d.conclude(ctx, views, "", nil)
}

// takeBack uses the control that has taken the place of a command's, as "Reopen" does that of "Close", and checks that
// the first is back.
func (d *draft) takeBack(ctx context.Context, seen view) error {
	offers := func(page *dom.Snapshot, name string) *dom.Node {
		if at := slices.IndexFunc(appmap.Actions(page), func(a appmap.LiveAction) bool { return a.Name == name && d.own.Holds(a.Node, nil) }); at >= 0 {
			return appmap.Actions(page)[at].Node
		}
		return nil
	}
	first := offers(seen.before, d.action.Name)
	if first == nil || offers(d.Page, d.action.Name) != nil {
		return errNoWay
	}
	for _, a := range appmap.Actions(d.Page) {
		if offers(seen.before, a.Name) != nil || a.Node.Tag != first.Tag || a.Node.Box.Distance(first.Box) > first.Box.Width && !undoing.MatchString(a.Name) ||
			!appmap.Steady(a.Name) || appmap.Deleting.In(a.Name) || !d.own.Holds(a.Node, nil) {
			continue
		}
		d.beginAction(ctx)
		if err := d.click(ctx, a.Node); err != nil {
			return err
		} else if err := d.carry(ctx, changing, d.noun); err != nil {
			return err
		} else if err := d.load(ctx, seen.route); err != nil {
			return err
		}
		back := offers(d.Page, d.action.Name)
		if back == nil {
			return errNotFound
		}
		wording, err := d.wording(back, match.Read)
		if err != nil {
			return err
		}
		return d.guess(ctx, "Expect "+wording+" to be visible")
	}
	return errNoWay
}

var undoing = regexp.MustCompile(`(?i)^(un\w+|re-?open|open|restore)\b`)
