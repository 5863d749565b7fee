package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// intent is the gestures that serve one end, such as opening a list and clicking an option in it.
type intent struct {
	// subject is what its first gesture was on, on the page before it. control is set if that holds a value.
	subject, control *dom.Node
	// hovers brings the subject into view.
	hovers []string
	moves  []move
	// now is the control as it was last seen. before is the page on which the intent began, and latest the last since.
	now            *dom.Node
	before, latest *dom.Snapshot
	// popup is what the control has opened, and offered holds the names of the options that were seen.
	popup   dom.Ref
	offered []string

	// drag is set once its press has turned out to be one.
	drag *drag

	closed  bool
	settled []string
}

// move is one gesture, or a run of typing.
type move struct {
	// kind is Pressed, Keyed, BeganTyping or Dragged.
	kind browser.GestureKind
	node *dom.Node
	// sentence says it by itself. It is empty for typing, which has its text instead, and for what has no words.
	sentence, text string
	// inPopup says that it was made in what the control has opened, and selects that it selects all of a text.
	inPopup, selects bool
	// variable stands for a text that is a secret.
	variable string
}

func newIntent(g browser.Gesture, node *dom.Node) *intent {
	i := &intent{control: controlAt(node), before: node.Page(), latest: node.Page()}
	if g.Kind == browser.Keyed && i.control != nil && !i.control.Editable && leavesControl(g.Value) {
		i.control = nil
	}
	i.now = i.control
	i.add(g, node)
	if i.subject = i.control; i.subject == nil && i.moves[0].kind != browser.Keyed {
		i.subject = i.moves[0].node
	}
	return i
}

var selectsAll = regexp.MustCompile(`(?i)^(Control|Meta)\+a$`)

func leavesControl(chord string) bool { return strings.HasSuffix(chord, "Tab") || chord == "Escape" }

// add takes a gesture in. Enter on a button is a click of it.
func (i *intent) add(g browser.Gesture, node *dom.Node) {
	m := move{kind: g.Kind, node: node, inPopup: i.control != nil && !isPartOf(node, i.now)}
	activates := g.Value == "Enter" || g.Value == "Space" && node.Role != "link"
	if g.Kind == browser.Keyed && activates && (node.Role == "button" || node.Role == "link" || node.Role == "checkbox" && g.Value == "Space" || node.Tag == "summary") {
		m.kind = browser.Pressed
	}
	switch m.kind {
	case browser.Pressed:
		format := map[bool]string{false: "Click %s", true: "Right-click %s"}[g.Secondary]
		m.sentence, m.node = firstSentence(format, subjectsOf(node), match.Click)
	case browser.Keyed:
		if m.sentence = "Press " + g.Value; selectsAll.MatchString(g.Value) {
			m.sentence, m.selects = cmp.Or(sentenceFor("Press Control+A in %s", i.now, match.ReadField), "Press Control+A"), true
		}
	default:
		m.node = cmp.Or(node.Closest(func(n *dom.Node) bool { return n.Editable }), node)
		if n := len(i.moves); n > 0 && i.moves[n-1].selects {
			i.moves = i.moves[:n-1] // Typing replaces the text anyway.
		}
		if m.text = m.node.Value; i.resumesTyping(m.node) {
			return
		}
	}
	if m.inPopup {
		i.popup = popupAround(node, i.now).Ref
	}
	i.moves = append(i.moves, m)
}

// resumesTyping goes on with the last text after a click that has only moved the caret, or an Enter that has made a new line.
func (i *intent) resumesTyping(field *dom.Node) bool {
	for at, m := range slices.Backward(i.moves) {
		movesCaret := m.kind == browser.Pressed && !m.inPopup || strings.HasSuffix(m.sentence, "Enter") && field.Tag != "input" && field.Value != ""
		if m.kind == browser.BeganTyping && m.node.Ref == field.Ref && (field.Value != "" || at == len(i.moves)-1) {
			i.moves = i.moves[:at+1]
			return true
		} else if !movesCaret {
			break
		}
	}
	return false
}

// takes reports whether a gesture goes on with the intent.
func (i *intent) takes(g browser.Gesture, node *dom.Node) bool {
	switch {
	case i.control == nil || isToggle(i.control) || g.Secondary || !node.Page().SameDocument(i.control.Page()):
		return false
	case g.Kind == browser.Keyed && strings.HasSuffix(g.Value, "Tab"):
		return i.control.Family == dom.Dated
	case isPartOf(node, i.now):
		// What follows a sent text is another text.
		return i.control.Family != dom.NoFamily || i.control.Tag != "input" || i.last().sentence != "Press Enter"
	}
	return i.hasOpened(node)
}

func (i *intent) last() *move { return &i.moves[len(i.moves)-1] }

// hasOpened reports whether an element lies in the control's list or calendar.
func (i *intent) hasOpened(node *dom.Node) bool {
	popup := popupAround(node, i.now)
	switch {
	case i.control.Tag == "select" && i.control.Visible || isSlider(i.control):
		return false
	case node.Closest((*dom.Node).IsOption) != nil:
		return i.control.Family == dom.Dropdown || popup.NewSince(i.control.Page())
	case i.popup != dom.Ref{}:
		return popup.Ref == i.popup
	}
	// A question that a choice has raised is no part of the control.
	return popup.Floating() && node.NewSince(i.control.Page()) && (i.now.Held() == i.control.Held() || i.last().kind == browser.BeganTyping)
}

// see follows the page while the intent is open.
func (i *intent) see(page *dom.Snapshot) {
	if i.latest = page; i.drag != nil {
		i.last().sentence = i.drag.sentence(page)
	}
	if i.control == nil || !page.SameDocument(i.control.Page()) {
		return
	}
	i.now = cmp.Or(page.Find(i.now.Ref), page.Successor(i.control), i.now)
	if m := i.last(); m.kind == browser.BeganTyping {
		if field := page.Find(m.node.Ref); field != nil {
			m.text = field.Value
		}
	}
	for _, n := range page.Nodes {
		if n.IsOption() && n.Shown() && !slices.Contains(i.offered, n.Name()) {
			i.offered = append(i.offered, n.Name())
		}
	}
}

func (i *intent) typedOn(text string) {
	if i != nil && i.last().kind == browser.BeganTyping {
		i.last().text = text
	}
}

func (i *intent) isClick() bool {
	return i.control == nil && len(i.moves) == 1 && i.moves[0].kind == browser.Pressed && i.subject != nil
}

// isBlank recognises a press on the background.
func (i *intent) isBlank() bool { return i.moves[0].kind == browser.Pressed && i.subject == nil }

func (i *intent) isNameless() bool {
	return i.isClick() && i.moves[0].sentence == "" && i.subject.Interactive()
}

// leavesQuietly reports whether its sentence sees to closing what it has opened.
func (i *intent) leavesQuietly() bool { return i.control != nil && i.wholeSentences() != nil }

// sentences returns the steps for the intent, as far as it has come.
func (i *intent) sentences() []string {
	if i.closed {
		return i.settled
	}
	sentences := i.wholeSentences()
	if sentences == nil {
		sentences = i.moveSentences()
	}
	if sentences = slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }); len(sentences) == 0 {
		return nil
	}
	return slices.Concat(i.hovers, sentences)
}

// nameSecrets gives a variable to each secret that has been typed.
func (i *intent) nameSecrets(name func(value, field string) string) {
	for at, m := range i.moves {
		if m.kind == browser.BeganTyping && m.isSecret() && m.text != "" {
			i.moves[at].variable = "${" + name(m.text, m.node.Name()) + "}"
		}
	}
}

// close settles the sentences. next is the element of the step that follows, or nil.
func (i *intent) close(next *dom.Node) {
	i.settled = i.sentences()
	// A step that names its element needs no Tab to get there, but Tab may also turn a text into a chip.
	onlyTabs := len(i.moves) == 1 && strings.HasSuffix(i.moves[0].sentence, "Tab") && (i.control == nil || i.now.Held() == i.control.Held() && i.now.Value == i.control.Value)
	if i.closed = true; onlyTabs && next != nil {
		i.settled = nil
	}
}

// followOn brings a date up to date that its field takes only as it loses the focus.
func (i *intent) followOn(page *dom.Snapshot) {
	if i.control == nil || len(i.settled) != len(i.hovers)+1 || i.dating() == nil {
		return
	}
	if i.see(page); len(i.dating()) == 1 && i.dating()[0] != "" {
		i.settled[len(i.hovers)] = i.dating()[0]
	}
}

// typedTexts returns what the intent has entered, but for secrets.
func (i *intent) typedTexts() (texts []string) {
	for _, m := range i.moves {
		if m.kind == browser.BeganTyping && !m.isSecret() {
			texts = append(texts, m.text)
		}
	}
	return texts
}
