package generate

import (
	"math"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/workspace"
)

// app is what the crawl saw, before any test had written. It never changes.
type app struct {
	pages   appmap.Pages
	adviser *llm.Adviser
	// seen holds the kinds of action that the pages offer, and opened those that led to a page that has a test of its own.
	seen, opened appmap.Keys
	// nouns holds the kinds of record that it can make.
	nouns []string
	// welcome holds the checks with which the login file ends.
	welcome []step.Step
}

func newApp(o Options) *app {
	a := &app{pages: o.Pages, adviser: o.Adviser, welcome: o.App.Welcome()}
	for _, page := range a.pages {
		for _, action := range page.Actions {
			if a.seen.Add(action.Key); action.Result == appmap.Reached {
				a.opened.Add(action.Key)
			}
		}
	}
	for _, flow := range o.Flows {
		if a.tasksOf(&flow)[0].kind == createKind {
			a.nouns = append(a.nouns, flow.Subject)
		}
	}
	return a
}

func (a *app) pageAt(route []string) *appmap.Page {
	return a.pages.Find(func(p *appmap.Page) bool { return slices.Equal(p.Route, route) })
}

// hasPage reports whether the crawl has been to an address.
func (a *app) hasPage(address string) bool {
	return address != "" && a.pages.At(address) != nil
}

// namesPage reports whether a heading is that of a page, and not of much of the site.
func (a *app) namesPage(heading string) bool {
	const mostNamesakes = 3
	named := len(slices.DeleteFunc(slices.Clone(a.pages), func(p *appmap.Page) bool { return p.Overlay || p.Name != heading }))
	return named > 0 && named <= mostNamesakes
}

func (a *app) showsRecords(id string) bool {
	page := a.pages.ByID(id)
	return page == nil || !appmap.SaysCreate(page.Label)
}

// wayTo returns up to so many of the pages that lead to one, the nearest first.
func (a *app) wayTo(id string, most int) (way []*appmap.Page) {
	for page, steps := a.pages.ByID(id), 0; page != nil && len(way) < most && steps < len(a.pages); steps++ {
		if page = a.pages.ByID(page.From); page != nil && !page.Overlay {
			way = append(way, page)
		}
	}
	return way
}

// related returns the pages that are named after something, the plainest first.
func (a *app) related(noun string) (pages []*appmap.Page) {
	const most = 3
	noun = strings.Join(append(strings.Fields(noun), strings.ReplaceAll(noun, " ", "")), " ")
	for _, page := range a.pages {
		if !page.Overlay && !appmap.SaysCreate(page.Label) && appmap.Lasting(page.URL) && crawl.Fits(noun, page.Name, page.Label, appmap.PathPattern(page.URL)) {
			pages = append(pages, page)
		}
	}
	slices.SortStableFunc(pages, func(p, q *appmap.Page) int { return len(p.URL) - len(q.URL) })
	return pages[:min(len(pages), most)]
}

// labels returns the names of some records of each list.
func (a *app) labels(each int) (labels []string) {
	for _, page := range a.pages {
		if page.List != nil && !page.Sensitive {
			labels = append(labels, page.List.Labels[:min(len(page.List.Labels), each)]...)
		}
	}
	return labels
}

// namesOlder reports whether a text names a record that was there before.
func (a *app) namesOlder(text dom.Text) bool {
	return slices.ContainsFunc(a.labels(math.MaxInt), func(label string) bool {
		return strings.Contains(label, " ") && text.Contains(label) && !appmap.Changing.In(label)
	})
}

// namesOtherKind reports whether a noun is that of another kind of record, as "project" is on the page of a task.
func (a *app) namesOtherKind(noun string, r *record) bool {
	if (appmap.Own{Noun: r.noun}).IsNamedBy(noun) {
		return false
	}
	return slices.Contains(a.nouns, noun) || r.parent != nil && r.parent.noun == noun
}

// knowsRecord reports whether the crawl saw a record of this name, which is then no other test's doing.
func (a *app) knowsRecord(label string) bool { return slices.Contains(a.labels(math.MaxInt), label) }

// searchesSite reports whether a flow's search is not that of its page's own list.
func (a *app) searchesSite(flow *workspace.Flow) bool {
	page := a.pages.ByID(flow.Page)
	return page == nil || page.List == nil && page.Depth <= 1 || slices.ContainsFunc(page.Forms, func(f appmap.Form) bool { return f.Key == flow.Key && f.LeadsTo != "" })
}
