package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// optionNote is what may follow an option's name without making it another option: a count, a price or a remark.
var optionNote = regexp.MustCompile(`\s+(\(.*\)|[-–—·|]\s.*)$`)

// options finds the options with this very name. "Guinea" is never "Guinea-Bissau".
func (s *search) options(tokens []token) []candidate {
	want := splitWords(textOf(tokens))
	var found []candidate
	for _, n := range s.nodes {
		f := s.of(n)
		if f.role != control && f.role != text || !n.Shown() || n.Inert || n.Editable || n.Tag == "select" || n.Role == "combobox" || !s.allows(n) {
			continue
		}
		best := candidate{node: n}
		names := s.namesOf(n)
		for i, nm := range names {
			switch {
			case !nm.written || nm.weight <= best.score || f.role == text && nm.weight < fromText || s.isFragment(n):
			case slices.EqualFunc(nm.words, want, word.sameText):
				best.score, best.quality, best.via = nm.weight, Exact, &names[i]
			case slices.EqualFunc(splitWords(optionNote.ReplaceAllString(nm.text, "")), want, word.sameText) && nm.weight*partOfName > best.score:
				best.score, best.quality, best.via = nm.weight*partOfName, Loose, &names[i]
			}
		}
		if best.score == 0 {
			continue
		}
		stated := n.Role == "option" || n.Role == "radio" || strings.HasPrefix(n.Role, "menuitem") || n.Role == "treeitem"
		best.score *= grade(stated, s.inPopup(n), f.operable, true)
		found = append(found, best)
	}
	return found
}

// isFragment reports whether the text is only some words of its line, such as the part of an option that a search highlights.
func (s *search) isFragment(n *dom.Node) bool {
	return s.of(n).role == text && n.Inline() && hasLetters(n.Parent.OwnText())
}

// valueOf returns what a caption introduces, as "$40" in "Total: $40", when the two are separate elements.
func (p *page) valueOf(c candidate) *dom.Node {
	caption := c.node
	if p.of(caption).role != text || c.via == nil || !c.via.written || c.via.source != "text" || caption.Role == "heading" || caption.Role == "columnheader" {
		return nil
	}
	for caption.Parent != nil && len(caption.Parent.Children) == 1 && caption.Parent.OwnText() == "" {
		caption = caption.Parent
	}
	if caption.Parent == nil {
		return nil
	}
	filled := slices.DeleteFunc(slices.Clone(caption.Parent.Children), func(n *dom.Node) bool { return !n.HasText() })
	at := slices.Index(filled, caption)
	if at < 0 || at == len(filled)-1 || p.of(filled[at+1]).operable {
		return nil
	}
	value := filled[at+1]
	figure := len(filled) == 2 && strings.ContainsAny(value.PlainText(), "0123456789") && len(value.PlainText()) < longestFigure && !strings.ContainsAny(caption.PlainText(), "0123456789")
	if figure || caption.Tag == "dt" || caption.Role == "rowheader" && len(filled) == 2 || strings.HasSuffix(caption.PlainText(), ":") {
		return value
	}
	return nil
}

// meansValueOf reports whether the name may stand for the value beside a caption. Quotes mean the caption itself,
// unless they leave out its colon.
func (w *wanted) meansValueOf(caption candidate) bool {
	return !w.quoted || strings.HasSuffix(caption.node.PlainText(), ":") && !strings.HasSuffix(w.text, ":")
}

const longestFigure = 20

// allows reports whether the query's own limits let the element be found.
func (s *search) allows(n *dom.Node) bool {
	return (s.query.Within == nil || s.query.Within.Contains(n)) && (s.query.Filter == nil || s.query.Filter(n))
}
