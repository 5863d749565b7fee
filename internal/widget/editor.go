package widget

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// recogniseEditor finds an editor of rich text, or one of code, which takes its keys in a field that nobody sees.
func recogniseEditor(n *dom.Node) bool {
	switch {
	case n.Tag == "input" || n.Role == "combobox" || n.Role == "spinbutton" || n.Role == "searchbox":
		return false
	case n.Editable && n.Tag != "textarea":
		// A line that has chips beside it is a field of tags.
		if n.Box.Height < largestIcon && n.Attr("aria-multiline") != "true" && recogniseDropdown(n) {
			return true
		}
	case n.Tag == "textarea" || n.Role == "textbox" && len(n.Children) == 0:
		if n.Handle = drawnText(n); n.Handle == nil {
			return false
		}
		n.Editable, n.Visible = true, false
		n.Value = strings.Join(n.Handle.TextWhere(func(holder *dom.Node) bool { return !isLineNumber(holder, n.Handle) }).Lines(), "\n")
	default:
		return false
	}
	n.Family, n.FieldBox = dom.Editor, n
	if n.Handle != nil {
		n.FieldBox = n.Handle
	}
	// Its box takes in the line numbers and the toolbar.
	for up := n.FieldBox.Parent; up != nil && len(up.Descendants()) < len(n.FieldBox.Descendants())+fullestBox && (up.Tag != "body" || n.Tag == "body"); up = up.Parent {
		if slices.ContainsFunc(up.Subtree(), func(d *dom.Node) bool {
			foreign := isField(d) || d.Visible && d.OwnText() != "" && d.HasLetters() && d.Closest((*dom.Node).Widget) == nil
			return foreign && !n.FieldBox.Contains(d) && !d.InToolbar()
		}) {
			break
		}
		n.FieldBox = up
	}
	return true
}

// drawnText returns the box that shows the text of a hidden text area, or nil if it is none of that sort.
func drawnText(area *dom.Node) *dom.Node {
	const mostLevels, narrowest = 3, 100
	if area.Visible && area.Box.Width > largestIcon && area.Box.Height > smallestControl || area.Attr("aria-hidden") == "true" || area.Attr("tabindex") == "-1" || area.ReadOnly && area.Value == "" && area.Attr("aria-label") == "" {
		return nil
	}
	// It follows the caret, and so floats. A text area that is merely hidden does not.
	floats := false
	for up, level := area, 0; up != nil && level <= mostLevels && up.Tag != "body" && up.Tag != "form"; up, level = up.Parent, level+1 {
		if up != area && up.Visible && up.Box.Height > 2*smallestControl && up.Box.Width > narrowest {
			if floats && up.Box.Distance(area.Box) < largestIcon && len(up.Children) > 1 && !slices.ContainsFunc(up.Children, func(c *dom.Node) bool { return c != area && isField(c) }) || up.HasClassWord("editor") {
				return up
			}
		}
		floats = floats || up.Floating()
	}
	return nil
}

func isLineNumber(holder, editor *dom.Node) bool {
	const widestGutter = 70
	return !holder.Inline() && holder.Box.Right() < editor.Box.X+widestGutter && strings.Trim(holder.OwnText(), "0123456789") == ""
}

// IsDrawnInPart reports whether an editor may have lines that it has not drawn.
func IsDrawnInPart(editor *dom.Node) bool {
	const lineHeight = 24
	if editor.Family != dom.Editor {
		return false
	} else if editor.Handle == nil {
		return slices.ContainsFunc(editor.Children, func(gap *dom.Node) bool {
			return gap.Box.Height > tallestBox && len(gap.Children) == 0 && !gap.HasText() && !gap.Picture()
		})
	}
	box := editor.Handle
	numbers := where(box.Descendants(), func(n *dom.Node) bool { return n.Visible && n.OwnText() != "" && isLineNumber(n, box) })
	scrolled := len(numbers) > 0 && !slices.ContainsFunc(numbers, func(n *dom.Node) bool { return n.OwnText() == "1" })
	return scrolled || box.Box.Height > 4*lineHeight && slices.ContainsFunc(box.Descendants(), func(n *dom.Node) bool {
		return n.OwnText() != "" && n.Box.Bottom() > box.Box.Bottom()-lineHeight/2
	})
}
