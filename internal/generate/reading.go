package generate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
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
	case landmark == "":
		return errors.New("nothing lasting tells the page from the one before it")
	case presence == "":
		return d.pass(ctx, d.shown(landmark))
	}
	return d.pass(ctx, d.shown(landmark), presence)
}

func (d *draft) download(ctx context.Context) error {
	if err := d.arrive(ctx); err != nil {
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
