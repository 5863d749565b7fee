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

// searchBox returns the field of the task's search, or nil.
func (d *draft) searchBox() *dom.Node {
	if offered := d.actions(appmap.Send, d.action.Key); d.action.Key != "" && len(offered) > 0 {
		return offered[0].Form.SearchBox()
	}
	return appmap.SearchField(d.Page)
}

// searchFor searches for a text that is ready to stand in quotes.
func (d *draft) searchFor(ctx context.Context, field *dom.Node, text string) error {
	if field == nil {
		return errNoWay
	}
	form := *appmap.FormOf(field)
	for _, scope := range form.Fields {
		// A search may need to be told where to look.
		if scope.Required && isEmpty(scope) && purposeOf(scope) == match.Choose {
			if sentences := d.filterings(ctx, scope); len(sentences) > 0 && d.do(ctx, sentences[d.searches%len(sentences)]) == nil {
				field = cmp.Or(d.Page.Successor(field), field)
			}
		}
	}
	d.searches++
	defer d.AllowSearch()()
	if err := d.use(ctx, `Type "`+text+`" into`, field, match.Fill); err != nil {
		return err
	}
	// Enter may take one of the field's suggestions instead.
	if again := sameForm(d.Page, form); again != nil && again.Submit != nil && appmap.Searching.In(again.Submit.Name()) {
		return d.click(ctx, again.Submit)
	}
	return d.do(ctx, "Press Enter")
}

func (d *draft) search(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	before, listed := d.Page, d.labels()
	sought := listed[:min(len(listed), 2)]
	if box := d.searchBox(); box != nil && (appmap.Aside(box) || d.app.searchesSite(d.flow)) {
		sought = slices.Concat(sought[:min(len(sought), 1)], slices.DeleteFunc(d.app.labels(1), d.shows))
	}
	var ways []func() error
	if len(listed) == 1 && !appmap.Aside(cmp.Or(d.searchBox(), d.Page.Root)) {
		ways = append(ways, func() error { return d.searchTwice(ctx, listed[0], queryFor(listed[0])) })
	}
	for _, label := range sought {
		ways = append(ways, func() error {
			query := queryFor(label)
			if err := d.searchFor(ctx, d.searchBox(), d.bare(query)); err != nil {
				return err
			}
			found := slices.ContainsFunc(appmap.Own{Mark: label}.Labels(d.Page), func(n *dom.Node) bool {
				return query != label || n.Closest((*dom.Node).Interactive) != nil || appmap.RecordOf(n) != nil
			})
			switch gone := slices.IndexFunc(listed, func(other string) bool { return !d.shows(other) }); {
			case found && !before.Text().Contains(label):
				return d.pass(ctx, d.shown(label))
			case found && gone >= 0:
				return d.pass(ctx, d.notShown(listed[gone]), d.shown(label))
			}
			return errors.New("it did not keep some records and hide others")
		})
	}
	if len(ways) == 0 {
		return errors.New("no record has a name to search for")
	}
	return d.eachFromStart(ctx, ways)
}

// queryFor returns the longest word of a name. A page that repeats the query must not pass for one that found the record.
func queryFor(label string) (query string) {
	for word := range strings.FieldsSeq(label) {
		if len(word) > max(len(query), 3) && (plainWord.MatchString(strings.ToLower(word)) || appmap.MadeByATest(word)) {
			query = word
		}
	}
	return cmp.Or(query, label)
}

// searchOwn is for a list that has no records but the test's own.
func (d *draft) searchOwn(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	return d.searchTwice(ctx, d.own.Mark, d.own.Mark[strings.LastIndex(d.own.Mark, " ")+1:])
}

// searchTwice hides a record by one search and finds it by another, since no other record can be told from it.
func (d *draft) searchTwice(ctx context.Context, label, query string) error {
	if err := d.searchFor(ctx, d.searchBox(), "nothing${unique}"); err != nil {
		return err
	} else if d.shows(label) {
		return errors.New("the search did not hide the record")
	} else if err := d.do(ctx, d.notShown(label)); err != nil {
		return err
	}
	if err := d.searchFor(ctx, cmp.Or(d.searchBox(), appmap.SearchField(d.Page)), d.bare(query)); err != nil {
		return err
	}
	return d.pass(ctx, d.shown(label))
}

func (d *draft) searchInVain(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	labels, before := d.labels(), d.Page
	if len(labels) == 0 {
		return errors.New("the list has no record with a name of its own")
	}
	if err := d.do(ctx, d.shown(labels[0])); err != nil {
		return err
	} else if err := d.searchFor(ctx, d.searchBox(), "nothing${unique}"); err != nil {
		return err
	}
	if d.shows(labels[0]) {
		return errors.New("the search did not hide the records")
	}
	for _, line := range d.Page.LinesNotIn(before) {
		if appmap.Steady(line) && dom.SoundsEmpty(line) {
			return d.pass(ctx, d.shown(line), d.notShown(labels[0]))
		}
	}
	return d.pass(ctx, d.notShown(labels[0]))
}
