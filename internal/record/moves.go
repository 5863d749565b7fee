package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/secret"
)

// moveSentences says each gesture by itself.
func (i *intent) moveSentences() (sentences []string) {
	if i.isIdle() {
		return nil
	} else if i.isBlank() {
		return []string{i.leaving()}
	}
	typed := false
	for at, m := range i.moves {
		var next move
		if at+1 < len(i.moves) {
			next = i.moves[at+1]
		}
		switch {
		case m.kind == browser.BeganTyping:
			sentences, typed = append(sentences, m.typing(typed)), true
		case m.kind == browser.Pressed && !m.inPopup && i.control != nil && (i.control.Editable || i.control.Tag == "select" || i.control.InputType() == "file") && !next.inPopup && (next.kind != browser.Keyed || next.selects) && !i.hasOpenedSomething():
			// It has only put the focus there.
		case m.isLetter() && i.control != nil && i.control.Tag == "select":
			// It has looked for an option, and chosen none.
		case m.kind == browser.Keyed && at == 0 && !m.selects && i.control != nil && i.control.Editable && !leavesControl(strings.TrimPrefix(m.sentence, "Press ")):
			sentences = append(sentences, cmp.Or(sentenceFor(m.sentence+" in %s", i.control, match.ReadField), m.sentence))
		default:
			sentences = append(sentences, m.sentence)
		}
	}
	return sentences
}

// hasOpenedSomething reports whether a lone click in a field has brought up more controls, as a composer's does.
func (i *intent) hasOpenedSomething() bool {
	return len(i.moves) == 1 && i.latest.SameDocument(i.control.Page()) && slices.ContainsFunc(i.latest.Nodes, func(n *dom.Node) bool {
		return n.Widget() && n.NewSince(i.control.Page()) && !n.IsOption()
	})
}

// isIdle recognises a click on plain text or on the background that has changed nothing.
func (i *intent) isIdle() bool {
	m := i.moves[0]
	inert := m.kind == browser.Pressed && i.control == nil && (m.node == nil || m.node.Closest((*dom.Node).Interactive) == nil)
	return inert && i.before.LooksLike(i.latest)
}

// leaving words a click on the background by what it leaves, or is "".
func (i *intent) leaving() string {
	switch {
	case i.before.Modal() != nil && i.latest.Modal() == nil:
		return "Close the dialog"
	case slices.ContainsFunc(i.before.Nodes, func(n *dom.Node) bool { return n.Focused && n.Editable }):
		return "Press Tab"
	case slices.ContainsFunc(i.before.Nodes, func(n *dom.Node) bool { return n.Floating() && n.HasText() && n.NewSince(i.latest) && !n.IsNotice() }):
		return "Press Escape"
	}
	return ""
}

// unnamed stands for a secret that has no variable yet, since it is still being typed.
const unnamed = "${UNFINISHED_SECRET}"

// shortestKept is the length from which a text is appended to, and not typed again.
const shortestKept = 30

func (m move) isSecret() bool { return m.node.Secret || secret.IsAskedFor(m.node.Name()) }

// typing words a run of typing. after says that the field's text has been typed in the same intent.
func (m move) typing(after bool) string {
	field, was := m.node, m.node.Value
	if field.PartOf != nil && field.PartOf.Family == dom.Dropdown {
		field = field.PartOf
	}
	format, text := "Type %s into %%s", value(m.text)
	added, appends := strings.CutPrefix(m.text, was)
	switch {
	case m.text == was:
		return ""
	case m.text == "":
		return sentenceFor("Clear %s", field, match.Fill)
	case m.isSecret():
		text = `"` + cmp.Or(m.variable, unnamed) + `"`
	case appends && was != "" && (after || len(was) >= shortestKept):
		format, text = "Append %s to %%s", value(added)
	}
	// A field that has no name has the focus, at least.
	return cmp.Or(sentenceFor(fmt.Sprintf(format, text), field, match.Fill), fmt.Sprintf("Type %s", strings.ReplaceAll(text, "%%", "%")))
}
