package generate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/workspace"
)

// Analyze says what the app is, and what a user can do in it. The flows that are most worth a test come first.
func Analyze(crawl *workspace.Crawl) (workspace.Analysis, []workspace.Flow) {
	a := &analyzer{pages: crawl.Pages}
	creators := a.creators()
	for _, c := range creators {
		a.add(workspace.Lifecycle, c.page, c.noun, wholeLife+withArticle(c.noun), "A new record can be saved, changed and removed, and each change outlasts a reload.").Opener = c.Step
	}
	var records []workspace.RecordKind
	for _, page := range a.pages {
		if a.listsRecords(page) {
			creates := slices.ContainsFunc(creators, func(c creator) bool { return c.page == page })
			records = append(records, workspace.RecordKind{Name: subject(page), Page: appmap.Local(page.URL, page.URL), Columns: page.List.Columns, Creates: creates})
			a.addListFlows(page)
		}
	}
	openings := func(wanted func(*appmap.Page) bool) {
		for _, page := range a.pages {
			if wanted(page) {
				a.addOpening(page)
			}
		}
	}
	isMain := func(page *appmap.Page) bool { return page.Depth <= 1 && !page.Overlay }
	openings(isMain)
	for _, c := range creators {
		if c.required {
			a.add(workspace.Validation, c.page, c.noun, "Refuse "+withArticle(c.noun)+" with missing fields", "The form says what is missing, and saves nothing.").Opener = c.Step
		}
	}
	openings(func(page *appmap.Page) bool { return !isMain(page) && !page.Overlay })
	openings(func(page *appmap.Page) bool { return page.Overlay })
	return workspace.Analysis{
		AnalysisID: crawl.AnalysisID, CrawlID: crawl.CrawlID, CreatedAt: workspace.Now(),
		Summary: a.summary(records), Records: records, Pages: crawl.Pages, Problems: crawl.Problems,
	}, a.described()
}

// listsRecords tells a list of records from a run of like elements, such as the details of one record.
func (a *analyzer) listsRecords(page *appmap.Page) bool {
	if page.List == nil || page.Overlay || page.Sensitive {
		return false
	}
	return len(page.List.Columns) > 0 || appmap.Lasting(page.URL) && (a.searches(page) || page.List.Filters > 0 || page.List.Records > 2)
}

// siteWide is the number of pages from which a search box is taken to be on all of them.
const siteWide = 3

// searches reports whether a page's list has a search. The box that every page has searches the site, and leaves the
// list behind, so it counts on the start page alone.
func (a *analyzer) searches(page *appmap.Page) bool {
	return slices.ContainsFunc(page.Forms, func(form appmap.Form) bool {
		sharers := 0
		for _, other := range a.pages {
			if !other.Overlay && slices.ContainsFunc(other.Forms, func(f appmap.Form) bool { return f.LeadsTo == form.LeadsTo }) {
				sharers++
			}
		}
		return form.Kind == appmap.Search && (form.LeadsTo == "" || sharers < siteWide || page == a.pages[0])
	})
}

type analyzer struct {
	pages []*appmap.Page
	flows []workspace.Flow
}

func (a *analyzer) add(kind workspace.FlowKind, page *appmap.Page, subject, name, description string) *workspace.Flow {
	name = a.distinctName(name, page)
	a.flows = append(a.flows, workspace.Flow{
		ID: "flow-" + workspace.Slug(name), Name: name, EntryPoint: page.URL, Description: description, Kind: kind, Subject: subject, Route: page.Route,
	})
	return &a.flows[len(a.flows)-1]
}

func (a *analyzer) addListFlows(page *appmap.Page) {
	things, list := subject(page), listName(page)
	if a.searches(page) && page.List.Records > 1 {
		a.add(workspace.Search, page, things, "Search the "+list, "A search keeps what fits it, and hides the rest.")
	}
	if page.List.Filters > 0 && page.List.Records > 1 {
		a.add(workspace.Filter, page, things, "Filter the "+list, "A filter keeps what fits it, and hides the rest.")
	}
	if page.List.Sortable && page.List.Records > 1 {
		a.add(workspace.Sort, page, things, "Sort the "+list, "A column's header changes the order of the rows.")
	}
}

func (a *analyzer) addOpening(page *appmap.Page) {
	from, name, of := a.page(page.From), pageName(page), ""
	if place := a.placeName(from); place != "" && anyRecords.MatchString(name) {
		of = " of " + place
	}
	switch {
	case from == nil:
		a.add(workspace.Navigation, page, "navigation", "Open the start page", "The app's first page loads.")
	case name == "" || page.Overlay && (page.Landmark == "" || page.Sensitive):
	case page.Via == "":
		a.add(workspace.Navigation, page, "navigation", "Open the "+name+" page"+of, "The page loads.")
	case page.Overlay:
		a.add(workspace.Disclosure, from, "navigation", "Show "+name+of, "It opens from "+from.Name+".").Opener = page.Via
	default:
		a.add(workspace.Navigation, from, "navigation", "Open the "+name+" page"+of, "It can be reached from "+from.Name+".").Opener = page.Via
	}
}

func (a *analyzer) page(id string) *appmap.Page {
	if i := slices.IndexFunc(a.pages, func(p *appmap.Page) bool { return p.ID == id }); i >= 0 {
		return a.pages[i]
	}
	return nil
}

// creator is the best place from which to make one kind of record.
type creator struct {
	appmap.Creator
	page     *appmap.Page
	noun     string
	required bool
}

func (a *analyzer) creators() (best []creator) {
	isParent := func(c creator) bool {
		own := appmap.PathPattern(c.page.URL)
		return path.Dir(strings.TrimSuffix(c.Key, "/")) == path.Clean(own)
	}
	// The records' own list is best: that is where a new one can be read back.
	rank := func(c creator) (points int) {
		for value, holds := range map[int]bool{8: isParent(c) && c.Step != "", 4: !c.Aside && c.Step != "", 2: c.Step != "", 1: c.page.List != nil} {
			if holds {
				points += value
			}
		}
		return points
	}
	for _, page := range a.pages {
		for _, found := range page.Creators {
			c := creator{Creator: found, page: page}
			if i := slices.IndexFunc(best, func(other creator) bool { return other.Key == c.Key }); i < 0 {
				best = append(best, c)
			} else if rank(c) > rank(best[i]) {
				best[i] = c
			}
		}
	}
	for i := range best {
		a.complete(&best[i])
	}
	return slices.DeleteFunc(best, func(c creator) bool { return c.noun == "" })
}

// complete names a creator after what the crawl saw of its form. It stays nameless if there is no form that may be sent.
func (a *analyzer) complete(c *creator) {
	i := slices.IndexFunc(a.pages, func(p *appmap.Page) bool {
		key := appmap.PathPattern(p.URL)
		return c.Step == "" && p == c.page || c.Step != "" && (p.From == c.page.ID && p.Via == c.Step || key == c.Key || p.Overlay && p.Label == c.Key)
	})
	noun := c.Noun
	// A form that the crawl did not get to, or took for one that it knew, is left for the draft to judge.
	if c.required = true; i >= 0 {
		j := slices.IndexFunc(a.pages[i].Forms, func(f appmap.Form) bool { return f.Kind == appmap.Create || f.Kind == appmap.Other })
		if j < 0 {
			return
		}
		c.required = slices.ContainsFunc(a.pages[i].Forms[j].Fields, func(f appmap.Field) bool { return f.Required })
		noun = cmp.Or(noun, appmap.Noun(a.pages[i].Name))
	}
	if slices.Contains([]string{"", "record", "item", "entry", "row"}, noun) && c.page.List != nil || c.Step == "" && appmap.Noun(c.page.Label) != "" {
		noun = subject(c.page)
	}
	c.noun = singular(cmp.Or(noun, "record"))
}

func (a *analyzer) described() []workspace.Flow {
	outline := map[workspace.FlowKind][]string{
		workspace.Lifecycle:  {"Fill in the form and save it", "Find the record after a reload", "Change it, and find the change", "Delete it, and see that it is gone"},
		workspace.Validation: {"Send the form empty", "See what is missing"},
		workspace.Search:     {"Search for a word of one record", "See that the others are gone"},
		workspace.Filter:     {"Choose a filter", "See that some records are gone"},
		workspace.Sort:       {"Click a column's header", "See the new order"},
	}
	for i, flow := range a.flows {
		a.flows[i].Steps = slices.DeleteFunc(slices.Concat(flow.Route, []string{flow.Opener}, outline[flow.Kind]), func(s string) bool { return s == "" })
	}
	return a.flows
}

func (a *analyzer) summary(records []workspace.RecordKind) string {
	overlays, forms := 0, 0
	for _, page := range a.pages {
		if forms += len(page.Forms); page.Overlay {
			overlays++
		}
	}
	text := fmt.Sprintf("%q has %d kinds of page, %d dialogs, tabs or menus, and %d forms.", cmp.Or(a.pages[0].Title, a.pages[0].Name), len(a.pages)-overlays, overlays, forms)
	var names []string
	for _, record := range records {
		if !slices.Contains(names, record.Name) {
			names = append(names, record.Name)
		}
	}
	if len(names) > 0 {
		text += " It lists " + strings.Join(names, ", ") + "."
	}
	return text
}
