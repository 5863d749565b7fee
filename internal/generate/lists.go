package generate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// labels returns the names of the listed records that the crawl saw too, and that are each on the page just once.
func (d *draft) labels() []string {
	return slices.DeleteFunc(appmap.Labels(d.Page), func(label string) bool {
		return strings.Count(d.Page.Text().String(), label) != 1 || !d.app.knowsRecord(label)
	})
}

// expectOtherRecords checks that a list has changed: that one of its records has gone and another stayed, that one has
// come, or that two have changed places. The one that is there comes last, so that it is not the old list that is read.
func (d *draft) expectOtherRecords(ctx context.Context, before *dom.Snapshot, labels []string) error {
	now := appmap.Labels(d.Page)
	gone := slices.IndexFunc(labels, func(label string) bool { return !d.shows(label) })
	come := slices.IndexFunc(now, func(label string) bool { return !before.Text().Contains(label) && !dom.SoundsEmpty(label) })
	stayed := slices.IndexFunc(labels, d.shows)
	switch {
	case gone >= 0 && stayed >= 0:
		return d.pass(ctx, d.notShown(labels[gone]), d.shown(labels[stayed]))
	case come >= 0 && d.app.knowsRecord(now[come]):
		return d.pass(ctx, d.shown(now[come]))
	case gone >= 0 && come >= 0:
		return d.pass(ctx, d.notShown(labels[gone]), d.shown(now[come]))
	}
	kept := slices.DeleteFunc(d.labels(), func(label string) bool { return !slices.Contains(labels, label) })
	for i := 1; i < len(kept); i++ {
		if slices.Index(labels, kept[i-1]) > slices.Index(labels, kept[i]) {
			return d.pass(ctx, "Verify that "+d.quote(kept[i-1])+" comes before "+d.quote(kept[i]))
		}
	}
	return errors.New("it did not change which records are listed, or their order")
}

func (d *draft) filter(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	before, labels := d.Page, d.labels()
	var ways []func() error
	var emptying []string
	for _, a := range d.actions(appmap.Filter, d.action.Key) {
		for _, sentence := range d.filterings(ctx, a.Node) {
			ways = append(ways, func() error {
				began := len(d.steps)
				if err := d.applyFilter(ctx, sentence, a); err != nil {
					return err
				}
				if emptying == nil && len(labels) > 0 && !d.shows(labels[0]) {
					emptying = slices.Clone(d.steps[began:])
				}
				return d.expectOtherRecords(ctx, before, labels)
			})
		}
	}
	err := d.eachFromStart(ctx, ways)
	if err != nil && emptying != nil {
		// Every choice leaves the list empty.
		if d.aside(func() { err = d.load(ctx, d.at.route) }); err == nil {
			err = d.do(ctx, slices.Concat([]string{d.shown(labels[0])}, emptying)...)
		}
		if err == nil {
			return d.pass(ctx, d.notShown(labels[0]))
		}
	}
	return err
}

// rearrange uses a control that the crawl has seen to change a list.
func (d *draft) rearrange(ctx context.Context) error {
	if err := d.do(ctx, d.at.route[:d.at.base]...); err != nil {
		return err
	}
	before, labels := d.Page, d.labels()
	if err := d.do(ctx, append(slices.Clone(d.at.route[d.at.base:]), d.step)...); err != nil {
		return err
	}
	acted := len(d.steps)
	if err := d.expectOtherRecords(ctx, before, labels); err != nil {
		return err
	}
	// An app may keep the choice for the next visitor, whom the checks would then satisfy at once.
	d.found[0].idle = slices.Concat(d.steps[:d.at.base], d.steps[acted:])
	return nil
}

// filterings returns the steps by which a filter can be set.
func (d *draft) filterings(ctx context.Context, n *dom.Node) (sentences []string) {
	if n.Href() != "" {
		if wording, err := d.wording(n, match.Click); err == nil {
			return []string{"Click " + wording}
		}
	} else if wording, err := d.wording(n, match.Choose); err == nil {
		for _, value := range d.options(ctx, n) {
			sentences = append(sentences, setting(n, value, wording))
		}
	}
	return sentences
}

// applyFilter also presses the button of a filter that does nothing by itself.
func (d *draft) applyFilter(ctx context.Context, sentence string, a appmap.LiveAction) error {
	address := d.Page.URL
	if err := d.do(ctx, sentence); err != nil || a.Node.Href() != "" || a.Node.Form() == nil || d.Page.URL != address {
		return err
	}
	if field := d.Page.Successor(a.Node); field != nil && field.Form() != nil {
		for _, n := range field.Form().Descendants() {
			if n.Submits() && n.Shown() && !appmap.Declining.In(n.Name()) && (appmap.Applying.In(n.Name()) || !appmap.Changing.In(n.Name())) {
				return d.click(ctx, n)
			}
		}
	}
	return nil
}

func (d *draft) sort(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	before, labels := d.Page, d.labels()
	var ways []func() error
	for _, a := range d.actions(appmap.Sort, d.action.Key) {
		ways = append(ways, func() (err error) {
			// The first click may give the order that there was.
			for range 2 {
				headers := d.actions(appmap.Sort, "")
				at := slices.IndexFunc(headers, func(header appmap.LiveAction) bool { return header.Name == a.Name })
				if at < 0 {
					return errNoWay
				}
				if err = d.click(ctx, headers[at].Node); err != nil {
					return err
				} else if err = d.expectOtherRecords(ctx, before, labels); err == nil {
					return nil
				}
			}
			return err
		})
	}
	return d.eachFromStart(ctx, ways)
}
