package generate

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
	"github.com/plainstep/plainstep/internal/workspace"
)

const (
	// mostProbes bounds the controls that are tried around a new record, and deepestProbe how far from its homes.
	mostProbes    = 22
	deepestProbe  = 3
	longestSurvey = 25 * time.Second
)

// surveyor walks the states around a new record without changing it, and notes each action of the record's as a task.
type surveyor struct {
	*draft
	record *record
	// states and tried hold what has been seen and planned, so that each is dealt with once.
	states, tried map[string]bool
	probes        []probe
	removals      []*task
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
}

// survey returns the ways in which a record may be deleted.
func (d *draft) survey(ctx context.Context, r *record) []*task {
	s := &surveyor{draft: d, record: r, states: map[string]bool{}, tried: map[string]bool{}}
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
		err = s.load(ctx, p.from.route)
	}
	if s.here = nil; err == nil && p.leadTo == "" {
		s.Blocked(ctx)
		err = s.attempt(ctx, p.step)
	}
	if p.leadTo == "" && (len(s.Blocked(ctx)) > 0 || s.Asks()) {
		s.addCommand(p.from, p.action, p.step)
		return
	} else if err != nil || !s.app.allows(s.Page.URL) {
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
	s.here = at.route
	if state := appmap.PathPattern(s.Page.URL) + appmap.Signature(s.Page); !s.states[state] || at.base < len(at.route) {
		s.states[state] = true
		s.read(p, at, fresh)
		if at.base == len(at.route) && s.own.Fills(s.Page) {
			s.addView(p.action, at.route)
		}
	}
}

// read notes the actions of a state. fresh tells what the step that led here has brought up.
func (s *surveyor) read(by probe, at spot, fresh func(*dom.Node) bool) {
	opened := at.base < len(at.route)
	for _, a := range appmap.Actions(s.Page) {
		held := s.own.Holds(a.Node, fresh)
		switch {
		case opened && !fresh(a.Node) && (a.Kind != appmap.Send || !slices.ContainsFunc(a.Form.Fields, fresh)), appmap.Leaving.In(a.Name, a.Address):
		case a.Kind == appmap.Send:
			s.readForm(by, at, a, held)
		case s.record.borrowed && held:
			s.readBorrowed(at, a)
		case held && (a.Address == "" || s.app.allows(a.Address)):
			s.readControl(by, at, a)
		case a.Creates && !appmap.Aside(a.Node) && (s.own.Fills(s.Page) || !s.app.seen.Has(a.Key)) && !s.record.borrowed:
			s.addProbe(by, at, a, "Click", match.Click)
		}
	}
	if labels := s.own.Labels(s.Page); len(labels) > 0 && !opened && by.step == "" && !s.record.borrowed {
		s.addGestures(at, labels[0])
	}
}

// addGestures plans what a page gives no sign of: buttons that show under the pointer, and editing in place.
func (s *surveyor) addGestures(at spot, label *dom.Node) {
	mark := s.quote(s.own.Mark)
	if s.element(mark, match.Click) == nil {
		return
	}
	add := func(name, step string, worth int) {
		s.probes = append(s.probes, probe{from: at, action: appmap.Action{Name: name}, step: step + " " + mark, worth: worth, depth: 1})
	}
	if !s.own.Fills(s.Page) {
		add("", "Hover over", 55)
	}
	if link := label.Closest((*dom.Node).Interactive); link == nil || !link.Widget() {
		add("Edit", "Click", 50)
		add("Edit", "Double-click", 25)
	}
}

func (s *surveyor) readControl(by probe, at spot, a appmap.LiveAction) {
	inOwnSettings := appmap.IsSensitive(s.Page)
	switch {
	case a.Kind == appmap.Command && appmap.Deleting.In(a.Name, a.Address) || a.Kind == appmap.Button && appmap.Deleting.In(a.Name):
		s.addRemoval(at, a)
	case inOwnSettings && a.Kind != appmap.Link, appmap.Declining.In(a.Name) && a.Kind != appmap.Command, a.Node.Expanded == dom.True, a.Node.Selected == dom.True:
	case strings.HasPrefix(strings.ToLower(a.Name), "cancel") && (a.Form != nil || appmap.Editing.In(a.Name)):
	case a.Form != nil && a.Kind == appmap.Command && (appmap.Saving.In(a.Name) || appmap.Declining.In(a.Name) && len(strings.Fields(a.Name)) == 1):
	case a.Kind == appmap.Command && appmap.Private.In(a.Name), a.Kind == appmap.Filter, a.Kind == appmap.Sort:
	case a.Kind == appmap.Command || a.Kind == appmap.Collect:
		if wording, err := s.wording(a.Node, match.Click); err == nil {
			s.addCommand(at, a.Action, "Click "+wording)
		}
	case a.Kind == appmap.Choice:
		// The box of a row mostly selects it, which may bring up buttons.
		if row := a.Node.Closest((*dom.Node).IsDataRow); row == nil || widget.RowBox(row) != a.Node {
			s.addChange(at, a.Action, a.Node, choicePriority)
		}
		if a.Node.Checked == dom.False && !s.own.Fills(s.Page) {
			s.addProbe(by, at, a, "Check", match.Toggle)
		}
	case a.Kind == appmap.Download:
		if wording, err := s.wording(a.Node, match.Click); err == nil && !appmap.Technical.In(a.Name) {
			s.add(&task{kind: downloadKind, name: titleOf(a.Name, s.record.noun), priority: downloadPriority, at: at, action: a.Action, step: "Click " + wording, draft: (*draft).download})
		}
	default:
		s.addProbe(by, at, a, "Click", match.Click)
	}
}

// readBorrowed keeps to what cannot outlast the line in a basket: removing it, and going on to order it.
func (s *surveyor) readBorrowed(at spot, a appmap.LiveAction) {
	wording, err := s.wording(a.Node, match.Click)
	switch {
	case err != nil:
	case appmap.Deleting.In(a.Name):
		s.addRemoval(at, a)
	case appmap.Onward.In(a.Name) && s.record.alone && !s.app.hasPage(a.Address):
		s.add(&task{kind: createKind, noun: "order", name: a.Name, priority: createPriority, at: at, action: a.Action, step: "Click " + wording, draft: (*draft).create})
	}
}

func (s *surveyor) readForm(by probe, at spot, a appmap.LiveAction, held bool) {
	form, named := *a.Form, s.own.Field(s.Page)
	renames := named != nil && slices.Contains(form.Fields, named) && form.Kind != appmap.Search && form.Kind != appmap.SignIn
	creates := form.Kind == appmap.Create || form.Kind != appmap.Search && form.Kind != appmap.Sensitive && appmap.SaysCreate(by.action.Name) && !appmap.Aside(form.Node)
	switch {
	case s.record.borrowed:
		if i := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return n.Editable && appmap.IsCount(n.Value) && s.own.Holds(n, nil) }); i >= 0 {
			s.addChange(at, a.Action, form.Fields[i], editPriority)
		}
	case form.Kind == appmap.Search:
		if form.SearchBox() != nil && by.step == "" && !s.own.Fills(s.Page) && s.record.parent == nil {
			s.add(&task{kind: searchKind, key: a.Key, name: "Search for " + withArticle(s.record.noun), priority: ownSearchPriority, at: at, action: a.Action, draft: (*draft).searchOwn})
		}
	case creates && !renames && (form.Primary() != nil || slices.ContainsFunc(form.Fields, func(n *dom.Node) bool { return appmap.TakesFile(n) || appmap.TakesText(n) })):
		if !appmap.Aside(form.Node) && s.record.depth() < deepestRecord && (held || by.step != "" || !s.app.seen.Has(a.Key)) {
			noun := nounOf(by.action.Name, appmap.Heading(s.Page), form.Summary())
			t := task{kind: createKind, key: a.Key, noun: noun, name: "Add " + withArticle(noun) + " to " + withArticle(s.record.noun), priority: childPriority, at: at, action: a.Action, draft: (*draft).create}
			if s.add(new(t)); form.Primary() != nil && slices.ContainsFunc(form.Fields, appmap.TakesFile) {
				t.key, t.noun, t.name, t.priority, t.attaches = "", "file", "Attach a file to "+withArticle(s.record.noun), choicePriority, true
				s.add(&t)
			}
			// A comment often comes with choices, such as a new status.
			for _, field := range form.Fields {
				if purpose := purposeOf(field); held && form.Summary().Nameless && (purpose == match.Choose || field.Role == "radio" && field.Checked == dom.False) {
					s.addChange(at, a.Action, field, choicePriority-10)
				}
			}
		}
	case form.Kind == appmap.Sensitive || form.Kind == appmap.SignIn:
		if renames && s.own.Fills(s.Page) && !form.Pays() && !slices.ContainsFunc(form.Fields, func(n *dom.Node) bool { return n.Secret }) {
			s.addChange(at, a.Action, named, editPriority)
		}
	// A form that has a name in it which no test gave is another record's.
	case renames || (held || by.leadTo != "" && appmap.Under(s.Page.URL, s.own.Page) && !appmap.Aside(form.Node)) && (form.Primary() == nil || form.Primary().Value == "" || strings.Contains(form.Primary().Value, s.Unique())):
		s.addChanges(at, a, named)
	}
}

// addChanges plans a test for each field of a form, the record's name first.
func (s *surveyor) addChanges(at spot, a appmap.LiveAction, named *dom.Node) {
	const mostFields = 6
	rank := func(n *dom.Node) int {
		return slices.Index([]bool{n == named, appmap.TakesFile(n), n.Tag != "input" && n.Editable, purposeOf(n) == match.Choose, n.Checked != dom.NotApplicable, true}, true)
	}
	fields := slices.Clone(a.Form.Fields)
	slices.SortStableFunc(fields, func(a, b *dom.Node) int { return rank(a) - rank(b) })
	for i, field := range fields[:min(len(fields), mostFields)] {
		if appmap.TakesFile(field) && i > 0 {
			s.addChange(at, a.Action, field, choicePriority)
		} else if i == 0 {
			s.addChange(at, a.Action, field, editPriority)
		} else if !appmap.Private.In(field.Name()) && !field.Secret {
			s.addChange(at, a.Action, field, fieldPriority-3*i)
		}
	}
}

func (s *surveyor) addChange(at spot, action appmap.Action, field *dom.Node, priority int) {
	wording, err := s.wording(field, purposeOf(field))
	if err != nil {
		return
	}
	name := changeTitle(field, s.record)
	if field == s.own.Field(s.Page) {
		name = "Edit " + withArticle(s.record.noun)
	}
	s.add(&task{kind: editKind, name: name, priority: priority, at: at, action: action, field: wording, purpose: purposeOf(field), draft: (*draft).change})
}

// everyday matches the commands that people use most.
var everyday = regexp.MustCompile(`(?i)^(un)?(close|archive|complete|done|finish|resolve|publish|approve|mark|star|pin|like|vote|follow|track|assign|hold|lock|stop|start|favou?rite)`)

func (s *surveyor) addCommand(at spot, action appmap.Action, step string) {
	if appmap.SaysCreate(action.Name) && s.record.depth() < deepestRecord {
		noun := cmp.Or(appmap.Noun(action.Name), "record")
		s.add(&task{kind: createKind, noun: noun, name: "Add " + withArticle(noun) + " to " + withArticle(s.record.noun), priority: childPriority, at: at, action: action, step: step, draft: (*draft).create})
	} else if wording, ticks := strings.CutPrefix(step, "Check "); ticks {
		s.add(&task{kind: editKind, name: "Tick " + withArticle(s.record.noun), priority: choicePriority, at: at, action: action, field: wording, purpose: match.Toggle, draft: (*draft).change})
	} else if action.Name != "" && !appmap.Passing.In(action.Name) {
		priority := commandPriority - 12
		if everyday.MatchString(action.Name) {
			priority = editPriority + 5
		}
		s.add(&task{kind: commandKind, name: titleOf(action.Name, s.record.noun), priority: priority, at: at, action: action, step: step, draft: (*draft).command})
	}
}

func (s *surveyor) addRemoval(at spot, a appmap.LiveAction) {
	wording, err := s.wording(a.Node, match.Click)
	if object := objectOf(a.Name); err != nil || appmap.Partial.In(a.Name) && !s.own.IsNamedBy(a.Name) && !appmap.Selection.In(a.Name) || object != "" && s.app.namesOtherKind(object, s.record) {
		return
	}
	t := &task{kind: deleteKind, name: "Delete " + withArticle(s.record.noun), priority: -len(at.route), at: at, action: a.Action, step: "Click " + wording}
	if s.record.borrowed {
		t.name = "Remove an item from the " + s.record.noun
	}
	if s.own.IsNamedBy(a.Name) || objectOf(a.Name) == "" {
		t.priority += 10
	}
	s.removals = append(s.removals, s.complete(t))
}

// noteOpening makes a test of a home that is reached by opening a row, as a past order is.
func (s *surveyor) noteOpening(home []string) {
	if last := home[len(home)-1]; strings.HasPrefix(last, "Click ") && !slices.Equal(home, s.record.homes[0]) && s.record.parent.shared() {
		s.add(&task{kind: viewKind, name: "Open a past " + s.record.noun, priority: editPriority, at: pageAt(home), draft: (*draft).look})
	}
}

func (s *surveyor) addView(action appmap.Action, route []string) {
	if appmap.Editing.In(action.Name) || appmap.SaysCreate(action.Name) || appmap.IsSensitive(s.Page) || s.app.opened.Has(action.Key) {
		return
	}
	name := "Open " + withArticle(s.record.noun)
	if label := strings.TrimSpace(appmap.WithoutNumbers(action.Name)); appmap.Steady(label) {
		name = "Open the " + label + " page of " + withArticle(s.record.noun)
	}
	s.add(&task{kind: viewKind, name: name, priority: viewPriority, at: pageAt(route), action: action, draft: (*draft).look})
}

func (s *surveyor) addProbe(by probe, at spot, a appmap.LiveAction, verb string, purpose match.Purpose) {
	id := a.Key + a.Name
	if a.Address != "" {
		id = appmap.Pattern(a.Address)
	} else if a.Kind != appmap.Link {
		id += appmap.PathPattern(s.Page.URL)
	}
	if s.tried[id] || by.depth >= deepestProbe || a.Address == s.Page.URL || a.Address != "" && a.Address == s.own.Page || appmap.Technical.In(a.Name) || a.Node.Attr("target") == "_blank" || s.app.hasPage(a.Address) {
		return
	}
	wording, err := s.wording(a.Node, purpose)
	if err != nil {
		return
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
}

func (s *surveyor) complete(t *task) *task {
	t.on, t.flow, t.page = s.record, s.flow, appmap.Local(s.Generalize(s.Page.URL), s.Page.URL)
	t.category, t.action.Name = HappyPath, s.Generalize(t.action.Name)
	t.noun, t.key = cmp.Or(t.noun, s.record.noun), cmp.Or(t.key, workspace.Slug(t.name))
	return t
}

func (s *surveyor) add(t *task) { s.next = append(s.next, s.complete(t)) }
