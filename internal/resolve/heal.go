package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// heal follows a remembered control that the description no longer names. It refuses unless the page's own marks point
// at exactly one element, in the same place, whose meaning has not changed.
func (s *Search) heal(page *dom.Snapshot, was *lock.Fingerprint, refusal Choice) Choice {
	if !s.Acts || s.Healing == HealOff {
		return refusal
	}
	var heirs []*dom.Node
	for _, node := range s.eligible(page) {
		if now := s.identify(node); len(evidence(was, now)) > 0 && now.Row == was.Row && family(now.Type) == family(was.Type) {
			heirs = append(heirs, node)
		}
	}
	if len(heirs) > 1 {
		heirs = slices.DeleteFunc(heirs, func(node *dom.Node) bool { return s.section(node) != was.Section })
	}
	if len(heirs) != 1 {
		return refusal
	}
	heir, now := heirs[0], s.identify(heirs[0])
	wording, objection := s.reword(page, was, heir)
	if reason := objectTo(was, now); reason != "" {
		objection = reason
	}
	if objection != "" {
		refusal.Nearest = append([]*dom.Node{heir}, slices.DeleteFunc(refusal.Nearest, func(n *dom.Node) bool { return n == heir })...)
		refusal.Why = fmt.Sprintf("%s %q has the %s that %q had, but %s", now.Type, now.Name, evidence(was, now)[0], was.Name, objection)
		return refusal
	}
	why := "it has the same " + strings.Join(evidence(was, now), " and ") + " as when the test last passed"
	return Choice{Result: found(heir, why), By: ByHeal, Was: was, Wording: wording}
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

func objectTo(was, now *lock.Fingerprint) string {
	switch {
	case contradicts(was, now):
		return "its other marks differ"
	case now.Section != was.Section:
		return "it is in another part of the page"
	case slices.Contains(was.Neighbours, now.Name):
		return "it was already there beside it"
	case now.Name == was.Name:
		return "its name is the same, so it is the rest of the description that no longer fits"
	}
	if reason, conflict := match.Conflict(was.Name, now.Name); conflict && now.Name != "" {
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
		if was.Row != "" {
			return "", "the rest of the description does not fit it"
		}
	}
	if wording, ok := match.Wording(page, heir, s.Query.Purpose); ok {
		return wording, ""
	}
	return heir.Selector(), ""
}
