package match

import (
	"math"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// name is one thing that an element may be called.
type name struct {
	text, source string
	words        []lexicon.Word
	// doubt is what else speaks against it, if anything.
	origin, doubt feature
	// written says that the page states it for people, so that it may be quoted.
	// narrated says that reports call the element so for want of better.
	written, narrated bool
	// whole says that it fits only when all of it is said, and pictureOnly only when a picture is asked for.
	whole, pictureOnly bool
	// cross is the closing icon that gave the name, inside a control with text.
	cross *dom.Node
}

type nameList []name

func (l *nameList) write(source, text string, origin feature) {
	if text != "" && !slices.ContainsFunc(*l, func(n name) bool { return n.text == text && n.origin <= origin }) {
		*l = append(*l, name{text: text, source: source, words: lexicon.Split(text), origin: origin, written: true})
	}
}

// whole adds a name that the page does not state for the element, and that fits only when all of it is said.
func (l *nameList) whole(source, text string, origin feature) {
	*l = append(*l, name{text: text, source: source, words: lexicon.Split(text), origin: origin, whole: true})
}

func (l *nameList) hint(source, identifier string, origin feature) {
	words := slices.DeleteFunc(lexicon.OfIdentifier(identifier), func(w lexicon.Word) bool { return w.Is("noise") || w.IsNumber() })
	if len(words) > 0 {
		*l = append(*l, name{text: identifier, source: source, words: words, origin: origin})
	}
}

// namesOf returns what a control, a text or a picture may be called.
func (p *page) namesOf(n *dom.Node) []name {
	f := p.of(n)
	if f.hasNames {
		return f.names
	}
	var names nameList
	switch {
	case n.FormControl() || p.isRadioGroup(n) || n.Family == dom.Options:
		p.nameField(&names, n)
	case f.role == text || f.role == piece && n.HasText():
		names.write("text", n.PlainText(), fromText)
		names.write("text", n.OwnText(), fromMainPart)
		if n.IsTitle() {
			names.write("text", withoutRemark(n.PlainText()), fromCaption)
		}
		names.write("ARIA label", n.AriaName(), fromAria)
		names.write("label", n.LabelText(), fromText)
	default:
		p.nameControl(&names, n)
	}
	if f.role != text || len(n.PlainText()) > 80 {
		narrated := n.Name()
		if narrated != "" && !slices.ContainsFunc(names, func(nm name) bool { return nm.written && nm.text == narrated }) {
			names = append(names, name{text: narrated, source: "name", words: lexicon.Split(narrated), origin: fromIdentifier, narrated: true, whole: true})
		}
	}
	f.names, f.hasNames = names, true
	return names
}

func (p *page) nameControl(names *nameList, n *dom.Node) {
	text := n.PlainText()
	bare := isBare(n)
	if n.Role == "treeitem" {
		text = n.Name() // The rest is its branch.
	}
	names.write("text", text, fromText)
	if n.Role != "treeitem" && (n.Widget() || n.Tag == "a" || len(n.Descendants()) < 8) {
		p.nameParts(names, n)
	}
	if lines := n.Blocks(); n.IsOption() && len(lines) > 1 {
		names.write("text", lines[0], fromMainPart)
	}
	aria, tooltip := fromAria, fromTooltip
	if !bare {
		aria, tooltip = fromOverruled, fromOverruled
	}
	names.write("label", n.LabelText(), fromText)
	names.write("ARIA label", n.AriaName(), aria)
	names.write("tooltip", n.Tooltip(), tooltip)
	if len(n.Descendants()) > smallUnit {
		return
	}
	names.write("alt text", n.PictureText(), tooltip)
	if bare {
		names.write("hidden text", n.HiddenText(), aria)
		if wrapper := n.Parent; wrapper != nil && len(wrapper.Children) == 1 {
			names.write("tooltip", wrapper.Tooltip(), fromOverruled)
			names.hint("class", wrapper.Attr("id")+" "+meaningfulClasses(wrapper), fromClass)
		}
	} else if hidden := n.HiddenText(); hidden != "" {
		names.write("text", text+" "+hidden, fromOverruled)
	}
	if (p.dropdownFit(n) >= nearly || n.Family == dom.Picker) && n.LabelText() == "" {
		if caption := n.Caption(); n.Family != dom.NoFamily || p.called(n, "select", "selected", "selection", "combobox") || n.Attr("aria-haspopup") == "listbox" {
			names.write("caption", caption, fromCaption)
		} else {
			names.write("caption", caption, fromClass)
		}
	}
	from := len(*names)
	p.nameByIdentifiers(names, n)
	if address, err := url.Parse(n.Href()); err == nil && n.Href() != "" {
		directory, file := path.Split(strings.TrimSuffix(address.Path+"/"+address.Fragment, "/"))
		if file == "" {
			directory, file = path.Split(strings.TrimSuffix(directory, "/"))
		}
		if address.Fragment != "" || strings.HasPrefix(n.Attr("href"), "#") {
			directory = ""
		}
		names.hint("address", strings.TrimSuffix(file, path.Ext(file)), fromAddress)
		if bare {
			names.hint("address", address.Hostname(), fromAddress)
		} else if directory != "" && len(lexicon.OfIdentifier(file)) == 1 {
			names.hint("address", path.Base(directory)+" "+file, fromGuess)
		}
	}
	for i := from; i < len(*names) && !bare; i++ {
		// What a control says outranks what its authors called it, which then counts only in full.
		(*names)[i].whole = true
		(*names)[i].doubt = outranked
	}
	if bare {
		p.nameIcons(names, n, true)
	}
	if p.isUserMenu(n) {
		for _, wording := range []string{"user menu", "user dropdown", "profile dropdown", "account dropdown"} {
			names.whole("place", wording, fromPlace)
		}
	}
}

// isUserMenu reports whether the control opens a menu from a person's picture, at the top right of the page or the
// foot of its sidebar.
func (p *page) isUserMenu(n *dom.Node) bool {
	window := p.snapshot.Viewport
	inCorner := n.Box.Y-p.snapshot.Root.Box.Y < topBand && n.Box.X > window.Width/2 || math.Abs(n.Box.Bottom()-window.Height) < topBand && n.Box.Right() < window.Width/3
	if !inCorner || p.dropdownFit(n) == 0 && n.Href() != "" {
		return false
	}
	return slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool {
		return p.called(d, "avatar") || (d.Picture() || d.Tag == "i") && p.called(d, "profile", "user", "person", "account")
	})
}

// nameParts adds the separate texts in a control, such as its title apart from its count.
func (p *page) nameParts(names *nameList, n *dom.Node) {
	origin := fromMainPart
	for _, inner := range n.Subtree() {
		own := inner.OwnText()
		if own == "" || inner.Tag == "select" || (inner != n && p.called(inner, "badge")) {
			continue
		}
		switch long := len([]rune(own)) > 1; {
		case inner.IsTitle():
			names.write("text", own, fromMainPart)
		case long && lexicon.HasLetters(own) && !wrapsWords(inner, n):
			names.write("text", own, origin)
			origin = fromOtherPart
		case lexicon.HasLetters(own) && !inner.Inline():
			names.write("text", own, fromOtherPart)
		}
	}
}

// wrapsWords reports whether inner only styles some words of a sentence, as in "<b>Delete</b> all".
func wrapsWords(inner, outer *dom.Node) bool {
	styles := func(n *dom.Node) bool {
		return slices.Contains([]string{"b", "strong", "em", "mark", "u"}, n.Tag) && n.Inline() && n.HasText()
	}
	return (inner != outer && styles(inner) && inner.Parent.OwnText() != "") || slices.ContainsFunc(inner.Children, styles)
}

func (p *page) nameByIdentifiers(names *nameList, n *dom.Node) {
	_, testID := n.TestID()
	names.hint("test id", testID, fromIdentifier)
	names.hint("form name", n.Attr("name"), fromIdentifier)
	names.hint("id", n.Attr("id"), fromIdentifier)
	for class := range strings.FieldsSeq(meaningfulClasses(n)) {
		if !n.Picture() {
			names.hint("class", class, fromClass)
		}
	}
	for attribute, value := range n.Attrs() {
		if strings.HasSuffix(attribute, "-dismiss") {
			names.hint("action", "close", fromIdentifier)
		} else if strings.HasSuffix(attribute, "widget") || attribute == "data-action" {
			names.hint("action", value, fromIdentifier)
		}
	}
}

// areaNamesOf returns what a part of the page may be called. With titled, that includes the title it begins with.
func (p *page) areaNamesOf(n *dom.Node, titled bool) []name {
	f := p.of(n)
	if !f.hasAreaNames {
		var names nameList
		names.write("ARIA label", n.AriaName(), fromText)
		names.write("label", n.LabelText(), fromText)
		if n.Tag == "iframe" {
			names.write("title", n.Tooltip(), fromText)
		}
		_, testID := n.TestID()
		for _, identifier := range []string{testID, n.Attr("id"), n.Attr("aria-labelledby"), n.Attr("name")} {
			names.hint("id", identifier, fromAreaMarkup)
		}
		for class := range strings.FieldsSeq(meaningfulClasses(n)) {
			names.hint("class", class, fromAreaMarkup)
		}
		// The last word of an identifier says what the area is, and those before it often only whose it is.
		for _, nm := range names {
			if last := len(nm.words) - 1; !nm.written && last > 0 {
				names = append(names, name{text: nm.text, source: nm.source, words: nm.words[last:], origin: fromAreaMarkup})
			}
		}
		f.areaNames, f.hasAreaNames = names, true
	}
	names := nameList(slices.Clone(f.areaNames))
	if titled {
		names.write("title", n.Title(), fromMainPart)
		names.write("title", withoutRemark(n.Title()), fromCaption)
		if narrated := n.Name(); len(n.Descendants()) < smallUnit || n.ControlType() != "label" {
			names = append(names, name{text: narrated, source: "name", words: lexicon.Split(narrated), origin: fromIdentifier, narrated: true, whole: true})
		}
	}
	return names
}

func withoutRemark(title string) string {
	title, _, _ = strings.Cut(title, " (")
	return title
}
