package generate

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// view is a way to load a page afresh, and that page as it was before a write, if it was seen then.
type view struct {
	route  []string
	before *dom.Snapshot
}

// views makes the task's record, goes to its action, and returns the pages that it has passed, the nearest first.
func (d *draft) views(ctx context.Context) ([]view, error) {
	if err := d.setUp(ctx); err != nil {
		return nil, err
	}
	home := d.Page
	base, err := d.reach(ctx, d.on, d.at)
	d.beginAction(ctx)
	views := []view{{d.at.route[:d.at.base], base}, {d.on.homes[0], home}, {d.at.route, d.Page}}
	for _, route := range d.on.homes[1:] {
		views = append(views, view{route: route})
	}
	var distinct []view
	for _, v := range views {
		if !slices.ContainsFunc(distinct, func(known view) bool { return slices.Equal(known.route, v.route) }) {
			distinct = append(distinct, v)
		}
	}
	return distinct, err
}

// change gives a field of the test's own record another value.
func (d *draft) change(ctx context.Context) error {
	views, err := d.views(ctx)
	if err != nil {
		return err
	}
	field := d.element(d.field, d.purpose)
	if field == nil {
		return errors.New("its field was not there")
	}
	value, renamed := d.otherValue(ctx, field)
	if value == "" && d.purpose != match.Toggle {
		return errors.New("its field offers no other value")
	}
	form, pristine := appmap.FormOf(field), d.Page
	if err := d.do(ctx, setting(field, value, d.field)); err != nil {
		return err
	}
	// A form may show a preview of what is typed, but a choice that writes has been saved.
	if form != nil && !d.Asks() && (!d.sent || d.purpose == match.Fill || d.purpose == match.Attach) {
		if err := d.save(ctx, *form, pristine); err != nil {
			return err
		}
	}
	if err := d.carry(ctx, changing, d.noun); err != nil {
		return err
	}
	return d.conclude(ctx, views, renamed, field)
}

// otherValue returns a value that a field does not have, and the record's new mark if that is what it is.
func (d *draft) otherValue(ctx context.Context, field *dom.Node) (value, renamed string) {
	number, err := strconv.ParseFloat(field.Value, 64)
	switch {
	case d.purpose == match.Choose:
		options := append(d.options(ctx, field), "")
		return options[max(slices.IndexFunc(options, ending.MatchString), 0)], ""
	case d.purpose == match.Toggle:
		return guesses(field, "")[0], ""
	case field == d.own.Field(d.Page):
		value = inStyleOf(d.on.mark, d.newMark(changing, d.noun))
		d.typed = []string{value}
		return value, value
	case err == nil && d.purpose == match.Fill:
		return strconv.FormatFloat(number+1, 'f', -1, 64), ""
	case d.purpose == match.Fill && sortOf(field) == nil:
		value = d.newMark(changing, d.noun)
	default:
		values := slices.DeleteFunc(guesses(field, ""), func(guess string) bool {
			return d.expand(guess) == field.Value || guess == "${today}" && field.Value != ""
		})
		value = append(values, "")[0]
	}
	if d.expand(value) != value {
		d.typed = []string{value}
	}
	return value, ""
}

// save sends the form in which a field was changed.
func (d *draft) save(ctx context.Context, form appmap.LiveForm, pristine *dom.Snapshot) error {
	again := sameForm(d.Page, form)
	if again == nil {
		return nil
	}
	d.used = append(d.used, form.Summary().Key)
	if again.Submit == nil && d.purpose == match.Attach {
		return nil
	}
	if again.Submit != nil && again.Submit.Disabled {
		return errors.New("the form's button stays disabled")
	}
	if d.sent = false; slices.ContainsFunc(again.Fields, func(n *dom.Node) bool { return n.Required && isEmpty(n) && purposeOf(n) == match.Fill }) {
		return d.sendOn(ctx, *again, d.noun)
	} else if again.Submit == nil && d.purpose == match.Fill && d.Page.Successor(form.Fields[0]) != nil && form.Fields[0].Tag != "input" && len(form.Fields) == 1 {
		return d.do(ctx, "Press Tab")
	} else if err := d.submit(ctx, *again); err != nil || d.Asks() {
		return err
	}
	if again = sameForm(d.Page, form); again != nil {
		if said := complaintsOf(*again, pristine); len(said.byField) > 0 && (len(said.shown) > 0 || !d.sent) {
			return errors.New("the form refused the change: " + d.Generalize(said.summary()))
		}
	}
	return nil
}

// conclude finds the page and the checks that show what the action did, and makes a test of it.
func (d *draft) conclude(ctx context.Context, views []view, renamed string, field *dom.Node) error {
	write, before := d.lastWrite(), d.own
	if d.renamed = renamed; renamed != "" {
		d.own.Mark = d.expand(renamed)
	}
	// An answer may lead to any record's page, so only a text of the test's own can be looked for there.
	if d.Tab().Arrival().Method != http.MethodPost && len(d.typed) > 0 {
		views = slices.Insert(views, 0, view{route: []string{reload}})
	}
	var spares []string
	var seen view
	var ways []func() error
	for _, v := range views {
		ways = append(ways, func() error {
			if err := d.load(ctx, withMark(v.route, d.on.mark, renamed)); err != nil {
				return err
			}
			var err error
			seen = v
			spares, err = d.expectAny(ctx, d.differences(before, v, field))
			return err
		})
	}
	err := d.firstOf(ctx, ways...)
	if hidden := err == nil && !d.own.Shows(d.Page); (hidden || err != nil) && d.kind == commandKind && d.on.formerly == nil {
		page := d.Page
		switch shelf, missing := d.findOnShelf(ctx, d.action.Name); {
		case missing == nil && hidden:
			err := d.openUp(ctx, d.on.shelved(shelf), d.name, write)
			d.found[0].left = d.on
			return err
		case missing == nil:
			err, seen, spares = nil, view{route: shelf}, nil
		case hidden && d.Page != page:
			d.aside(func() { err = d.load(ctx, seen.route) })
		}
	}
	if err != nil {
		return cmp.Or(ctx.Err(), errors.New("nothing that it changed was to be seen after a reload"))
	}
	f := d.finish(d.name).wrote(write, d.on)
	for _, check := range spares {
		f.spares = append(f.spares, spare{check: check})
	}
	// A page may repeat whatever name its address has.
	if lists := d.on.lists(); renamed != "" && len(lists) > 0 && d.own.Fills(d.Page) && strings.Contains(d.Page.URL, d.Unique()) {
		f.spares = append(f.spares, spare{route: withMark(lists[0], d.on.mark, renamed), check: d.shown(d.own.Mark)})
	}
	checked := len(d.steps)
	if d.kind == commandKind && seen.before != nil {
		// A test that cannot take its command back is still a test.
		_ = d.firstOf(ctx, func() error { return d.takeBack(ctx, seen) })
		f.used = append(f.used, d.used...)
	}
	d.tidy(ctx, d.on, renamed)
	f.tidying, d.tidied = slices.Clone(d.steps[checked:]), true
	return nil
}

// ending matches the choice that most records come to, and that is most worth a test.
var ending = regexp.MustCompile(`(?i)\b(resolved?|closed?|done|completed?|published)\b`)

// mostSpares is how many further checks are kept in case the first does not notice a lost write.
const mostSpares = 3

// expectAny adds the first of some checks that holds, and returns others that hold too.
func (d *draft) expectAny(ctx context.Context, checks []string) (spares []string, err error) {
	for _, check := range checks[:min(len(checks), 2*mostSpares)] {
		d.aside(func() {
			if len(spares) <= mostSpares && d.guess(ctx, check) == nil {
				spares = append(spares, check)
			}
		})
	}
	if len(spares) == 0 {
		return nil, errNotFound
	}
	d.steps = append(d.steps, spares[0])
	return spares[1:], nil
}
