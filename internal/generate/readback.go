package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// mostPlaces bounds the pages on which a new record is looked for.
const mostPlaces = 7

var errNotFound = errors.New("what it wrote was not to be found after a reload")

// readBack finds a new record on a freshly loaded page, where no message about it is left, and checks that it is there.
func (d *draft) readBack(ctx context.Context, r *record, origin string) error {
	landing := d.Page.URL
	places := d.places(r, origin, landing)
	ways := []func() error{func() error { return d.findOnLanding(ctx, r, origin) }}
	for _, find := range []func(context.Context, *record, []string) error{d.findOn, d.findBySearch, d.findByOpening} {
		for _, place := range places {
			ways = append(ways, func() error { return find(ctx, r, place) })
		}
	}
	if err := d.firstOf(ctx, ways...); err != nil {
		return cmp.Or(ctx.Err(), errNotFound)
	}
	d.shorten(ctx, r)
	if r.hasPage || r.parent.shared() || r.parent == nil && strings.HasPrefix(r.homes[0][0], "Go to ${") && !d.app.hasPage(d.Page.URL) {
		d.findList(ctx, r, places)
	}
	return nil
}

// shorten lets later steps come back to a record by the address of a page that took several steps to reach.
func (d *draft) shorten(ctx context.Context, r *record) {
	if len(r.homes[0]) == 1 || r.parent.shared() {
		return
	}
	own, name, shows := appmap.Own{Mark: d.expand(r.mark)}, pageVariable(r), false
	d.aside(func() {
		if shows = d.load(ctx, []string{d.GoTo(d.Page.URL)}) == nil && own.Shows(d.Page); !shows {
			_ = d.load(ctx, r.homes[0])
		}
	})
	if shows && d.do(ctx, "Remember the URL as "+name) == nil {
		r.homes[0] = []string{"Go to ${" + name + "}"}
	}
}

// findList adds a second home to a record that has only been seen on the page that its form led to.
func (d *draft) findList(ctx context.Context, r *record, places [][]string) {
	d.aside(func() {
		d.typed = []string{r.mark}
		for _, find := range []func(context.Context, *record, []string) error{d.findOn, d.findByOpening} {
			for _, place := range places {
				other := &record{}
				if !slices.Equal(place, r.homes[0]) && len(r.homes) == 1 && find(ctx, other, place) == nil {
					r.homes = append(r.homes, other.homes[0])
				}
			}
			if !r.parent.shared() {
				break
			}
		}
		_ = d.load(ctx, r.homes[0])
	})
}

// places returns the routes to the pages that may show a new record, the likeliest first.
func (d *draft) places(r *record, origin, landing string) (routes [][]string) {
	add := func(route []string) {
		if len(route) > 0 && len(routes) < mostPlaces && !slices.ContainsFunc(routes, func(known []string) bool { return slices.Equal(known, route) }) {
			routes = append(routes, route)
		}
	}
	if d.on != nil {
		add(d.on.homes[0])
		for _, own := range d.on.sections {
			if crawl.Fits(r.noun, own.label) && !appmap.SaysCreate(own.label) {
				add(own.route)
			}
		}
	}
	if d.step != "" || d.at.base < len(d.at.route) || d.on != nil || d.app.showsRecords(d.flow.Page) {
		add(d.at.route[:d.at.base])
	}
	for _, address := range []string{appmap.Parent(origin), appmap.Parent(landing)} {
		if address != "" && appmap.Lasting(address) && d.app.hasPage(address) {
			add([]string{d.GoTo(address)})
		}
	}
	for _, page := range slices.Concat(d.app.wayTo(d.flow.Page, 1), d.app.related(r.noun), d.app.wayTo(d.flow.Page, mostPlaces)) {
		add(page.Route)
	}
	return routes
}

func (d *draft) findOnLanding(ctx context.Context, r *record, origin string) error {
	landing, again := d.Page.URL, reload
	if d.Tab().Arrival().Method == http.MethodPost {
		again = d.GoTo(landing)
	}
	if again != reload && !appmap.Lasting(landing) || d.load(ctx, []string{again}) != nil {
		return errNotFound
	}
	// A form may keep a draft of what was typed into it.
	if err := d.expectMark(ctx, r, landing != origin); err != nil {
		return err
	}
	switch {
	case d.on != nil && landing == d.own.Page && d.on.hasPage:
		r.homes = [][]string{d.on.homes[0]}
	case appmap.Lasting(landing) && d.app.hasPage(landing):
		r.homes = [][]string{{d.GoTo(landing)}}
	default:
		name := pageVariable(r)
		r.homes = [][]string{{"Go to ${" + name + "}"}}
		return d.do(ctx, "Remember the URL as "+name)
	}
	return nil
}

// pageVariable names the address of a record's page.
func pageVariable(r *record) string {
	word, _, _ := strings.Cut(strings.Trim(strings.TrimSuffix(joined(r.mark), "${unique}"), "_.-"), "$")
	if !plainWord.MatchString(word) {
		word = []string{"new", "second", "third", "fourth"}[r.parent.depth()]
	}
	return word + "_page"
}

func (d *draft) findOn(ctx context.Context, r *record, route []string) error {
	if err := d.load(ctx, route); err != nil {
		return err
	}
	r.homes = [][]string{route}
	return d.expectMark(ctx, r, false)
}

// findBySearch is for a list that is longer than its first page.
func (d *draft) findBySearch(ctx context.Context, r *record, route []string) error {
	if page := d.app.pageAt(route); page != nil && (page.List == nil || !slices.ContainsFunc(page.Forms, func(f appmap.Form) bool { return f.Kind == appmap.Search })) || d.load(ctx, route) != nil {
		return errNotFound
	}
	began := len(d.steps)
	if err := d.searchFor(ctx, appmap.SearchField(d.Page), "${unique}"); err != nil {
		return err
	}
	r.homes = [][]string{slices.Concat(route, d.steps[began:])}
	return d.expectMark(ctx, r, false)
}

// findByOpening is for a list that has grown, and that shows only numbers and dates of its records.
func (d *draft) findByOpening(ctx context.Context, r *record, route []string) error {
	had := 0
	if page := d.app.pageAt(route); page != nil && page.List != nil {
		had = page.List.Records
	}
	var ways []func() error
	grown := true
	for _, end := range []string{"first", "last"} {
		ways = append(ways, func() error {
			if grown = grown && d.load(ctx, route) == nil && len(appmap.Records(d.Page)) > had; !grown {
				return errNotFound
			}
			records := appmap.Records(d.Page)
			opening := d.opening(map[string]appmap.Record{"first": records[0], "last": records[len(records)-1]}[end].Node, end)
			if opening == "" || d.attempt(ctx, opening) != nil {
				return errNotFound
			}
			r.homes = [][]string{append(slices.Clone(route), opening)}
			return d.expectMark(ctx, r, true)
		})
	}
	return d.firstOf(ctx, ways...)
}

// opening returns the step that opens the record at one end of a list, or "".
func (d *draft) opening(listed *dom.Node, end string) string {
	for _, a := range appmap.Actions(d.Page) {
		if a.Kind != appmap.Link || !listed.Contains(a.Node) {
			continue
		}
		wordings := []string{"the first link in the " + end + " row", "the first link in the " + end + " item"}
		if appmap.Steady(a.Name) {
			wordings = []string{d.quote(a.Name) + " in the " + end + " row", "the " + end + " " + d.quote(a.Name) + " link"}
		}
		if at := slices.IndexFunc(wordings, func(wording string) bool { return d.element(wording, match.Click) == a.Node }); at >= 0 {
			return "Click " + wordings[at]
		}
	}
	return ""
}

// expectMark checks for the first of the typed texts that the page shows, and makes that the record's mark.
func (d *draft) expectMark(ctx context.Context, r *record, inFields bool) error {
	for _, typed := range d.typed {
		own := appmap.Own{Mark: d.asShown(typed), Older: d.app.pages}
		if check := d.presence(own, inFields); check != "" {
			r.mark, r.hasPage = d.Generalize(own.Mark), own.Fills(d.Page) && d.Page.Modal() == nil
			return d.guess(ctx, check)
		}
	}
	return errNotFound
}

// asShown returns a typed text as the page has it. An app may change its letter case, or the space in it.
func (d *draft) asShown(typed string) string {
	text := d.expand(typed)
	if shape := markShape.FindStringSubmatch(typed); shape != nil && !d.shows(text) {
		return cmp.Or(regexp.MustCompile(`(?i:\b`+shape[1]+`)[ _.-]?`+d.Unique()).FindString(d.Page.Text().Source()), text)
	}
	return text
}

// presence returns the check that the page has a record, or "" if it has not.
func (d *draft) presence(own appmap.Own, inFields bool) string {
	if len(own.Labels(d.Page)) > 0 {
		return d.shown(own.Mark)
	}
	if field := own.Field(d.Page); field != nil && inFields {
		return d.holding(field)
	}
	return ""
}

// expectGone checks that a record is no longer where it was.
func (d *draft) expectGone(ctx context.Context, r *record) error {
	var ways []func() error
	places := r.lists()
	if r.hasPage {
		places = append(slices.Clone(places), r.homes[0])
	}
	for _, place := range places {
		ways = append(ways, func() error {
			if err := d.load(ctx, place); err != nil {
				return err
			}
			return d.expectAbsent(ctx)
		})
	}
	return d.firstOf(ctx, ways...)
}

// anchor returns a check that this is the page, or "". A heading that most pages have is the site's, and stands over its sign-in form too.
func (d *draft) anchor() string {
	for _, n := range d.Page.Nodes {
		if title := n.PlainText(); n.IsTitle() && n.Visible && !appmap.Aside(n) && appmap.Steady(title) && !dom.SoundsEmpty(title) && d.app.namesPage(title) && d.shows(title) {
			return d.shown(title)
		}
	}
	if address, err := url.Parse(d.Page.URL); err == nil && len(address.Path) > 1 && appmap.Lasting(d.Page.URL) && d.app.hasPage(d.Page.URL) {
		return "Expect the URL to contain " + d.quote(address.Path)
	}
	return ""
}

func (d *draft) expectAbsent(ctx context.Context) error {
	if status := d.Tab().Arrival().Status; status == http.StatusNotFound || status == http.StatusGone {
		return d.guess(ctx, fmt.Sprint("The response status code should be ", status))
	}
	if len(d.own.Units(d.Page)) > 0 && slices.ContainsFunc(d.own.Labels(d.Page), func(n *dom.Node) bool { return !appmap.Aside(n) }) {
		return errStillThere
	}
	// A page that asks to sign in would not show the record either.
	if anchor := d.anchor(); anchor != "" {
		if err := d.guess(ctx, anchor); err != nil {
			return err
		}
	}
	if d.shows(d.own.Mark) {
		return d.guess(ctx, "Expect the row containing "+d.quote(d.own.Mark)+" to be gone")
	}
	return d.guess(ctx, d.notShown(d.own.Mark))
}
