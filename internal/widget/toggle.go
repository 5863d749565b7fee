package widget

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// findDrawnBox finds what a person presses for a checkbox, a radio button or a file input that is hidden behind a drawing.
func findDrawnBox(input *dom.Node) {
	if inSight(input) || input.Parent == nil {
		return
	}
	if label := first(input.Labels, func(label *dom.Node) bool { return label.Visible }); label != nil {
		// The browser flips a hidden input by itself, though the app may refuse. A person sees the drawing.
		drawn := map[string]dom.State{"checked": dom.True, "unchecked": dom.False, "indeterminate": dom.Mixed}[label.Attr("data-state")]
		input.Handle, input.Checked = label, cmp.Or(drawn, input.Checked)
		return
	}
	around := input.Parent
	if around.Closest(func(a *dom.Node) bool { return a.Checked != dom.NotApplicable }) != nil || input.Attr("aria-hidden") == "true" || !around.Visible {
		return
	}
	if input.Transparent() && isSized(input) {
		// A clear control that lies over its own picture takes the press itself.
		input.Visible = true
	} else if input.InputType() != "file" && around.HasClassWord("checkbox", "radio", "switch", "toggle") {
		input.Handle = around
	} else if input.InputType() != "file" && around.Box.Height <= largestIcon && slices.ContainsFunc(around.Subtree(), func(d *dom.Node) bool { return d.Visible && !d.Widget() && d.Interactive() }) {
		input.Handle = around
	}
}

// recogniseOptions finds a row of toggle buttons, or a list of checkboxes, that is one question.
func recogniseOptions(n *dom.Node) bool {
	const mostOptions, fullestOption = 24, 16
	if len(n.Children) < 2 || len(n.Children) > mostOptions || len(n.Descendants()) > mostOptions*fullestOption || n.Role != "" && n.Role != "group" && n.Role != "toolbar" && n.Role != "tablist" {
		return false
	}
	var options []*dom.Node
	for _, child := range n.Children {
		controls := where(child.Subtree(), func(d *dom.Node) bool { return d.Shown() && d.Widget() })
		if len(controls) > 1 || len(controls) == 1 && !slices.Contains([]string{"button", "checkbox", "switch", "tab"}, controls[0].Role) {
			return false
		}
		options = append(options, controls...)
	}
	if len(options) < 2 || slices.ContainsFunc(options, func(o *dom.Node) bool { return o.Role != options[0].Role }) {
		return false
	}
	abut := dom.SameLine(options[0].Box, options[1].Box) && options[0].Box.Distance(options[1].Box) < 2
	if n.Role != "group" && options[0].Checked == dom.NotApplicable && options[0].Role != "tab" && !abut {
		return false
	}
	n.Family = dom.Options
	return true
}

// ShowsOptions recognises a list box, or a row of buttons, whose choices need no opening.
func ShowsOptions(n *dom.Node) bool {
	if n.Family == dom.Dropdown || n.Role == "button" || n.Editable {
		return false
	}
	return n.Family == dom.Options || len(shownOptions(n)) > 1 || n.Role == "listbox" && len(shownOptions(n)) > 0
}

func shownOptions(n *dom.Node) []*dom.Node {
	return where(n.Descendants(), func(d *dom.Node) bool {
		button := (d.Role == "button" || d.Role == "link") && d.Expanded == dom.NotApplicable && (n.Family == dom.Options || d.HasLetters())
		return d.Shown() && (button || slices.Contains([]string{"option", "tab", "checkbox", "radio"}, d.Role))
	})
}

func chosenAmong(options []*dom.Node) (c Choice) {
	for _, option := range options {
		state := option.Selectedness()
		if c.Known = c.Known || state != dom.NotApplicable; state == dom.True {
			c.Labels = append(c.Labels, option.Name())
		}
	}
	return c
}

// Flip clicks a checkbox or a switch. One that is half ticked goes whichever way the page has chosen, and may need another click.
func (o *Operator) Flip(box *dom.Node, want dom.State) {
	box = box.TickBox()
	o.click(box)
	if box.Tickedness() == dom.Mixed && o.sees(func(page *dom.Snapshot) bool { return latest(page, box).Tickedness() != dom.Mixed }) && o.now(box).Tickedness() != want {
		o.click(o.now(box))
	}
}

// recogniseSwitch finds a pill with a knob that has no role and no input. It is on when the knob is at its far end.
func recogniseSwitch(n *dom.Node) bool {
	box := n.Box
	if n.Role != "" && n.Role != "button" || n.Checked != dom.NotApplicable || box.Height > largestIcon || box.Width < 1.4*box.Height || box.Width > 3*box.Height || !n.Filled() || !n.Interactive() {
		return false
	}
	knob := first(n.Children, func(d *dom.Node) bool {
		return d.Visible && (d.Filled() || d.Framed()) && !d.HasText() && d.Box.Width == d.Box.Height && d.Box.Height > box.Height/2
	})
	around := n.Closest(func(a *dom.Node) bool {
		return a.Parent == nil || a.Tag == "label" || a.Box.Height > largestIcon || a.Parent.Box.Height > largestIcon
	})
	if knob == nil || n.Closest((*dom.Node).FormControl) != nil || slices.ContainsFunc(around.Subtree(), func(d *dom.Node) bool { return d.Checked != dom.NotApplicable && d.Tag == "input" }) {
		return false
	}
	middle, _ := box.Middle()
	at, _ := knob.Box.Middle()
	n.Role, n.Checked = "switch", dom.StateFrom(at > middle)
	return true
}
