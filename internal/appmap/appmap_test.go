package appmap

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestAddressesThatDifferOnlyInTheirDataHaveOnePattern(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"/topic/12-blue-mugs", "/topic/7-tea", true},
		{"/shop/blue-mug_1/reviews", "/shop/kettle_22/reviews", true},
		{"/wiki/Page-bcdfghj/edit", "/wiki/Page-zxwvtsr/edit", true},
		{"/?controller=Task&action=show&task_id=1", "/?controller=Task&action=show&task_id=2", true},
		{"/?controller=Task&action=show&task_id=1", "/?controller=Task&action=edit&task_id=1", false},
		{"/books", "/authors", false},
	} {
		if a, b := Pattern(c.a), Pattern(c.b); (a == b) != c.same {
			t.Errorf("%s and %s", a, b)
		}
	}
}

func TestWhichActionsAreOfOneKind(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"create, title @ /ana/boats/issues/new", "create, title @ /ana/*/issues/new", true},
		{"create, title @ /ana/boats/issues/new", "create, title @ /ana/cars/issues/new", true},
		{"save, name @ /admin/library/topic/add/", "save, name @ /admin/library/author/add/", false},
		{"save, name @ /tags/new", "save, title @ /tags/new", false},
	} {
		if Alike(c.a, c.b) != c.alike {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.alike)
		}
	}
}

func TestOnlyARecordsOwnAddressesLieUnderIt(t *testing.T) {
	for _, c := range []struct {
		address, page string
		under         bool
	}{
		{"/projects/7/settings", "/projects/7", true},
		{"/projects/71/settings", "/projects/7", false},
		{"/?action=edit&task_id=5", "/?action=show&task_id=5", true},
		{"/?action=edit&task_id=6", "/?action=show&task_id=5", false},
		{"/?action=settings", "/?action=thanks", false},
		{"/#/notes/3/edit", "/#/notes/4", false},
	} {
		if Under(c.address, c.page) != c.under {
			t.Errorf("%s under %s: want %v", c.address, c.page, c.under)
		}
	}
}

func TestLinksThatGiveOrders(t *testing.T) {
	for address, want := range map[string]bool{
		"/tickets/4/?take": true, "/tickets/4/close": true, "/?lang=de": true, "/lang/de": true, "/posts/4/publish": true, "/posts/publish": false,
		"/tickets/4/?print=1": false, "/tickets?status=close": false, "/languages": false,
	} {
		if parsed, _ := url.Parse(address); Commands(parsed) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}

func TestAWriteToARecordThatTheCrawlSawIsRecognised(t *testing.T) {
	older := Pages{{IDs: slices.Concat(IDs("/tasks/3"), IDs("/?controller=Task&task_id=4"))}}
	for request, want := range map[string]bool{
		"DELETE /api/tasks/3": true, "POST /tasks/3/close": true, "GET /?action=close&task_id=4": true, "POST /tasks/edit/3": true,
		"POST /tasks/3/publish now=1": true, "POST /tasks/3/publish text=Reply+bcdfghj": false,
		"DELETE /api/tasks/31": false, "POST /tasks/3/comments": false, "POST /tasks/3/comments/9/delete": false, "GET /?action=close&task_id=5": false,
	} {
		parts := append(strings.Fields(request), "")
		if parsed, _ := url.Parse(parts[1]); older.WouldChange(parts[0], parsed, parts[2]) != want {
			t.Errorf("%s: want %v", request, want)
		}
	}
}

func TestOnlySmallIDsLastWithSampleData(t *testing.T) {
	for address, want := range map[string]bool{"/boards/2": true, "/?project_id=12": true, "/boards/1767225600": false, "/?token=12": false} {
		if Numbered(address) != want {
			t.Errorf("%s: want %v", address, want)
		}
	}
}
