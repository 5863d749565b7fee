package generate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
	"github.com/plainstep/plainstep/internal/workspace"
)

// isIdle recognises the controls that do nothing to a record: those that close what is open, a form's second Save, and
// those that rearrange a list.
func isIdle(a appmap.LiveAction) bool {
	switch {
	case a.Kind == appmap.Filter, a.Kind == appmap.Sort, a.Node.Expanded == dom.True, a.Node.Selected == dom.True:
		return true
	case a.Kind != appmap.Command:
		return appmap.Declining.In(a.Name)
	case strings.HasPrefix(strings.ToLower(a.Name), "cancel"):
		// "Cancel order" is a command.
		return a.Form != nil || appmap.Editing.In(a.Name)
	}
	return a.Form != nil && (appmap.Saving.In(a.Name) || appmap.Declining.In(a.Name) && len(strings.Fields(a.Name)) == 1)
}

// readControl plans what a control of the record's own calls for.
func (s *surveyor) readControl(by probe, at spot, a appmap.LiveAction) {
	switch {
	case a.Kind == appmap.Command && appmap.Deleting.In(a.Name, a.Address) || a.Kind == appmap.Button && appmap.Deleting.In(a.Name):
		s.addRemoval(at, a)
	case appmap.IsSensitive(s.Page) && a.Kind != appmap.Link, isIdle(a):
	case a.Kind == appmap.Command && appmap.Confirming.In(a.Name) && by.step != "" && s.Page.Modal() != nil:
		s.addCommand(by.from, by.action, by.step)
	case a.Kind == appmap.Command || a.Kind == appmap.Collect, at.base < len(at.route) && appmap.IsSymbol(a.Node.PlainText()) && a.Node.Repeated():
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

// readForm plans the tests of a form. held says that it stands in what is the record's own.
func (s *surveyor) readForm(by probe, at spot, a appmap.LiveAction, held bool) {
	form, named := *a.Form, s.own.Field(s.Page)
	renames := slices.Contains(form.Fields, named)
	takesMark := slices.ContainsFunc(form.Fields, func(n *dom.Node) bool { return appmap.TakesFile(n) || appmap.TakesText(n) })
	underOwnPage := by.leadTo != "" && appmap.Under(s.Page.URL, s.own.Page) && !appmap.Aside(form.Node)
	// A form that holds a name which no test gave is another record's.
	namesAnother := form.Primary() != nil && form.Primary().Value != "" && !strings.Contains(form.Primary().Value, s.Unique())
	if held && form.Kind != appmap.Sensitive && form.Preview() != nil {
		s.add(&task{kind: previewKind, key: previewKey, name: "Preview a text", priority: downloadPriority, at: at, action: a.Action, draft: (*draft).preview})
	}
	switch {
	case s.record.borrowed:
		if i := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return n.Editable && appmap.IsCount(n.Value) && s.own.Holds(n, nil) }); i >= 0 {
			s.addChange(at, a.Action, form.Fields[i], editPriority)
		}
	case form.Kind == appmap.Search:
		if form.SearchBox() != nil && by.step == "" && !s.own.Fills(s.Page) && s.record.parent == nil {
			s.add(&task{kind: searchKind, key: a.Key, name: "Search for " + withArticle(s.record.noun), priority: ownSearchPriority, at: at, action: a.Action, draft: (*draft).searchOwn})
		}
	case form.Kind == appmap.Sensitive || form.Kind == appmap.SignIn:
		if renames && s.own.Fills(s.Page) && !form.Pays() && !slices.ContainsFunc(form.Fields, func(n *dom.Node) bool { return n.Secret }) {
			s.addChange(at, a.Action, named, editPriority)
		}
	case !renames && takesMark && (form.Kind == appmap.Create || appmap.SaysCreate(by.action.Name)):
		if !appmap.Aside(form.Node) && (held || by.step != "" || !s.app.seen.Has(a.Key)) {
			s.addChild(by, at, a, held)
		}
	case renames || (held || underOwnPage) && !namesAnother:
		s.addChanges(at, a, named)
	}
}

// addChild plans a test that makes a record under this one.
func (s *surveyor) addChild(by probe, at spot, a appmap.LiveAction, held bool) {
	if s.record.depth() >= deepestRecord {
		return
	}
	form, of := *a.Form, withArticle(s.record.noun)
	noun := nounOf(by.action.Name, appmap.Heading(s.Page), form.Summary())
	t := task{kind: createKind, key: a.Key, noun: noun, name: "Add " + withArticle(noun) + " to " + of, priority: childPriority, at: at, action: a.Action, draft: (*draft).create}
	if s.add(new(t)); form.Primary() != nil && slices.ContainsFunc(form.Fields, appmap.TakesFile) {
		t.key, t.noun, t.name, t.priority, t.attaches = "", "file", "Attach a file to "+of, choicePriority, true
		s.add(&t)
	}
	// A comment often comes with choices, such as a new status.
	for _, field := range form.Fields {
		if held && form.Summary().Nameless && (purposeOf(field) == match.Choose || field.Role == "radio" && field.Checked == dom.False) {
			s.addChange(at, a.Action, field, choicePriority-10)
		}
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

var copying = regexp.MustCompile(`(?i)^(duplicate|clone|fork|make a copy)`)

func (s *surveyor) addCommand(at spot, action appmap.Action, step string) {
	if appmap.Private.In(action.Name) || appmap.Paying.In(action.Name) {
		return
	}
	if copying.MatchString(action.Name) {
		s.skipped = append(s.skipped, s.complete(&task{action: action}))
	} else if appmap.SaysCreate(action.Name) && s.record.depth() < deepestRecord {
		noun := cmp.Or(appmap.Noun(action.Name), "record")
		s.add(&task{kind: createKind, noun: noun, name: "Add " + withArticle(noun) + " to " + withArticle(s.record.noun), priority: childPriority, at: at, action: action, step: step, draft: (*draft).create})
	} else if wording, ticks := strings.CutPrefix(step, "Check "); ticks {
		s.add(&task{kind: editKind, name: "Tick " + withArticle(s.record.noun), priority: choicePriority, at: at, action: action, field: wording, purpose: match.Toggle, draft: (*draft).change})
	} else if action.Name != "" && !appmap.Passing.In(action.Name) {
		priority := commandPriority - 12
		if everyday.MatchString(action.Name) {
			priority = editPriority + 5
		}
		label := strings.Replace(action.Name, s.own.Mark, "", 1)
		if !appmap.Steady(appmap.WithoutNumbers(label)) {
			label = cmp.Or(s.menus[strings.Join(at.route, "\n")], "Toggle")
		}
		if appmap.IsSymbol(action.Name) {
			label, priority = "React to", choicePriority
		}
		s.add(&task{kind: commandKind, name: titleOf(label, s.record.noun), priority: priority, at: at, action: action, step: step, draft: (*draft).command})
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

func (s *surveyor) complete(t *task) *task {
	t.on, t.flow, t.page = s.record, s.flow, appmap.Local(s.Generalize(s.Page.URL), s.Page.URL)
	t.category, t.name, t.action.Name = HappyPath, s.Mask(t.name), s.Generalize(t.action.Name)
	t.noun, t.key = cmp.Or(t.noun, s.record.noun), cmp.Or(t.key, workspace.Slug(t.name))
	return t
}

func (s *surveyor) add(t *task) { s.next = append(s.next, s.complete(t)) }
