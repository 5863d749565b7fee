package runner

import (
	"net/http"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
)

const (
	maxAppeared        = 6
	maxRequestsPerStep = 30
	// Earlier pages are kept only up to this many elements in all.
	maxRememberedNodes = 60_000
)

// action is an action whose effects are coming in. They end where the next action begins.
type action struct {
	// index is its event's place in the record.
	index  int
	entry  *lock.Step
	healed bool
	node   *dom.Node
	before *dom.Snapshot
	url    string
	// tabs and downloads are the counts before it, and stirred says that it opened a dialog or made a request.
	tabs, downloads int
	stirred         bool
	// requests holds those that its event does not have yet, and patterns the patterns of all.
	requests []result.Request
	patterns []string
}

// openAction is called when the page is at rest and an action is about to be tried.
func (c *current) openAction(page *dom.Snapshot) {
	l := c.Live
	if l.action == nil || l.action.entry != c.entry {
		l.closeAction()
		l.earlier = append(l.earlier, nil)
		l.download.spent, l.download.named = l.download.checked, ""
	}
	l.action = &action{
		index: len(l.record.Steps), entry: c.entry, healed: c.choice.Was != nil, before: page, url: l.tab.URL(),
		tabs: len(l.context.Tabs()), downloads: len(l.context.Downloads()),
	}
	l.earlier[len(l.earlier)-1], l.switched = page, page == nil && l.started || page != nil && page.Partial
	l.forgotten = l.forgotten || page != nil && page.Partial
	l.forgetOldPages()
	l.context.HoldDialogs(c.expectsDialog())
}

func (l *Live) forgetOldPages() {
	total := 0
	for i, page := range slices.Backward(l.earlier[:len(l.earlier)-1]) {
		if page != nil {
			if total += len(page.Nodes); total > maxRememberedNodes {
				l.earlier, l.forgotten = slices.Clone(l.earlier[i+1:]), true
				return
			}
		}
	}
}

func (c *current) touch(node *dom.Node) {
	c.touched[node.Ref], c.touchedLabels[fieldLabel(node)] = true, true
	if c.action != nil && c.action.node == nil {
		c.action.node = node
	}
}

func (l *Live) closeAction() {
	l.readJournal()
	l.noteEffects()
	l.action = nil
}

// noteEffects brings the last action's event up to date.
func (l *Live) noteEffects() {
	a := l.action
	if a == nil || a.index >= len(l.record.Steps) {
		return
	}
	event := &l.record.Steps[a.index]
	event.Effects = l.effects()
	event.Requests, a.requests = append(event.Requests, a.requests[:min(len(a.requests), maxRequestsPerStep-min(len(event.Requests), maxRequestsPerStep))]...), nil
	kept := cloneEffects(event.Effects)
	kept.Appeared = slices.DeleteFunc(kept.Appeared, lock.Volatile)
	if a.healed {
		kept = cloneEffects(event.Usual)
	}
	if kept != nil && (len(kept.Requests) > 0 || kept.Page != "" || len(kept.Appeared) > 0 || kept.None) {
		a.entry.Effects = kept
	}
}

func (l *Live) effects() *result.Effects {
	a, effects := l.action, &result.Effects{}
	effects.Requests = slices.Compact(slices.Sorted(slices.Values(a.patterns)))
	if page := lock.AddressPattern(l.generalize(l.tab.URL())); page != lock.AddressPattern(l.generalize(a.url)) {
		effects.Page = page
	}
	if a.before != nil && l.seen != nil && effects.Page == "" {
		lines := appeared(a.before, l.seen)
		for _, line := range lines[:min(len(lines), maxAppeared)] {
			effects.Appeared = append(effects.Appeared, clip(l.generalize(line), maxTextRunes/2))
		}
	}
	_, dialog := l.context.Dialog()
	effects.None = a.before != nil && l.seen != nil && !a.stirred && !dialog && l.tab.URL() == a.url &&
		len(l.context.Tabs()) == a.tabs && len(l.context.Downloads()) == a.downloads && sameToAPerson(a.before, l.seen)
	return effects
}

// appeared returns the lines of a page that an earlier one did not have.
func appeared(before, after *dom.Snapshot) []string {
	if before == after || before == nil || before.Partial || after.Partial {
		return nil
	}
	old := map[string]bool{}
	for _, line := range before.Text().Lines() {
		old[line] = true
	}
	return slices.DeleteFunc(slices.Clone(after.Text().Lines()), func(line string) bool { return old[line] })
}

// sameToAPerson overlooks scrolling, and the focus that a button gets from being clicked.
func sameToAPerson(a, b *dom.Snapshot) bool {
	if a.Partial || b.Partial {
		return false
	}
	return a == b || slices.EqualFunc(a.Nodes, b.Nodes, func(x, y *dom.Node) bool {
		return x.Ref == y.Ref && x.Visible == y.Visible && x.Value == y.Value && x.Checked == y.Checked && x.Selected == y.Selected &&
			x.Expanded == y.Expanded && x.Disabled == y.Disabled && x.Attr("class") == y.Attr("class") && x.OwnText() == y.OwnText() &&
			(x.Focused || !y.Focused || !y.FormControl())
	})
}

func cloneEffects(e *result.Effects) *result.Effects {
	if e == nil {
		return nil
	}
	return &result.Effects{Requests: slices.Clone(e.Requests), Page: e.Page, Appeared: slices.Clone(e.Appeared), None: e.None}
}

// noteExchange books a request to the last action. Assets are kept only when something is wrong with them.
func (l *Live) noteExchange(x browser.Exchange) {
	a := l.action
	if a == nil || x.Background {
		return
	}
	meaningful := x.Kind == "Document" || x.Kind == "XHR" || x.Kind == "Fetch"
	if a.stirred = true; meaningful && len(a.patterns) < maxRequestsPerStep {
		a.patterns = append(a.patterns, lock.RequestPattern(x.Method, l.generalize(x.URL)))
	}
	if meaningful || x.Failure != "" || x.Status >= http.StatusBadRequest {
		a.requests = append(a.requests, l.request(x))
	}
}

func (l *Live) request(x browser.Exchange) result.Request {
	request := result.Request{Method: x.Method, URL: clip(l.Mask(x.URL), maxTextRunes), Resource: x.Kind, Status: x.Status, Failure: x.Failure, Mocked: x.Routed}
	if !x.Ended.IsZero() {
		request.DurationMs = x.Ended.Sub(x.Began).Milliseconds()
	}
	return request
}
