package generate

import (
	"cmp"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/workspace"
)

// Ledger knows each kind of control and form that was seen, and which tests use it.
type Ledger struct {
	keys    appmap.Keys
	order   []string
	entries map[string]*workspace.Untested
	// uses holds the keys of the actions that each test takes, by its id.
	uses map[string][]string
	// Crowding holds the ids of the tests that leave a record on the page to which signing in leads.
	Crowding []string
}

func newLedger(pages []*appmap.Page) *Ledger {
	l := &Ledger{entries: map[string]*workspace.Untested{}, uses: map[string][]string{}}
	for _, page := range pages {
		for _, action := range page.Actions {
			l.note(action, appmap.Local(page.URL, page.URL), reasonOf(action))
		}
	}
	return l
}

// reasonOf tells what the crawl's result means for an action that gets no test.
func reasonOf(action appmap.Action) string {
	switch result := action.Result; {
	case result == "":
		return "the crawl did not get to it"
	case result == appmap.Reached:
		return "nothing lasting tells what it opens from the page before"
	case result == appmap.NothingNew:
		return "it shows nothing of a new kind"
	case result == appmap.Asks || strings.HasPrefix(result, appmap.Blocked):
		return "it would change what was there before"
	default:
		return result
	}
}

// note says why an action has no test, unless it gets one.
func (l *Ledger) note(action appmap.Action, page, reason string) {
	if action.Key == "" {
		return
	}
	if l.keys.Add(action.Key) {
		l.order = append(l.order, action.Key)
		l.entries[action.Key] = &workspace.Untested{Kind: string(action.Kind), Name: cmp.Or(action.Name, "(no name)"), Page: page}
	}
	l.entries[l.keys.Find(action.Key)].Reason = reason
}

// Untested returns how many kinds of control were seen, and those that none of the kept tests uses. dropped gives the
// reason for each test that was not kept after all, by its id.
func (l *Ledger) Untested(dropped map[string]string) (seen int, untested []workspace.Untested) {
	var used appmap.Keys
	for id, keys := range l.uses {
		for _, key := range keys {
			if member := l.keys.Find(key); dropped[id] == "" {
				used.Add(key)
			} else if member != "" {
				l.entries[member].Reason = dropped[id]
			}
		}
	}
	for _, key := range l.order {
		if !used.Has(key) {
			untested = append(untested, *l.entries[key])
		}
	}
	return len(l.order), untested
}
