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
			switch {
			case !nm.written || nm.weight <= best.score || f.role == text && nm.weight < fromText || s.isFragment(n):
			case slices.EqualFunc(nm.words, want, lexicon.Word.SameText):
				best.score, best.quality, best.via = nm.weight, Exact, &names[i]
			case slices.EqualFunc(lexicon.Split(optionNote.ReplaceAllString(nm.text, "")), want, lexicon.Word.SameText) && nm.weight*partOfName > best.score:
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
	return s.of(n).role == text && n.Inline() && lexicon.HasLetters(n.Parent.OwnText())
}

// allows reports whether the query's own limits let the element be found.
func (s *search) allows(n *dom.Node) bool {
	return (s.query.Within == nil || s.query.Within.Contains(n)) && (s.query.Filter == nil || s.query.Filter(n))
}
