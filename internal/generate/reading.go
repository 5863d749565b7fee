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
	if err := d.arrive(ctx); err != nil {
		return err
	}
	var before *dom.Snapshot
	labels := d.labels()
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
	case appmap.Steady(title) && d.app.pages.Find(func(p *appmap.Page) bool { return p.Title == title }) != nil && (before == nil || before.Title != title):
		return d.pass(ctx, "Expect the title to be "+d.quote(title))
	case before != nil && before.URL != d.Page.URL && appmap.Steady(appmap.Heading(d.Page)) && appmap.Numbered(d.Page.URL):
		return d.pass(ctx, "Expect the URL to be "+d.quote(address), d.shown(appmap.Heading(d.Page)))
	case before != nil && d.expectOtherRecords(ctx, before, labels) == nil:
		return nil
	}
	return errors.New("nothing lasting tells the page from the one before it")
}

// look tests that a page of the test's own record opens.
func (d *draft) look(ctx context.Context) error {
	last := len(d.at.route) - 1
	d.task = new(*d.task)
	opening := d.at.route[last]
	d.at = pageAt(d.at.route[:last])
	if err := d.arrive(ctx); err != nil {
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
	case landmark == "" && d.shows(d.Unique()) && newPart(before.URL, d.Page.URL) != "":
		return d.pass(ctx, "Expect the URL to contain "+d.quote(newPart(before.URL, d.Page.URL)), d.shown(cmp.Or(map[bool]string{true: d.own.Mark}[presence != ""], d.Unique())))
	case landmark == "":
		return errors.New("nothing lasting tells the page from the one before it")
	case presence == "":
		return d.pass(ctx, d.shown(landmark))
	}
	return d.pass(ctx, d.shown(landmark), presence)
}

// newPart returns a word of an address that an earlier one lacks, or "".
func newPart(earlier, address string) string {
	for part := range strings.SplitSeq(appmap.PathPattern(address), "/") {
		if plainWord.MatchString(part) && !strings.Contains(earlier, part) {
			return "/" + part
		}
	}
	return ""
}

// preview types into a form's text, and looks at how that will be shown.
func (d *draft) preview(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	form, err := d.form(ctx)
	if err != nil {
		return err
	}
	const text = "Previewed ${unique}"
	at := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return appmap.TakesText(n) && n.Tag != "input" })
	if at < 0 {
		return errNoWay
	} else if err := d.use(ctx, `Type "`+text+`" into`, form.Fields[at], match.Fill); err != nil {
		return err
	}
	if form = sameForm(d.Page, *form); form == nil || form.Preview() == nil || d.shows(d.expand(text)) {
		return errors.New("nothing would tell the preview from the form")
	} else if err := d.click(ctx, form.Preview()); err != nil {
		return err
	}
	return d.pass(ctx, d.shown(d.expand(text)))
}

func (d *draft) download(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
		return err
	}
	var err error
	// The route to a record's page may bring it up in a dialog, at another address.
	offered := slices.DeleteFunc(d.actions(appmap.Download, ""), func(a appmap.LiveAction) bool {
		return d.action.Key != "" && !appmap.Alike(a.Key, d.action.Key) && a.Name != d.action.Name
	})
	if d.step != "" {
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
