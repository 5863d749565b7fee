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

// mostTries bounds the filters, columns and words that a draft tries.
const mostTries = 6

// pass ends a test that writes nothing with its checks. They did not hold before its action, so it can fail.
func (d *draft) pass(ctx context.Context, checks ...string) error {
	err := d.guess(ctx, checks...)
	if err == nil {
		d.finish(d.name)
	}
	return err
}

// eachFromStart is firstOf for ways that all begin at the task's spot.
func (d *draft) eachFromStart(ctx context.Context, ways []func() error) error {
	start := d.Page
	for i, way := range ways {
		ways[i] = func() (err error) {
			if d.Page != start {
				d.aside(func() { err = d.load(ctx, d.at.route) })
			}
			if err != nil {
				return err
			}
			return way()
		}
	}
	return d.firstOf(ctx, ways[:min(len(ways), mostTries)]...)
}

// open tests that a page, dialog, tab or menu opens.
func (d *draft) open(ctx context.Context) error {
	if _, err := d.arrive(ctx); err != nil {
		return err
	}
	var before *dom.Snapshot
	if d.step != "" {
		before = d.Page
		if err := d.do(ctx, d.step); err != nil {
			return err
		}
	}
	// What the crawl saw owes nothing to other tests' records.
	landmark := d.flow.Landmark
	if d.flow.Page == "" {
		landmark = appmap.Landmark(before, d.Page)
	}
	switch title, address := d.Page.Title, appmap.Local(d.Page.URL, d.Page.URL); {
	case landmark != "" && d.shows(landmark) && (before == nil || !before.Text().Contains(landmark)):
		return d.pass(ctx, d.shown(landmark))
	case appmap.Steady(title) && (before == nil || before.Title != title):
		return d.pass(ctx, "Expect the title to be "+d.quote(title))
	case before != nil && before.URL != d.Page.URL && appmap.Steady(appmap.Heading(d.Page)) && appmap.Lasting(d.Page.URL):
		return d.pass(ctx, "Expect the URL to be "+d.quote(address), d.shown(appmap.Heading(d.Page)))
	}
	return errors.New("nothing lasting tells the page from the one before it")
}

// look tests that a page of the test's own record opens.
func (d *draft) look(ctx context.Context) error {
	last := len(d.at.route) - 1
	d.task = new(*d.task)
	opening := d.at.route[last]
	d.at = pageAt(d.at.route[:last])
	if _, err := d.arrive(ctx); err != nil {
		return err
	}
	before := d.Page
	if err := d.do(ctx, opening); err != nil {
		return err
	}
	landmark, presence := appmap.Landmark(before, d.Page), d.presence(d.own, true)
	switch {
	case presence != "" && !d.own.Shows(before):
		return d.pass(ctx, presence)
	case landmark == "":
		return errors.New("nothing lasting tells the page from the one before it")
	case presence == "":
		return d.pass(ctx, d.shown(landmark))
	}
	return d.pass(ctx, d.shown(landmark), presence)
}

func (d *draft) download(ctx context.Context) error {
	if _, err := d.arrive(ctx); err != nil {
		return err
	}
	var err error
	if offered := d.actions(appmap.Download, d.action.Key); d.step != "" {
		err = d.do(ctx, d.step)
	} else if err = errNoWay; len(offered) > 0 {
		err = d.click(ctx, offered[0].Node)
	}
	files := d.Context().Downloads()
	switch {
	case err != nil || len(files) == 0:
		return cmp.Or(err, errors.New("no file was downloaded"))
	case appmap.Steady(strings.ReplaceAll(files[0].Name, d.Unique(), "")):
		return d.pass(ctx, "Verify that a file named "+d.quote(files[0].Name)+" is downloaded")
	}
	return d.pass(ctx, "Verify that a file is downloaded")
}

// labels returns the names of the listed records that are each on the page just once.
func (d *draft) labels() []string {
	return slices.DeleteFunc(appmap.Labels(d.Page), func(label string) bool { return strings.Count(d.Page.Text().String(), label) != 1 })
}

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

func (d *draft) search(ctx context.Context) error {
	if _, err := d.arrive(ctx); err != nil {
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
	if _, err := d.arrive(ctx); err != nil {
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
	if _, err := d.arrive(ctx); err != nil {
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

func (d *draft) filter(ctx context.Context) error {
	if _, err := d.arrive(ctx); err != nil {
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
	if _, err := d.arrive(ctx); err != nil {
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
