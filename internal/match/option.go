package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// optionNote is what may follow an option's name without making it another option: a count, a price or a remark.
var optionNote = regexp.MustCompile(`\s+(\(.*\)|[-–—·|]\s.*)$`)

// options finds the options with this very name. "Guinea" is never "Guinea-Bissau".
func (s *search) options(named string) []candidate {
	want := lexicon.Split(named)
	var found []candidate
	for _, n := range s.nodes {
		f := s.of(n)
		if f.role != control && f.role != text || !n.Shown() || n.Inert || n.Editable || n.Tag == "select" || n.Role == "combobox" || !s.allows(n) {
			continue
		}
		best := candidate{node: n}
		names := s.namesOf(n)
		for i, nm := range names {
			c := candidate{node: n, via: &names[i]}
			switch {
			case !nm.written || f.role == text && nm.origin != fromText || s.isFragment(n):
			case slices.EqualFunc(nm.words, want, lexicon.Word.SameText):
				c.fit = fitWith(nm.origin)
			case slices.EqualFunc(lexicon.Split(optionNote.ReplaceAllString(nm.text, "")), want, lexicon.Word.SameText):
				c.fit, c.quality = fitWith(nm.origin), Loose
				c.add(partOfName, 1)
				c.add(leftOut, 1)
			}
			if c.score > best.score {
				best = c
			}
		}
		if best.score == 0 {
			continue
		}
		stated := n.Role == "option" || n.Role == "radio" || strings.HasPrefix(n.Role, "menuitem") || n.Role == "treeitem"
		best.join(gradeOf(stated, s.inPopup(n), f.operable, true).asKind(), 1)
		found = append(found, best)
	}
	return found
}

// isFragment reports whether the text is only some words of its line, such as the part of an option that a search highlights.
func (s *search) isFragment(n *dom.Node) bool {
	return s.of(n).role == text && n.Inline() && lexicon.HasLetters(n.Parent.OwnText())
}

// allows reports whether the query's own limits let the element be found.
func (s *search) allows(n *dom.Node) bool {
	return (s.query.Within == nil || s.query.Within.Contains(n)) && (s.query.Filter == nil || s.query.Filter(n))
}
