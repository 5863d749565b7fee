package generate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

const (
	// mostProbes bounds the controls that are tried around a new record, and deepestProbe how far from its homes.
	mostProbes    = 22
	deepestProbe  = 3
	longestSurvey = 30 * time.Second
)

// surveyor walks the states around a new record without changing it, and notes each action of the record's as a task.
type surveyor struct {
	*draft
	record *record
	// states and tried hold what has been seen and planned, so that each is dealt with once.
	states, tried map[string]bool
	// addresses holds those of the pages that links have led to, by their routes.
	addresses map[string]string
	// menus says what the items of each submenu do, by its route.
	menus    map[string]string
	probes   []probe
	removals []*task
	// here is the route to the state that the page is in, or nil.
	here []string
}

// probe is a control that may show more of a record.
type probe struct {
	from         spot
	page         *dom.Snapshot
	action       appmap.Action
	step, leadTo string
	worth, depth int
	// sitewide says that it is a menu of every page, in which only a link can show that it is the record's.
	sitewide bool
}

// survey returns the ways in which a record may be deleted.
func (d *draft) survey(ctx context.Context, r *record) []*task {
	s := &surveyor{draft: d, record: r, states: map[string]bool{}, tried: map[string]bool{}, addresses: map[string]string{}, menus: map[string]string{}}
	d.AllowWrites(false)
	began := time.Now()
	d.aside(func() {
		for i, home := range r.homes {
			if i == 0 || d.load(ctx, home) == nil {
				s.read(probe{from: pageAt(home)}, pageAt(home), nil)
				s.noteOpening(home)
				s.here = home
			}
		}
		for n := 0; n < mostProbes-4*r.parent.depth() && len(s.probes) > 0 && ctx.Err() == nil && time.Since(began) < longestSurvey; n++ {
			best := slices.MaxFunc(s.probes, func(a, b probe) int { return a.worth - b.worth })
			s.probes = slices.DeleteFunc(s.probes, func(p probe) bool { return p.step == best.step && slices.Equal(p.from.route, best.from.route) })
			// The items of one menu are much alike.
			for i, p := range s.probes {
				if slices.Equal(p.from.route, best.from.route) && p.from.base < len(p.from.route) {
					s.probes[i].worth -= 6
				}
			}
			s.try(ctx, best)
		}
	})
	// The record's own Delete says so, or says nothing more.
	slices.SortStableFunc(s.removals, func(a, b *task) int { return b.priority - a.priority })
	return s.removals
}

// try uses a control with writes blocked. One that would write becomes a task, and one that shows more is read on.
func (s *surveyor) try(ctx context.Context, p probe) {
	var err error
	if p.leadTo != "" {
		if err = s.load(ctx, []string{s.GoTo(p.leadTo)}); err == nil && appmap.IsFragment(s.Page, p.page) {
			p.leadTo, s.here = "", nil
		}
	}
	if p.leadTo == "" && !slices.Equal(s.here, p.from.route) {
		err = s.returnTo(ctx, p.from)
	}
	if s.here = nil; err == nil && p.leadTo == "" {
		s.Blocked(ctx)
		err = s.attemptProbe(ctx, p)
	}
	if p.leadTo == "" && (len(s.Blocked(ctx)) > 0 || s.Asks()) {
		if !p.sitewide {
			s.addCommand(p.from, p.action, p.step)
		}
		return
	} else if err != nil || !s.Allows(s.Page.URL) {
		return
	}
	at, fresh := pageAt(append(slices.Clone(p.from.route), p.step)), func(*dom.Node) bool { return false }
	switch {
	case p.leadTo != "" && !s.own.Shows(s.Page) && !appmap.Under(s.Page.URL, s.own.Page) && !appmap.SaysCreate(p.action.Name) && !appmap.Editing.In(p.action.Name):
		return
	case p.leadTo == "" && appmap.SamePath(s.previous.URL, s.Page.URL) || s.Page.Modal() != nil && p.leadTo == "":
		at.base, fresh = p.from.base, appmap.Fresh(s.previous)
		if !slices.ContainsFunc(appmap.Actions(s.Page), func(a appmap.LiveAction) bool { return fresh(a.Node) }) {
			s.here = map[bool][]string{true: p.from.route}[s.previous.URL == s.Page.URL && len(s.Page.LinesNotIn(s.previous))+len(s.previous.LinesNotIn(s.Page)) == 0]
			return
		}
	case appmap.Editing.In(p.action.Name) && !appmap.Lasting(s.Page.URL) && !s.app.hasPage(s.Page.URL):
		fresh = func(n *dom.Node) bool { return !appmap.Aside(n) && appmap.FormOf(n) != nil }
	}
	if s.here = at.route; p.leadTo != "" {
		s.addresses[strings.Join(at.route, "\n")] = p.leadTo
	} else if appmap.Steady(p.action.Name) && !appmap.More.In(p.action.Name) {
		s.menus[strings.Join(at.route, "\n")] = "Change " + p.action.Name
	}
	if state := appmap.PathPattern(s.Page.URL) + appmap.Signature(s.Page); !s.states[state] || at.base < len(at.route) {
		s.states[state] = true
		s.read(p, at, fresh)
		if at.base == len(at.route) && s.own.Fills(s.Page) {
			s.record.sections = append(s.record.sections, section{p.action.Name, at.route})
			s.addView(p.action, at.route)
		}
	}
}

// returnTo goes back to a state, by the address of its page where that is the shorter way.
func (s *surveyor) returnTo(ctx context.Context, at spot) error {
	if address := s.addresses[strings.Join(at.route[:at.base], "\n")]; address != "" && at.base > 1 {
		return s.load(ctx, slices.Concat([]string{s.GoTo(address)}, at.route[at.base:]))
	}
	return s.load(ctx, at.route)
}

// attemptProbe does not wait long for a gesture, which mostly does nothing.
func (s *surveyor) attemptProbe(ctx context.Context, p probe) error {
	if p.page == nil {
		defer s.LimitWaits(briefWait)()
	}
	return s.attempt(ctx, p.step)
}

// read notes the actions of a state. fresh tells what the step that led here has brought up.
func (s *surveyor) read(by probe, at spot, fresh func(*dom.Node) bool) {
	opened := at.base < len(at.route)
	for _, a := range appmap.Actions(s.Page) {
		held := s.own.Holds(a.Node, fresh)
		if by.sitewide {
			held = s.own.IsAddressedBy(a.Address)
		}
		switch {
		case opened && !fresh(a.Node) && (a.Kind != appmap.Send || !slices.ContainsFunc(a.Form.Fields, fresh)), appmap.Leaving.In(a.Name, a.Address):
		case by.sitewide && !held:
		case a.Kind == appmap.Send:
			s.readForm(by, at, a, held)
		case s.record.borrowed && held:
			s.readBorrowed(at, a)
		case held && (a.Address == "" || s.Allows(a.Address)):
			s.readControl(by, at, a)
		case a.Creates && !appmap.Aside(a.Node) && (s.own.Fills(s.Page) || !s.app.seen.Has(a.Key)) && !s.record.borrowed:
			s.addProbe(by, at, a, "Click", match.Click)
		case a.Kind == appmap.Button && appmap.More.In(a.Name) && by.step == "" && s.own.Fills(s.Page) && appmap.Aside(a.Node):
			if p := s.addProbe(by, at, a, "Click", match.Click); p != nil {
				p.sitewide = true
			}
		}
	}
	if labels := s.own.Labels(s.Page); len(labels) > 0 && !opened && !s.record.borrowed {
		if s.addDrag(at, labels[0]); by.step == "" {
			s.addGestures(at, labels[0])
		}
	}
}

// addGestures plans what a page gives no sign of: buttons that show under the pointer, and editing in place.
func (s *surveyor) addGestures(at spot, label *dom.Node) {
	mark := s.quote(s.own.Mark)
	// A row's box may go by the same name.
	if found := s.element(mark, match.Click); found == nil || found.FormControl() {
		mark = "the " + mark + " text"
	}
	if s.element(mark, match.Click) == nil {
		return
	}
	add := func(name, step string, worth int) {
		s.probes = append(s.probes, probe{from: at, action: appmap.Action{Name: name}, step: step + " " + mark, worth: worth})
	}
	if !s.own.Fills(s.Page) {
		add("", "Hover over", 100) // What shows under the pointer must not be put down to the first click.
	}
	if link := label.Closest((*dom.Node).Interactive); link == nil || !link.Widget() {
		add("Edit", "Click", 50)
		add("Edit", "Double-click", 25)
	}
}

// addProbe returns nil if the control needs no trying.
func (s *surveyor) addProbe(by probe, at spot, a appmap.LiveAction, verb string, purpose match.Purpose) *probe {
	id := a.Key + a.Name
	if a.Address != "" {
		id = appmap.Pattern(a.Address)
	} else if a.Kind != appmap.Link {
		id += appmap.PathPattern(s.Page.URL)
	}
	if s.tried[id] || by.depth >= deepestProbe || a.Address == s.Page.URL || a.Address != "" && a.Address == s.own.Page || appmap.Technical.In(a.Name) && !appmap.Under(a.Address, s.own.Page) || a.Node.Attr("target") == "_blank" || s.app.hasPage(a.Address) {
		return nil
	}
	wording, err := s.wording(a.Node, purpose)
	if err != nil {
		return nil
	}
	s.tried[id] = true
	p := probe{from: at, page: s.Page, action: a.Action, step: verb + " " + wording, leadTo: a.Address, depth: by.depth + 1, worth: 30 - 6*by.depth}
	for _, bonus := range []struct {
		applies bool
		points  int
	}{
		{strings.Contains(a.Name, s.own.Mark) || appmap.Editing.In(a.Name), 50},
		{appmap.More.In(a.Name) || a.Node.Expanded == dom.False || a.Node.HasAttr("aria-haspopup") || appmap.Private.In(a.Name), 25},
		{a.Creates || a.Node.Role == "tab", 25},
		{a.Address != "" && !a.Creates && s.app.opened.Has(a.Key), -15},
		{a.Form != nil && !appmap.More.In(a.Name) && !appmap.Editing.In(a.Name), -20},
		{a.Kind == appmap.Choice, 15},
	} {
		if bonus.applies {
			p.worth += bonus.points
		}
	}
	s.probes = append(s.probes, p)
	return &s.probes[len(s.probes)-1]
}
