package generate

import (
	"slices"
	"testing"

	"github.com/plainstep/plainstep/internal/appmap"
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
		page.Creators = []appmap.Creator{{Step: "Click Create", Key: list[0] + "/new"}}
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
		"Create, edit and delete a plant", "Create, edit and delete a branch", "Search the plant list", "Search the branches", "Open the start page",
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
			Forms: []appmap.Form{{Kind: appmap.Search, LeadsTo: "/search"}},
		})
	}
	pages[2].Forms = append(pages[2].Forms, appmap.Form{Kind: appmap.Search, LeadsTo: "/Branches/search"})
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
