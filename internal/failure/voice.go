package failure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// The most characters that a message shows of a name and of a text, and the most elements that it lists.
const (
	MaxName       = 80
	MaxText       = 300
	MaxCandidates = 5
)

// Voice names elements and quotes the page in messages. The zero value knows no secrets.
type Voice struct {
	Secrets *secret.Set
	// Alias, if set, may give an element the name that a program calls it by.
	Alias func(*dom.Node) string
}

// Mask hides the secrets in a text.
func (v Voice) Mask(text string) string {
	if v.Secrets == nil {
		return text
	}
	return v.Secrets.Mask(text)
}

// Clip masks a text and then shortens it. In the other order, half of a secret could stay.
func (v Voice) Clip(text string, limit int) string {
	if runes := []rune(v.Mask(text)); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return v.Mask(text)
}

// Quote shows a page's text in a message.
func (v Voice) Quote(text string) string { return `"` + v.Clip(text, MaxText) + `"` }

// Label names an element in a message.
func (v Voice) Label(n *dom.Node) string {
	if v.Alias != nil && v.Alias(n) != "" {
		return v.Mask(v.Alias(n))
	}
	if name := n.Name(); name != "" {
		return step.Control{Type: n.ControlType(), Name: v.Clip(name, MaxName)}.String()
	}
	return "the unnamed " + n.ControlType()
}

// Refusal says why no element was chosen, and what to write instead.
func (v Voice) Refusal(page *dom.Snapshot, q match.Query, found match.Result) *Failure {
	shown := q.Target.Shown
	if name, only := q.Target.OnlyName(); only {
		shown = name
	}
	if len(found.Tied) > 1 {
		f := NotYet(result.Ambiguous, `%d elements match "%s" equally well`, len(found.Tied), shown)
		f.Elaborate = func(f *Failure) { v.listTied(f, page, q.Purpose, found.Tied) }
		return f.Suggesting("say which one: by its row, section or neighbour, or as the first or the last")
	}
	f := NotYet(result.NotFound, `could not find an element matching "%s"`, shown)
	f.Elaborate = func(f *Failure) { v.listNearest(f, page, q.Purpose, found) }
	return f.Suggesting("use the name that the page shows, or add the step that brings the element up")
}

func (v Voice) listTied(f *Failure, page *dom.Snapshot, purpose match.Purpose, tied []*dom.Node) {
	for _, n := range tied[:min(len(tied), MaxCandidates)] {
		line := v.Label(n)
		if wording, ok := match.Wording(page, n, purpose); ok {
			line += ", which you can call: " + wording
		}
		f.Notes, f.Nearest = append(f.Notes, line), append(f.Nearest, v.Label(n))
	}
}

func (v Voice) listNearest(f *Failure, page *dom.Snapshot, purpose match.Purpose, found match.Result) {
	if found.Why != "" {
		f.Notes = append(f.Notes, found.Why)
	}
	for _, n := range found.Nearest {
		f.Nearest = append(f.Nearest, v.Label(n))
	}
	if len(f.Nearest) > 0 {
		f.Notes = append(f.Notes, "nearest: "+strings.Join(f.Nearest, ", "))
	}
	for _, n := range slices.Concat(found.Nearest, match.Eligible(page, purpose)) {
		line := fmt.Sprintf("role=%s name=%q", cmp.Or(n.Role, n.ControlType()), v.Clip(n.Name(), MaxName))
		if len(f.DOMCandidates) == MaxCandidates {
			break
		} else if !slices.Contains(f.DOMCandidates, line) {
			f.DOMCandidates = append(f.DOMCandidates, line)
		}
	}
}
