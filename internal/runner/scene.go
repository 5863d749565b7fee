package runner

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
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
	var groups []*dom.Node
	for _, n := range l.formInUse(page).Descendants() {
		if n.Role == "radio" {
			n = cmp.Or(n.Parent.Closest(func(outer *dom.Node) bool { return len(outer.Radios()) > 1 }), n)
		} else if !n.FormControl() || len(n.Radios()) > 0 {
			continue
		}
		if n.Shown() && !n.Behind && !n.Disabled && !slices.Contains(groups, n) && len(groups) < maxSceneFields {
			groups = append(groups, n)
			scene.Fields = append(scene.Fields, l.field(n, sentBack))
		}
	}
	return scene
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
