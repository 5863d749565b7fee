package generate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
)

// removal is the route to a record's Delete, and the steps from there on.
type removal struct{ route, steps []string }

// lastTidying is how long a draft may go on deleting its records once time has run out.
const lastTidying = 6 * time.Second

var errStillThere = errors.New("the record was still there after a reload")

// tidy deletes a record and those that it was made under, as far as the app lets it. renamed is its name now.
func (d *draft) tidy(ctx context.Context, r *record, renamed string) {
	if errors.Is(context.Cause(ctx), errOutOfTime) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastTidying)
		defer cancel()
	}
	d.AllowWrites(true)
	for ; r != nil; r, renamed = r.parent, "" {
		if r.formerly != nil && (r.removal == nil || d.discard(ctx, r, renamed) != nil) {
			r = r.formerly // The test may have brought it back.
		} else if r.formerly != nil {
			continue
		}
		// A test that cannot tidy up is still a test.
		if r.removal != nil && !r.goesWithParent() && d.discard(ctx, r, renamed) != nil {
			d.left = max(d.left, r.footprint)
		}
	}
}

// discard deletes a record by the steps that have worked before. What the test did to it may call for other answers.
func (d *draft) discard(ctx context.Context, r *record, renamed string) error {
	d.own = r.owned(d, withMark([]string{r.mark}, r.mark, renamed)[0])
	steps := withMark(r.removal.steps, r.mark, renamed)
	var ways []func() error
	for _, route := range r.routesLike(r.removal.route) {
		for _, known := range []int{len(steps), 1}[:min(len(steps), 2)] {
			ways = append(ways, func() error {
				if err := d.load(ctx, withMark(route, r.mark, renamed)); err != nil {
					return err
				}
				d.beginAction(ctx)
				err := d.attempt(ctx, steps[:known]...)
				if err == nil && known < len(steps) {
					err = d.carry(ctx, deleting, r.noun)
				}
				if err == nil && d.isStillAsked() {
					return errStillThere
				}
				return err
			})
		}
	}
	return d.firstOf(ctx, ways...)
}

// isStillAsked recognises a question about deleting that has refused its answer.
func (d *draft) isStillAsked() bool {
	return !d.Asks() && slices.ContainsFunc(appmap.Forms(d.Page), func(form appmap.LiveForm) bool {
		return form.Kind != appmap.Search && len(form.Fields) == 1 && strings.Contains(form.Fields[0].Value, d.Unique())
	})
}

// routesLike returns a route, and the same by way of a list if it starts on the record's own page. The address of that
// page may be made of the record's name, and then changes with it.
func (r *record) routesLike(route []string) [][]string {
	home := r.homes[0]
	if !r.hasPage || len(r.homes) < 2 || len(route) < len(home) || !slices.Equal(route[:len(home)], home) {
		return [][]string{route}
	}
	return [][]string{route, slices.Concat(r.homes[1], []string{`Click "` + r.mark + `"`}, route[len(home):])}
}

// goesWithParent reports whether a record is only a part of its parent's page, as a comment is.
func (r *record) goesWithParent() bool {
	return r.parent != nil && r.parent.removal != nil && r.parent.hasPage && !r.hasPage && slices.Equal(r.homes[0], r.parent.homes[0])
}
