package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/target"
)

// Shaped returns the elements whose text has the form that a description is the noun for, as "the date" or "the prices"
// is. Find asks for more than that, since it must also tell when such a text is wrong.
func Shaped(s *dom.Snapshot, d target.Description) (shaped []*dom.Node) {
	noun, definite := strings.CutPrefix(strings.ToLower(d.Shown), "the ")
	noun = strings.Replace(strings.TrimSuffix(noun, "s"), "timestamp", "date", 1)
	form := formCalled(lexicon.Split(noun))
	if !definite || form == nil || form == anyValue {
		return nil
	}
	for _, n := range s.Nodes {
		fits := n.Tag == "time" && (noun == "date" || noun == "time") || n.OwnText() != "" && form.MatchString(n.PlainText())
		if fits && n.Shown() && !slices.ContainsFunc(shaped, func(outer *dom.Node) bool { return outer.Contains(n) }) {
			shaped = append(shaped, n)
		}
	}
	return shaped
}
