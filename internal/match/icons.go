package match

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/icon"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// iconStyles are the words of an icon's class that say how it is drawn, not what it shows.
var iconStyles = strings.Fields("alt o fill filled solid regular light thin duotone outlined outline round sharp line circle square " +
	"only symbol x2 v h f root middle align size font medium small")

// isBare reports whether the element shows no word: at most a picture, a count or one letter.
func isBare(n *dom.Node) bool {
	text := n.PlainText()
	return !lexicon.HasLetters(text) || utf8.RuneCountInString(text) == 1
}

// withIcons adds the pictures beside a control's text to its names. Reading them is slow, and seldom asked for.
func (p *page) withIcons(n *dom.Node, names []name) []name {
	if p.of(n).role != control || isBare(n) || n.Editable || len(n.Descendants()) > smallUnit {
		return names
	}
	all := nameList(slices.Clone(names))
	p.nameIcons(&all, n, false)
	return all
}

// nameIcons adds what the pictures in an element are called and, for one without text, what they are for.
func (p *page) nameIcons(names *nameList, n *dom.Node, bare bool) {
	known := false
	add := func(pictures []*lexicon.Icon, origin, doubt feature, uses bool) {
		for _, picture := range pictures {
			known = true
			for _, look := range picture.Looks {
				// An icon set's odd name for a picture, such as "create" for a pencil, is not what people call it.
				if first := lexicon.English().Words[look]; len(first) > 1 || !first[0].IsAction() || look == picture.Looks[0] || slices.Contains(picture.Does, look) {
					names.picture(look, origin, doubt, !bare)
				}
			}
			for _, use := range picture.Does {
				if bare && uses {
					names.picture(use, origin, iconUse, false)
				}
			}
		}
	}
	drawn := slices.ContainsFunc(n.Subtree(), func(d *dom.Node) bool { return d.Visible && d.Drawing() != "" })
	for _, inner := range n.Subtree() {
		if !inner.Visible && inner.Tag != "i" || (inner != n && p.of(inner).role == control && inner.Widget()) {
			continue
		}
		if symbol := inner.OwnText(); symbol != "" && (!lexicon.HasLetters(symbol) || bare) {
			add(lexicon.English().Looks[lexicon.Key(symbol)], fromIconName, noFeature, true)
		}
		// An empty box beside a drawing is a dot or a ripple.
		if !inner.Picture() && (inner.HasText() || (len(inner.Children) > 0 || drawn) && !p.called(inner, "icon")) {
			continue
		}
		named, from := false, len(*names)
		for _, words := range iconIdentifiers(inner) {
			pictures, whole := iconsCalled(words)
			// A class such as "list-add" tells what the control is for, and only hints at its picture.
			origin := fromClass
			if whole {
				origin = fromIconName
			} else if inner.Tag == "i" || inner.Tag == "svg" || inner.Tag == "img" {
				origin = fromIdentifier
			}
			add(pictures, origin, noFeature, true)
			named = named || pictures != nil && whole
			if inner.Picture() || inner.Tag == "i" {
				*names = append(*names, name{text: lexicon.JoinStems(words, " "), source: "icon", words: words, origin: origin, pictureOnly: !bare})
			}
		}
		if !named && inner.Drawing() != "" {
			pictures, stated := p.recognise(inner.Drawing()), len(*names) > 0 && (*names)[0].written
			if stated && bare && !agree(pictures, *names) {
				// The likeness may be chance, so what the control is said to do is tried as well.
				before := known
				add(pictures, fromClass, uncertainIcon, false)
				known = before
			} else {
				add(pictures, fromIconShape, noFeature, !stated)
			}
		}
		if !bare && inner != n && slices.ContainsFunc((*names)[from:], func(nm name) bool { return nm.text == "cross" }) {
			for i := from; i < len(*names); i++ {
				(*names)[i].cross = inner
			}
		}
	}
	if known || !bare && !slices.ContainsFunc(n.Subtree(), (*dom.Node).Picture) {
		return
	}
	// A picture that cannot be told is probably the usual one for what the control does.
	for _, stated := range slices.Clone(*names) {
		if stated.source == "icon" || stated.source == "address" || !stated.written && !bare {
			continue
		}
		add(lexicon.English().Does[lexicon.JoinStems(stated.words, " ")], fromGuess, noFeature, false)
		for _, w := range stated.words {
			if bare && stated.written && w == stated.words[0] {
				add(lexicon.English().Does[w.Stem], fromGuess, noFeature, false)
			} else if bare {
				add(lexicon.English().Does[w.Stem], fromGuess, uncertainIcon, false)
			}
		}
	}
}

// agree reports whether one of the names says what one of the pictures is or does.
func agree(pictures []*lexicon.Icon, names []name) bool {
	for _, nm := range names {
		for _, w := range nm.words {
			if slices.ContainsFunc(slices.Concat(lexicon.English().Does[w.Stem], lexicon.English().Looks[w.Stem]), func(picture *lexicon.Icon) bool { return slices.Contains(pictures, picture) }) {
				return true
			}
		}
	}
	return false
}

func (l *nameList) picture(text string, origin, doubt feature, pictureOnly bool) {
	*l = append(*l, name{text: text, source: "icon", words: lexicon.English().Words[text], origin: origin, doubt: doubt, whole: true, pictureOnly: pictureOnly})
}

// iconIdentifiers returns the words of each class, sprite or file that may name a picture.
func iconIdentifiers(n *dom.Node) [][]lexicon.Word {
	identifiers := strings.Fields(meaningfulClasses(n))
	_, testID := n.TestID()
	for _, file := range []string{n.IconText(), n.Attr("src"), n.Attr("data-icon"), n.Attr("icon"), n.Attr("name"), testID} {
		if file != "" {
			identifiers = append(identifiers, strings.TrimSuffix(path.Base(file[strings.LastIndex(file, ":")+1:]), path.Ext(file)))
		}
	}
	var all [][]lexicon.Word
	for _, identifier := range identifiers {
		if first, _, _ := strings.Cut(identifier, "-"); slices.Contains([]string{"text", "bg", "border", "btn", "mx", "my", "px", "py", "gap", "translate", "rotate", "group", "inline", "block"}, first) {
			continue
		}
		words := slices.DeleteFunc(lexicon.OfIdentifier(identifier), func(w lexicon.Word) bool {
			return w.Is("noise") && (w.Stem != "link" || n.Tag != "i") || w.IsNumber() || slices.Contains(iconStyles, w.Stem)
		})
		if len(words) > 1 && isSetsPrefix(words[0], identifier, n) {
			words = words[1:]
		}
		if len(words) > 0 && (lexicon.JoinStems(words, "") != "x" || !strings.ContainsAny(identifier, "0123456789")) {
			all = append(all, words)
		}
	}
	return all
}

// isSetsPrefix reports whether the first word of an icon's class only says which set it is from.
func isSetsPrefix(w lexicon.Word, class string, n *dom.Node) bool {
	marked := len(w.Text) <= 3 || strings.HasSuffix(w.Stem, "icon") || hasClass(n, w.Text) || strings.Contains(strings.ToLower(class), "icon")
	return marked && lexicon.English().Looks[w.Stem] == nil && !w.IsAction() && !w.Is("negation") && (n.Picture() || n.Tag == "i")
}

const longestIconName = 3

// iconsCalled finds pictures by the longest run of words that names any: "search-plus" is not a plus.
// It also reports whether that run is all of the words.
func iconsCalled(words []lexicon.Word) ([]*lexicon.Icon, bool) {
	for length := min(len(words), longestIconName); length > 0; length-- {
		var found []*lexicon.Icon
		for from := 0; from+length <= len(words); from++ {
			if pictures := lexicon.English().Looks[lexicon.JoinStems(words[from:from+length], " ")]; len(pictures) <= 2 && (length == len(words) || len(words[from].Stem) > 1) {
				found = append(found, pictures...)
			}
		}
		if found != nil {
			return found, length == len(words)
		}
	}
	return nil, len(words) == 1
}

func (p *page) recognise(outline string) []*lexicon.Icon {
	pictures, ok := p.icons[outline]
	if !ok {
		pictures = lexicon.English().Looks[lexicon.Key(icon.Recognise(outline))]
		p.icons[outline] = pictures
	}
	return pictures
}
