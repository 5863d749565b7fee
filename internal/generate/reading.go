package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// maxTries bounds the filters, columns and words that a draft tries.
const maxTries = 4

// opening tests that a page, dialog, tab or menu opens.
func (d *draft) opening(ctx context.Context) error {
	var before *dom.Snapshot
	if d.flow.Opener != "" {
		before = d.Page
		if err := d.do(ctx, d.flow.Opener); err != nil {
			return err
		}
	}
	if landmark := appmap.Landmark(before, d.Page); landmark != "" {
		return d.expectShown(ctx, landmark)
	}
	if title := d.Page.Title; appmap.Steady(title) && (before == nil || before.Title != title) {
		return d.do(ctx, "Expect the title to be "+d.quote(title))
	}
	return errors.New("nothing lasting tells the page from the one before it")
}

// labels returns the names of the listed records that are each on the page just once.
func (d *draft) labels() (labels []string) {
	text := d.Page.Text().String()
	for _, record := range appmap.Records(d.Page) {
		if record.Label != "" && strings.Count(text, record.Label) == 1 {
			labels = append(labels, record.Label)
		}
	}
	return labels
}

func (d *draft) searchFor(ctx context.Context, text string) error {
	field := appmap.SearchField(d.Page)
	if field == nil {
		return errNoWay
	}
	if err := d.fill(ctx, field, text); err != nil {
		return err
	}
	// Enter may take one of the field's suggestions instead.
	if form := d.formOf(d.again(field)); form.Submit != nil && appmap.Searching.In(form.Submit.Name()) {
		return d.click(ctx, form.Submit)
	}
	return d.do(ctx, "Press Enter")
}

// expectNarrowed checks that one of the records has stayed and another has gone. The one that stays comes second, so
// that it is not the old list that is being read.
func (d *draft) expectNarrowed(ctx context.Context, before []string, mustStay string) error {
	gone := slices.IndexFunc(before, func(label string) bool { return !d.shows(label) })
	stayed := slices.IndexFunc(before, func(label string) bool { return d.shows(label) && (mustStay == "" || label == mustStay) })
	if gone < 0 || stayed < 0 {
		return errors.New("it did not keep some records and hide others")
	}
	if err := d.expectGone(ctx, before[gone]); err != nil {
		return err
	}
	return d.expectShown(ctx, before[stayed])
}

func (d *draft) search(ctx context.Context) error {
	labels := d.labels()
	if len(labels) < 2 {
		return errors.New("the list has fewer than two records with names of their own")
	}
	var ways []func() error
	for _, label := range labels[:min(len(labels), maxTries/2)] {
		// A page that repeats the query must not pass for one that found the record, so a part of the name is best.
		query := label
		for word := range strings.FieldsSeq(label) {
			if len(word) > 2 && word != label && slices.ContainsFunc(labels, func(other string) bool { return !strings.Contains(strings.ToLower(other), strings.ToLower(word)) }) {
				query = word
			}
		}
		ways = append(ways, func() error {
			if err := d.searchFor(ctx, query); err != nil {
				return err
			}
			return d.expectNarrowed(ctx, labels, label)
		})
	}
	return d.firstOf(ctx, d.flow.Route, ways...)
}

func (d *draft) searchInVain(ctx context.Context) error {
	labels, before := d.labels(), d.Page
	if len(labels) == 0 {
		return errors.New("the list has no record with a name of its own")
	}
	if err := d.expectShown(ctx, labels[0]); err != nil {
		return err
	}
	if err := d.searchFor(ctx, "nothing"+d.Unique()); err != nil {
		return err
	}
	if d.shows(labels[0]) {
		return errors.New("the search did not hide the records")
	}
	for _, line := range d.appeared(before) {
		if appmap.Nothing.In(line) {
			return cmp.Or(d.expectShown(ctx, line), d.expectGone(ctx, labels[0]))
		}
	}
	return d.expectGone(ctx, labels[0])
}

func (d *draft) filter(ctx context.Context) error {
	labels := d.labels()
	var ways []func() error
	for _, n := range appmap.Filters(d.Page) {
		var sentences []string
		if n.Tag != "select" {
			sentences = []string{"Click " + d.Describe(n, match.Click)}
		}
		for _, option := range n.Options {
			if !option.Selected && !option.Disabled && appmap.Steady(option.Label) && len(sentences) < 2 {
				sentences = append(sentences, "Choose "+d.quote(option.Label)+" in "+d.Describe(n, match.Choose))
			}
		}
		for _, sentence := range sentences {
			ways = append(ways, func() error {
				if err := d.do(ctx, sentence); err != nil {
					return err
				}
				return d.expectNarrowed(ctx, labels, "")
			})
		}
	}
	return d.firstOf(ctx, d.flow.Route, ways[:min(len(ways), maxTries)]...)
}

func (d *draft) sort(ctx context.Context) error {
	var ways []func() error
	for _, header := range appmap.SortControls(d.Page) {
		name := header.Name()
		ways = append(ways, func() error { return d.sortBy(ctx, name) })
	}
	return d.firstOf(ctx, d.flow.Route, ways[:min(len(ways), maxTries)]...)
}

// sortBy clicks a header until two records have changed places. The first click may give the order that there was.
func (d *draft) sortBy(ctx context.Context, name string) error {
	before := d.labels()
	for range 2 {
		headers := appmap.SortControls(d.Page)
		at := slices.IndexFunc(headers, func(n *dom.Node) bool { return n.Name() == name })
		if at < 0 {
			return errNoWay
		}
		if err := d.click(ctx, headers[at]); err != nil {
			return err
		}
		after := slices.DeleteFunc(d.labels(), func(label string) bool { return !slices.Contains(before, label) })
		for i := 1; i < len(after); i++ {
			if slices.Index(before, after[i-1]) > slices.Index(before, after[i]) {
				return d.do(ctx, "Verify that "+d.quote(after[i-1])+" comes before "+d.quote(after[i]))
			}
		}
	}
	return errors.New("no header changed the order of the records")
}
