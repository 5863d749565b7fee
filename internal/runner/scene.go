package runner

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/target"
)

const (
	maxSceneLines  = 120
	maxSceneFields = 40
)

// scene describes the page at a failure, so that the failure can be explained without a browser.
func (l *Live) scene(pending []browser.Exchange) *result.Scene {
	scene := &result.Scene{URL: l.session.Tab.URL(), Status: l.session.Tab.Arrival().Status}
	for _, x := range pending {
		if len(scene.Pending) < maxRequestsPerStep {
			scene.Pending = append(scene.Pending, l.request(x))
		}
	}
	page := l.seen
	if page == nil || page.Root == nil {
		return scene
	}
	scene.Title = page.Title
	lines := page.Text().Lines()
	for _, line := range lines[:min(len(lines), maxSceneLines)] {
		scene.Lines = append(scene.Lines, l.voice().Clip(line, failure.MaxText))
	}
	sentBack := l.action != nil && l.action.node != nil && page.Find(l.action.node.Ref) == nil
	complaints := l.complaints(page)
	for _, n := range complaints {
		scene.Complaints = append(scene.Complaints, l.voice().Clip(n.PlainText(), failure.MaxText))
	}
	var groups []*dom.Node
	for _, n := range l.formInUse(page).Descendants() {
		if n.Role == "radio" {
			n = cmp.Or(n.Parent.Closest(func(outer *dom.Node) bool { return len(outer.Radios()) > 1 }), n)
		} else if !n.FormControl() || len(n.Radios()) > 0 {
			continue
		}
		if n.Shown() && !n.Behind && !n.Disabled && !slices.Contains(groups, n) && len(groups) < maxSceneFields {
			groups = append(groups, n)
			field := l.field(n, sentBack)
			field.Complaint = l.voice().Clip(complaintAt(n, complaints), failure.MaxText)
			scene.Fields = append(scene.Fields, field)
		}
	}
	return scene
}

// complaints returns what has come to read or look like an error since before the last action.
func (l *Live) complaints(page *dom.Snapshot) []*dom.Node {
	found := match.Survey(page, match.Query{Target: target.Plain("errors"), Purpose: match.Read, Many: true}, nil)
	nodes := slices.Concat(found.Nodes(), found.Nearest)
	if a := l.action; a != nil && a.before != nil && !a.before.Partial && a.before != page {
		earlier := a.before.Text()
		nodes = slices.DeleteFunc(nodes, func(n *dom.Node) bool { return earlier.Contains(n.PlainText()) })
	}
	return nodes[:min(len(nodes), failure.MaxCandidates)]
}

// complaintAt returns the complaint that shares a box with this field and no other, or else the browser's own.
func complaintAt(field *dom.Node, complaints []*dom.Node) string {
	for _, complaint := range complaints {
		box := complaint.Closest(func(a *dom.Node) bool { return a.Contains(field) })
		if box != nil && box.Tag != "form" && !slices.ContainsFunc(box.Descendants(), func(o *dom.Node) bool { return o.FormControl() && o.Shown() && !field.Contains(o) }) {
			return complaint.PlainText()
		}
	}
	return field.ValidationMessage()
}

// formInUse returns the form of the control that was used last, or else the whole page.
func (l *Live) formInUse(page *dom.Snapshot) *dom.Node {
	if l.action != nil && l.action.node != nil {
		if used := page.Find(l.action.node.Ref); used != nil {
			return cmp.Or(used.Closest(func(n *dom.Node) bool { return n.Tag == "form" || n.IsDialog() }), page.Root)
		}
	}
	return page.Root
}

func fieldLabel(n *dom.Node) string { return n.ControlType() + " " + n.Name() }

// field describes a field. sentBack says that its form may be a new copy of the one that the steps filled in.
func (l *Live) field(n *dom.Node, sentBack bool) result.Field {
	parts := append([]*dom.Node{n}, n.Radios()...)
	some := func(test func(*dom.Node) bool) bool { return slices.ContainsFunc(parts, test) }
	field := result.Field{
		ControlType: n.ControlType(), Name: l.voice().Clip(n.Name(), failure.MaxName), InputType: n.InputType(), Options: act.OptionNames(nil, n),
		Empty:    n.Value == "",
		Required: some(func(part *dom.Node) bool { return part.Required }),
		Invalid:  some(func(part *dom.Node) bool { return part.Invalid || part.Attr("aria-invalid") == "true" }),
		Touched:  some(func(part *dom.Node) bool { return l.touched[part.Ref] || sentBack && l.touchedLabels[fieldLabel(part)] }),
	}
	if some(func(part *dom.Node) bool { return part.Checked != dom.NotApplicable }) {
		field.Empty = !some(func(part *dom.Node) bool { return part.Checked == dom.True })
	}
	return field
}
