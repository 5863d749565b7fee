package dom

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/secret"
)

// Selector returns a selector for reports, in the notation of razo-steps.json.
func (n *Node) Selector() string {
	if attribute, value := n.TestID(); attribute == "data-testid" {
		return "[data-testid=" + strconv.Quote(value) + "]"
	}
	name := n.Name()
	quoted := strconv.Quote(name)
	switch {
	case name == "":
	case n.FormControl() && name == n.LabelText():
		return "label=" + quoted
	case n.FormControl() && name == n.Placeholder():
		return "placeholder=" + quoted
	case name == Normalize(n.Attr("alt")):
		return "alt=" + quoted
	case name == n.Tooltip() && name != n.PlainText():
		return "title=" + quoted
	case n.Role != "" && n.Role != "paragraph" && (name == n.AriaName() || name == n.Title() || strings.HasPrefix(n.PlainText(), name)):
		return "role=" + n.Role + "[name=" + quoted + "]"
	case strings.HasPrefix(n.PlainText(), name):
		return "text=" + quoted
	}
	return "css=" + n.cssPath()
}

func (n *Node) cssPath() string {
	for _, attribute := range []string{"id", "name"} {
		if value := n.Attr(attribute); value != "" {
			return n.Tag + "[" + attribute + "=" + strconv.Quote(value) + "]"
		}
	}
	if n.Parent == nil || n.Parent.frame != n.frame || n.Tag == "body" {
		return n.Tag
	}
	return n.Parent.cssPath() + " > " + n.Tag
}

// Outline returns the visible page as an indented tree of roles, names, states and text. Secrets are masked.
func (s *Snapshot) Outline() string {
	var b strings.Builder
	s.Root.writeOutline(&b, 0)
	return b.String()
}

func (n *Node) writeOutline(b *strings.Builder, depth int) {
	role := n.outlineRole()
	if role == "" {
		n.writeContent(b, depth)
		return
	}
	fmt.Fprintf(b, "%s- %s", strings.Repeat("  ", depth), role)
	leaf := n.Tag == "select" || n.Editable || !n.holdsParts()
	name := n.AriaName()
	if n.Interactive() || n.Role == "img" || n.Role == "heading" || n.IsDialog() {
		name = n.Name()
	}
	if name != "" {
		fmt.Fprintf(b, " %q", name)
	}
	for _, state := range n.states() {
		fmt.Fprintf(b, " [%s]", state)
	}
	if content := n.outlineContent(); leaf && content != "" && content != name {
		b.WriteString(": " + content)
	}
	b.WriteByte('\n')
	if !leaf {
		n.writeContent(b, depth+1)
	}
}

func (n *Node) outlineRole() string {
	switch {
	case !n.Shown() || n.Role == "rowgroup" || n.Role == "separator" || (n.Role == "img" && n.PictureText()+n.AriaName() == ""):
		return ""
	case n.Role != "":
		return n.Role
	case n.IsDialog():
		return "dialog"
	case n.Interactive():
		return "clickable"
	case n.Tag == "iframe":
		return "frame"
	}
	return ""
}

func (n *Node) holdsParts() bool {
	return slices.ContainsFunc(n.Descendants(), func(inner *Node) bool { return inner.outlineRole() != "" })
}

func (n *Node) outlineContent() string {
	switch {
	case n.Secret && n.Value != "":
		return secret.Mask
	case n.Editable || n.Family != NoFamily && n.Family != Options || n.InputType() == "file":
		return Normalize(n.Held())
	}
	return n.PlainText()
}

// writeContent writes the children, with the text between those that have a line of their own.
func (n *Node) writeContent(b *strings.Builder, depth int) {
	at := n.firstRun
	flush := func(end int) {
		for _, line := range textOf(n.page.runs[at:end]).Lines() {
			fmt.Fprintf(b, "%s- text: %s\n", strings.Repeat("  ", depth), line)
		}
	}
	for _, part := range n.outermostParts() {
		flush(part.firstRun)
		part.writeOutline(b, depth)
		at = part.endRun
	}
	flush(n.endRun)
}

func (n *Node) outermostParts() []*Node {
	var parts []*Node
	for i := n.Index + 1; i < n.end; i++ {
		if inner := n.page.Nodes[i]; inner.outlineRole() != "" {
			parts = append(parts, inner)
			i = inner.end - 1
		}
	}
	return parts
}

func (n *Node) states() []string {
	var states []string
	for _, state := range []struct {
		holds bool
		name  string
	}{
		{n.Checked == True, "checked"}, {n.Checked == Mixed, "mixed"}, {n.Selected == True, "selected"},
		{n.Expanded == True, "expanded"}, {n.Expanded == False, "collapsed"}, {n.Disabled, "disabled"},
		{n.ReadOnly, "read-only"}, {n.Required, "required"}, {n.Focused, "focused"}, {n.Broken, "broken"},
	} {
		if state.holds {
			states = append(states, state.name)
		}
	}
	return states
}
