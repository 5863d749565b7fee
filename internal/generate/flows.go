package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/workspace"
)

// Analyze says what the app is, and what a user can do in it without having written anything yet.
func Analyze(crawl *workspace.Crawl) (workspace.Analysis, []workspace.Flow) {
	a := &analyzer{pages: crawl.Pages}
	var records []workspace.RecordKind
	for _, page := range a.pages {
		a.addWrites(page)
	}
	for _, page := range a.pages {
		if a.addReads(page); a.listsRecords(page) {
			creates := len(page.Creators) > 0 || slices.ContainsFunc(page.Forms, func(f appmap.Form) bool { return f.Kind == appmap.Create })
			records = append(records, workspace.RecordKind{Name: subject(page), Page: appmap.Local(page.URL, page.URL), Columns: page.List.Columns, Creates: creates})
		}
	}
	for _, overlays := range []bool{false, true} {
		for _, page := range a.pages {
			if page.Overlay == overlays {
				a.addOpening(page)
			}
		}
	}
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
	return len(page.List.Columns) > 0 || appmap.Lasting(page.URL) && (page.List.Filters > 0 || page.List.Records > 2)
}

type analyzer struct {
	pages appmap.Pages
	flows []workspace.Flow
	// forms holds the keys of the forms that have a flow.
	forms appmap.Keys
}

func (a *analyzer) add(kind workspace.FlowKind, page *appmap.Page, subject, name, description string) *workspace.Flow {
	name = a.distinctName(name, page)
	a.flows = append(a.flows, workspace.Flow{
		ID: "flow-" + workspace.Slug(name), Name: name, EntryPoint: page.URL, Description: description, Kind: kind, Subject: subject, Route: page.Route, Page: page.ID,
	})
	return &a.flows[len(a.flows)-1]
}

// isNew reports whether a form has no flow yet. One without a key is from a crawl that gave none.
func (a *analyzer) isNew(form appmap.Form) bool { return form.Key == "" || a.forms.Add(form.Key) }

func (a *analyzer) addWrites(page *appmap.Page) {
	for _, form := range page.Forms {
		if form.Kind != appmap.Create || !a.isNew(form) {
			continue
		}
		noun := a.nounFor(page, nounOf(page.Label, page.Name, form))
		flow := a.add(workspace.Lifecycle, page, noun, "Create "+withArticle(noun), purposes[createKind])
		flow.Key, flow.Nameless = form.Key, form.Nameless && (!appmap.Lasting(page.URL) || page.Depth > 1 || page.Overlay)
		for nameless, i := flow.Nameless, 0; i < len(form.Others); i++ {
			flow := a.add(workspace.Lifecycle, page, noun, titleOf(form.Others[i], noun), purposes[createKind])
			flow.Key, flow.Nameless, flow.Button = form.Key, nameless, form.Others[i]
		}
		if form.Previews {
			a.add(workspace.Preview, page, noun, "Preview "+withArticle(noun), purposes[previewKind]).Key = form.Key
		}
		if slices.ContainsFunc(form.Fields, func(f appmap.Field) bool { return f.Required }) {
			a.add(workspace.Validation, page, noun, "Refuse "+withArticle(noun)+" with missing fields", "The form says what is missing, and saves nothing.").Key = form.Key
		}
	}
	for _, action := range page.Actions {
		at := slices.IndexFunc(page.Creators, func(c appmap.Creator) bool { return c.Key == action.Key })
		// The crawl has not seen the form of a control that it did not get to, or that writes at once.
		unseen := action.Result == "" || action.Result == appmap.Asks || strings.HasPrefix(action.Result, appmap.Blocked)
		switch {
		case at >= 0 && unseen:
			noun := a.nounFor(page, page.Creators[at].Noun)
			flow := a.add(workspace.Lifecycle, page, noun, "Create "+withArticle(noun), purposes[createKind])
			flow.Key, flow.Control, flow.Opener = action.Key, action.Name, page.Creators[at].Step
		case action.Kind == appmap.Collect:
			_, holder, _ := strings.Cut(strings.ToLower(action.Name), " to ")
			flow := a.add(workspace.Collect, page, holder, "Add an item to the "+appmap.Noun(holder), "What is added is there after a reload.")
			flow.Key, flow.Control = action.Key, action.Name
		}
	}
}

// nounFor replaces a noun that says nothing by what the nearest list holds.
func (a *analyzer) nounFor(page *appmap.Page, noun string) string {
	for from := page; slices.Contains([]string{"", "record", "item", "row"}, noun) && from != nil; from = a.pages.ByID(from.From) {
		if !from.Overlay && !appmap.SaysCreate(from.Label) {
			return singular(map[bool]string{true: subject(from), false: "record"}[from.List != nil || appmap.Lasting(from.URL)])
		}
	}
	return singular(cmp.Or(noun, "record"))
}

const filtersPurpose = "It changes which records are listed, or their order."

func (a *analyzer) addReads(page *appmap.Page) {
	listed := a.pages.Beneath(page)
	things, list := subject(listed), listName(listed)
	for _, form := range page.Forms {
		if form.Kind == appmap.Search && !page.Sensitive && (form.LeadsTo != "" || page.List != nil && len(page.List.Labels) > 0 || page.Depth <= 1 || appmap.Searching.In(page.Name)) && a.isNew(form) {
			name := "Search the " + list
			if form.LeadsTo != "" && page.Depth == 0 || page.List == nil {
				name = "Search the site"
			}
			a.add(workspace.Search, page, things, name, purposes[searchKind]).Key = form.Key
		}
	}
	for _, tried := range page.Filters {
		flow := a.add(workspace.Filter, page, things, choiceTitle(tried.Label, page.Label, list), filtersPurpose)
		flow.Key, flow.Control, flow.Opener = tried.Key, tried.Label, tried.Step
	}
	for _, action := range page.Actions {
		var flow *workspace.Flow
		switch several := page.List != nil && page.List.Records > 1; {
		case action.Result != "" || page.Sensitive:
			continue
		case action.Kind == appmap.Filter:
			flow = a.add(workspace.Filter, page, things, filterTitle(action, list), filtersPurpose)
		case action.Kind == appmap.Sort && several:
			flow = a.add(workspace.Sort, page, things, "Sort the "+list, "A column's header changes the order of the rows.")
		case action.Kind == appmap.Download && !appmap.Technical.In(action.Name):
			flow = a.add(workspace.Download, page, things, downloadTitle(action.Name), purposes[downloadKind])
		default:
			continue
		}
		flow.Key, flow.Control = action.Key, action.Name
	}
}

func (a *analyzer) addOpening(page *appmap.Page) {
	from, name, of := a.pages.ByID(page.From), pageName(page), ""
	if place := a.placeName(from); place != "" && anyRecords.MatchString(name) {
		of = " of " + place
	}
	title := "Open the " + name + " page" + of
	if name == "" && from != nil && from.List != nil {
		title = "Open " + withArticle(singular(subject(from)))
	}
	var flow *workspace.Flow
	switch {
	case from == nil:
		flow = a.add(workspace.Navigation, page, "navigation", "Open the start page", "The app's first page loads.")
	case name == "" && from.List == nil || page.Overlay && (page.Landmark == "" || page.Sensitive || name == ""):
		return
	case page.Via == "":
		flow = a.add(workspace.Navigation, page, "navigation", title, "The page loads.")
	case page.Overlay:
		flow = a.add(workspace.Disclosure, from, "navigation", "Show "+name+of, "It opens from "+from.Name+".")
	default:
		flow = a.add(workspace.Navigation, from, "navigation", title, "It can be reached from "+from.Name+".")
	}
	flow.Opener, flow.Landmark, flow.Key = page.Via, page.Landmark, page.Key
}

func (a *analyzer) described() []workspace.Flow {
	outline := map[workspace.FlowKind][]string{
		workspace.Lifecycle:  {"Fill in the form and save it", "Find the record after a reload", "Go on to what can be done with it"},
		workspace.Collect:    {"Add an item", "Find it after a reload", "Go on to what can be done with it"},
		workspace.Preview:    {"Type a text", "See it in the preview"},
		workspace.Download:   {"Download the file"},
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
