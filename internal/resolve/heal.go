package resolve

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// widestCompany is how many controls around an element are searched for its old neighbours, since others may have joined them.
const widestCompany = 3 * maxNeighbours

var recordAddress = regexp.MustCompile(`[/=](\d+|:id)(/|$|&)`)

// heir is an element that may be the remembered one, with the signs that it is.
type heir struct {
	node     *dom.Node
	now      *lock.Fingerprint
	renaming match.Renaming
	// marks are what the page's authors gave it, and likenesses what a person would go by.
	marks, likenesses []string
	// company is how many of the old neighbours stand around it.
	company int
}

func (h heir) signs() []string { return slices.Concat(h.marks, h.likenesses) }

// heirsOf returns the elements of the same sort and record that have a mark of the remembered one or, if none has, its meaning.
func (s *Search) heirsOf(page *dom.Snapshot, was *lock.Fingerprint) []heir {
	var marked, meaning []heir
	for _, node := range s.eligible(page) {
		if family(node.ControlType()) != family(was.Type) {
			continue
		}
		h := heir{node: node, now: s.identify(node)}
		h.renaming = match.Rename(was.Name, h.now.Name)
		isData := mayBeData(was) && !isCommand(node)
		// "Blue mug" is another product than "Blue mug XL", where "Reset" is "Reset counters".
		means := (h.renaming.OnlyRewords() || !isData && h.renaming.KeepsMeaning() && (family(was.Type) == "field" || h.renaming.KeepsLead())) && !h.succeedsNeighbour(was)
		h.marks = evidence(was, h.now)
		// A record keeps its address when a new name is lost, and the next record may be given the same number.
		if isData && !means && recordAddress.MatchString(was.Href) {
			h.marks = slices.DeleteFunc(h.marks, func(mark string) bool { return mark == "address" })
		}
		if h.now.Row != was.Row && (s.isPlaced() || isData && !h.isMarkedAsOne()) || len(h.marks) == 0 && !means {
			continue
		}
		if means {
			h.likenesses = append(h.likenesses, "meaning")
		} else if h.renaming.KeepsLead() && h.renaming.Likeness() >= 0.5 && !h.succeedsNeighbour(was) {
			h.likenesses = append(h.likenesses, "first word")
		}
		if was.Section != "" && h.now.Section == was.Section {
			h.likenesses = append(h.likenesses, "section")
		}
		if h.company = s.companyOf(was, node); h.company > 0 && 2*h.company >= len(was.Neighbours) {
			h.likenesses = append(h.likenesses, "neighbours")
		}
		if len(h.marks) > 0 {
			marked = append(marked, h)
		} else {
			meaning = append(meaning, h)
		}
	}
	if len(marked) > 0 {
		return marked
	}
	return meaning
}

// isMarkedAsOne reports whether its marks are ones that the controls of two records would not share.
func (h heir) isMarkedAsOne() bool {
	return slices.Contains(h.marks, "id") && len(h.marks) > 1 || slices.Contains(h.marks, "address") && strings.Count(h.now.Href, "/") > 1
}

// succeedsNeighbour reports whether its name is as like that of a control which stood beside the remembered one.
func (h heir) succeedsNeighbour(was *lock.Fingerprint) bool {
	return slices.ContainsFunc(was.Neighbours, func(name string) bool {
		other := match.Rename(name, h.now.Name)
		return name == h.now.Name || other.KeepsMeaning() && other.Likeness() >= h.renaming.Likeness()
	})
}

// isCommand reports whether a control stands where an app keeps its commands and views, and not its records.
func isCommand(n *dom.Node) bool {
	return n.InToolbar() || n.Href() == "" && n.Closest(func(a *dom.Node) bool { return a.Role == "menuitem" }) != nil
}

// mayBeData reports whether a control may bear the name of a record, as neither a command nor a field does.
func mayBeData(was *lock.Fingerprint) bool {
	return family(was.Type) != "field" && !target.Name{Text: was.Name}.Commands()
}

// isPlaced reports whether the description says where its element is. Otherwise it would have fitted it in any row.
func (s *Search) isPlaced() bool {
	return len(s.Query.Target.Plainly()) > 1 || s.Query.Target.Head().Order != 0 || s.Query.Target.Head().Name == nil
}

// companyOf counts the controls that stood around the remembered one and stand around this one, reworded or not.
func (s *Search) companyOf(was *lock.Fingerprint, node *dom.Node) int {
	around := s.neighbours(node, widestCompany)
	kept := slices.DeleteFunc(slices.Clone(was.Neighbours), func(old string) bool {
		return !slices.ContainsFunc(around, func(name string) bool {
			renaming := match.Rename(old, name)
			return renaming.KeepsMeaning() || renaming.Likeness() >= 0.5
		})
	})
	return len(kept)
}

// heal follows a remembered control that the description no longer names. It refuses unless independent signs point at
// exactly one element, in the same record, whose meaning has not changed.
func (s *Search) heal(page *dom.Snapshot, was *lock.Fingerprint, refusal Choice) Choice {
	if !s.Acts || s.Healing == HealOff {
		return refusal
	}
	heirs := s.heirsOf(page, was)
	inSection := func(h heir) bool { return h.now.Section == was.Section }
	if slices.ContainsFunc(heirs, inSection) {
		heirs = slices.DeleteFunc(heirs, func(h heir) bool { return !inSection(h) })
	}
	if len(heirs) > 1 {
		heirs = likeliest(heirs)
	}
	if len(heirs) != 1 || refusal.Tied != nil && !slices.Contains(refusal.Tied, heirs[0].node) {
		return refusal
	}
	h := heirs[0]
	wording, objection := s.reword(page, was, h.node)
	if objection = cmp.Or(s.objectTo(page, was, h), objection); objection != "" {
		refusal.Nearest = append([]*dom.Node{h.node}, slices.DeleteFunc(refusal.Nearest, func(n *dom.Node) bool { return n == h.node })...)
		refusal.Why = fmt.Sprintf("%s %q has the %s that %q had, but %s", h.now.Type, h.now.Name, h.signs()[0], was.Name, objection)
		return refusal
	}
	why := "it has the same " + strings.Join(h.signs(), " and ") + " as in an earlier pass"
	return Choice{Result: found(h.node, why), By: ByHeal, Was: was, Wording: wording}
}

// likeliest keeps the heirs with the most marks, unless they have far fewer of the old neighbours than another: a menu
// and a toolbar often have the same command.
func likeliest(heirs []heir) []heir {
	best := slices.MaxFunc(heirs, func(a, b heir) int { return cmp.Or(len(a.marks)-len(b.marks), a.company-b.company) })
	return slices.DeleteFunc(heirs, func(h heir) bool { return len(h.marks) < len(best.marks) || 3*h.company < 2*best.company })
}

// family groups the control types that may turn into one another.
func family(controlType string) string {
	switch controlType {
	case "button", "link", "menu", "label", "image", "tabs":
		return "button"
	case "checkbox", "switch":
		return "checkbox"
	case "field", "text area", "editor", "date picker", "combobox", "select", "radio group", "slider":
		return "field"
	}
	return controlType
}

func (s *Search) objectTo(page *dom.Snapshot, was *lock.Fingerprint, h heir) string {
	now := h.now
	titlesOldSection := func(n *dom.Node) bool { return n.Visible && n.IsTitle() && s.general(n.PlainText()) == was.Section }
	switch {
	case contradicts(was, now):
		return "its other marks differ"
	// A section that has been renamed or done away with is no objection, where two signs agree. One that is still there takes three.
	case now.Section != was.Section && (len(h.signs()) < 2 || len(h.signs()) < 3 && was.Section != "" && slices.ContainsFunc(page.Nodes, titlesOldSection)):
		return "it is in another part of the page"
	// Many links lead to one address.
	case len(h.signs()) < 2 && (len(h.marks) == 0 || h.marks[0] == "address" && len(was.Neighbours) > 0):
		return "nothing else shows that it is the same"
	case slices.Contains(was.Neighbours, now.Name):
		return "it was already there beside it"
	case slices.ContainsFunc(step.Variables(was.Name), func(name string) bool { return !slices.Contains(step.Variables(now.Name), name) }):
		return "it lacks the value that the test gave it, so it is another record, or an older one"
	case now.Name == was.Name:
		return "its name is the same, so it is the rest of the description that no longer fits"
	}
	judge := h.renaming.Conflict
	// What a link or a field does lies in its address, or in the names by which it is sent.
	if slices.Contains(h.marks, "address") || family(now.Type) != "button" && len(h.marks) > 1 {
		judge = h.renaming.Contradiction
	}
	if reason, conflict := judge(); conflict {
		return "it means something else: " + reason
	}
	return ""
}

// reword puts the new name into the description. If that does not single the heir out, then the rest of the
// description, such as "the first" or a row, speaks against it.
func (s *Search) reword(page *dom.Snapshot, was *lock.Fingerprint, heir *dom.Node) (wording, objection string) {
	oldName := regexp.MustCompile(`(?i)["'“‘]?` + regexp.QuoteMeta(was.Name) + `["'”’]?`)
	description := dom.Normalize(s.Query.Target.Text)
	if place := oldName.FindStringIndex(description); place != nil && was.Name != "" && heir.Name() != "" {
		query := s.Query
		query.Target = step.Describe(description[:place[0]]+step.Quote(heir.Name())+description[place[1]:], s.Expand)
		if match.Find(page, query).Node == heir {
			return query.Target.Text, ""
		}
		if was.Row != "" && (s.isPlaced() || mayBeData(was)) {
			return "", "the rest of the description does not fit it"
		}
	}
	if wording, ok := match.Wording(page, heir, s.Query.Purpose); ok {
		return wording, ""
	}
	return heir.Selector(), ""
}
