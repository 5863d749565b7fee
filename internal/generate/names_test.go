package generate

import (
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/workspace"
)

func TestEachFlowHasANameThatTellsItApart(t *testing.T) {
	pages := []*appmap.Page{{ID: "/", Name: "Home", URL: "http://app.test/"}}
	add := func(from, path, name string) *appmap.Page {
		pages = append(pages, &appmap.Page{ID: path, From: from, Via: "Click " + name, Name: name, Label: name, URL: "http://app.test" + path})
		return pages[len(pages)-1]
	}
	for _, list := range [][2]string{{"/plant", "Plant"}, {"/branches", "Branches"}} {
		page := add("/", list[0], list[1])
		page.List, page.Forms = &appmap.List{Columns: []string{"Name"}, Records: 3}, []appmap.Form{{Kind: appmap.Search}}
		add(list[0], list[0]+"/new", "Create").Forms = []appmap.Form{{Kind: appmap.Create}}
		add(list[0], list[0]+"/report", "Report")
	}
	add("/", "/signin", "Sign in").Name = "Welcome back"
	_, flows := Analyze(&workspace.Crawl{Pages: pages})
	var got []string
	for _, flow := range flows {
		got = append(got, flow.Name)
	}
	want := []string{
		"Create a plant", "Create a branch", "Search the plant list", "Search the branches", "Open the start page",
		"Open the Plant page", "Open the Create page of Plant", "Open the Report page",
		"Open the Branches page", "Open the Create page of Branches", "Open the Report page from Branches", "Open the Sign in page",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAModelCannotGiveATestASpecialHeading(t *testing.T) {
	for name, want := range map[string]bool{"Buy a mug": true, "Before each": false, "Steps: Sign in": false} {
		if namesATest(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestTheSearchBoxOfEveryPageIsNotEachListsOwn(t *testing.T) {
	var pages []*appmap.Page
	for _, name := range []string{"News", "Plants", "Branches", "Orders"} {
		pages = append(pages, &appmap.Page{
			ID: name, Name: name, Label: name, URL: "http://app.test/" + name, List: &appmap.List{Columns: []string{"Name"}, Records: 3},
			Forms: []appmap.Form{{Kind: appmap.Search, LeadsTo: "/search", Key: "search @ /search"}},
		})
	}
	pages[2].Forms = append(pages[2].Forms, appmap.Form{Kind: appmap.Search, LeadsTo: "/Branches/search", Key: "search @ /Branches/search"})
	_, flows := Analyze(&workspace.Crawl{Pages: pages})
	var searched []string
	for _, flow := range flows {
		if flow.Kind == workspace.Search {
			searched = append(searched, flow.EntryPoint)
		}
	}
	if !slices.Equal(searched, []string{pages[0].URL, pages[2].URL}) {
		t.Errorf("searches of %q", searched)
	}
}

func TestACommandIsNamedAsAPersonWould(t *testing.T) {
	for label, want := range map[string]string{"Star": "Star an issue", "Close Issue": "Close an issue", "Mark as done": "Mark an issue as done", "Lock conversation": "Lock the conversation of an issue"} {
		if got := titleOf(label, "issue"); got != want {
			t.Errorf("%s: got %q", label, got)
		}
	}
}

func TestAComplaintLeadsToAValueThatFitsIt(t *testing.T) {
	for complaint, fits := range map[string]func(value string) bool{
		"Use at least 30 characters":      func(value string) bool { return len(value)-2 >= 30 },
		"No more than 8 characters":       func(value string) bool { return len(value)-2 <= 8 },
		"Enter a valid URL":               func(value string) bool { return strings.HasPrefix(value, "https://") },
		"Must be greater or equal to 100": func(value string) bool { return value == "100" },
	} {
		if values := guesses(&dom.Node{Tag: "textarea", Editable: true}, complaint); !fits(values[0]) {
			t.Errorf("%s: got %q", complaint, values)
		}
	}
}
