// Package resolve decides which element a step means: by the text matcher, the lock, a model, or healing.
package resolve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/target"
)

// Mode says who matches descriptions to elements.
type Mode string

// The modes. The zero value is Auto.
const (
	Auto       Mode = "auto"  // The model is asked when nothing else is sure.
	ModelFirst Mode = "model" // The model is asked first, on every step that the lock does not know.
	TextOnly   Mode = "text"  // The model is never asked.
)

// Healing says what happens when a remembered control has changed.
type Healing string

// The policies. The zero value is HealPass.
const (
	HealPass Healing = "pass" // Follow it, and report that.
	HealFail Healing = "fail" // Fail, and say which control it has become.
	HealOff  Healing = "off"  // Do not look for it.
)

// Who may decide.
const (
	ByText  = "text"
	ByLock  = "lock"
	ByModel = "model"
	ByHeal  = "heal"
)

// Options is how a run resolves. The zero value has no model.
type Options struct {
	Mode    Mode
	Healing Healing
	Adviser *llm.Adviser
}

// Search is one step's search for its element, which may take many looks at the page.
type Search struct {
	Options
	Query match.Query
	// Sentence is the step, for the model. It holds no secret.
	Sentence string
	// Remembered is the step's entry in the lock, or nil.
	Remembered *lock.Step
	// Acts says that the step is an action. A check never heals.
	Acts bool
	// Unadvised keeps the model out of a step that its choice could pass wrongly, as a check that almost any element bears out.
	Unadvised bool
	// Expand gives variables their values.
	Expand func(string) string
	// Generalize takes out of a page's text the secrets and the values that differ from run to run.
	Generalize func(string) string

	asked  bool
	advice advice
}

// Choice is the outcome of one look.
type Choice struct {
	// Result holds the element, or else the candidates and the reason for refusing.
	match.Result
	By    string
	Model string
	// Was is set when the element is a remembered one that has changed.
	Was *lock.Fingerprint
	// Wording describes such an element as it is now.
	Wording string
}

// Choose looks for the element. Until patient is set, it takes only sure answers: the page may yet bring a better one.
func (s *Search) Choose(ctx context.Context, page *dom.Snapshot, patient bool) Choice {
	text := Choice{Result: match.Find(page, s.Query), By: ByText}
	var was *lock.Fingerprint
	if s.Remembered != nil {
		was = s.Remembered.Element
	}
	if s.Mode == ModelFirst && was == nil && len(text.Tied) == 0 && (text.Node != nil || patient) {
		if advised, ok := s.advise(ctx, page); ok {
			return advised
		}
	}
	switch {
	case text.Node != nil && (was == nil || s.isNamedExactly(was, text) || s.stillFits(was, text.Node) && !s.knowsAnother(page, was, text.Node)):
		return text
	case len(text.Tied) > 0:
		// A name that has gained words may fit the description no better than other names do.
		if choice := s.breakTie(page, was, text); choice.Node != nil || was == nil || !patient || text.Quality == match.Exact {
			return choice
		}
		return s.heal(page, was, text)
	case was != nil && s.Remembered.Model != "":
		if node := s.recall(page, was); node != nil {
			return Choice{Result: found(node, "the lock remembers a model's choice"), By: ByLock, Model: s.Remembered.Model}
		}
		text.Why = meant(was)
	}
	if text.Node != nil {
		text.Result = match.Result{Nearest: []*dom.Node{text.Node}, Why: meant(was)}
	}
	switch {
	case !patient:
		return text
	case was != nil:
		// A model must not talk a step past a control that has gone.
		return s.heal(page, was, text)
	}
	if advised, ok := s.advise(ctx, page); ok {
		return advised
	}
	text.Why = strings.Trim(text.Why+"; "+s.advice.failure, "; ")
	return text
}

func meant(was *lock.Fingerprint) string {
	return fmt.Sprintf("in an earlier pass, the step meant %s %q", was.Type, was.Name)
}

func found(node *dom.Node, why string) match.Result {
	return match.Result{Node: node, Quality: match.Paraphrase, Why: why}
}

// isNamedExactly tells an exact match from one that lacks a small word of the remembered name, as "Send" does of "Send to".
func (s *Search) isNamedExactly(was *lock.Fingerprint, text Choice) bool {
	return text.Quality == match.Exact && (!was.Exact || !text.ByKind && !hasLostWords(was.Name, s.nameOf(text.Node)))
}

func hasLostWords(oldName, newName string) bool {
	was, now := lexicon.Split(oldName), lexicon.Split(newName)
	return len(now) > 0 && len(now) < len(was) && lexicon.Index(was, now, lexicon.Word.SameText) >= 0
}

// stillFits reports whether a loose match may stand where the lock remembers an element.
func (s *Search) stillFits(was *lock.Fingerprint, node *dom.Node) bool {
	name := s.nameOf(node)
	if was.Exact && node.ControlType() != was.Type && (!node.Widget() || was.Type == "label") {
		return false
	}
	if !was.Exact && s.Remembered.Model == "" || strings.EqualFold(name, was.Name) {
		return true
	}
	// Another sort of control with another name is left to healing, which asks for more.
	if was.Exact && node.ControlType() != was.Type && len(evidence(was, s.identify(node))) == 0 {
		return false
	}
	// Words that a name has gained may make it another control's, as in "Save search". Healing checks what that does.
	if now := s.identify(node); was.Exact && (contradicts(was, now) || s.Acts && len(evidence(was, now)) == 0 && gainsOnlyWords(was.Name, name)) {
		return false
	}
	_, conflict := match.Rename(was.Name, name).Conflict()
	// A name may have gained a count or a word, as "Inbox" becomes "Inbox 3".
	return !conflict && !slices.Contains(was.Neighbours, name) && dom.NewText(strings.ToLower(name)).Contains(strings.ToLower(was.Name))
}

// gainsOnlyWords tells a longer name from one that has gained a count, with or without its unit.
func gainsOnlyWords(oldName, newName string) bool {
	was := lexicon.Split(oldName)
	gained := slices.DeleteFunc(lexicon.Split(newName), func(w lexicon.Word) bool { return slices.ContainsFunc(was, w.SameText) })
	return len(gained) > 0 && !slices.ContainsFunc(gained, lexicon.Word.IsNumber)
}

// knowsAnother reports whether another element than a loose match has the marks that the lock remembers. What a
// description picks by its order may rightly be another each time.
func (s *Search) knowsAnother(page *dom.Snapshot, was *lock.Fingerprint, loose *dom.Node) bool {
	ordered := slices.ContainsFunc(s.Query.Target.Plainly(), func(p target.Part) bool { return p.Likeliest().Order != 0 })
	if ordered || strings.EqualFold(s.nameOf(loose), was.Name) || len(evidence(was, s.identify(loose))) > 0 {
		return false
	}
	return slices.ContainsFunc(s.heirsOf(page, was), func(h heir) bool { return len(h.marks) > 0 && !h.node.Contains(loose) && !loose.Contains(h.node) })
}

// breakTie picks the remembered element from among namesakes that have joined it.
func (s *Search) breakTie(page *dom.Snapshot, was *lock.Fingerprint, tie Choice) Choice {
	if was == nil {
		return tie
	}
	var same []*dom.Node
	for _, node := range tie.Tied {
		now := s.identify(node)
		if now.Row == was.Row && !contradicts(was, now) && (len(evidence(was, now)) > 0 || now.Section == was.Section && cmp.Or(was.Row, was.Section) != "") {
			same = append(same, node)
		}
	}
	if len(same) > 1 {
		same = slices.DeleteFunc(same, func(node *dom.Node) bool { return s.identify(node).Section != was.Section })
	}
	if len(same) != 1 {
		return tie
	}
	choice := Choice{Result: found(same[0], fmt.Sprintf("%d elements fit, and the lock remembers this one", len(tie.Tied))), By: ByLock}
	choice.Wording, _ = match.Wording(page, same[0], s.Query.Purpose)
	return choice
}

// recall finds the element that a model once chose, if it is there unchanged.
func (s *Search) recall(page *dom.Snapshot, was *lock.Fingerprint) *dom.Node {
	var same []*dom.Node
	for _, node := range s.eligible(page) {
		if node.ControlType() != was.Type || s.nameOf(node) != was.Name {
			continue
		}
		if now := s.identify(node); now.Row == was.Row && (now.Section == was.Section || len(evidence(was, now)) > 0) && !contradicts(was, now) {
			same = append(same, node)
		}
	}
	if len(same) > 1 {
		same = slices.DeleteFunc(same, func(node *dom.Node) bool { return s.identify(node).Section != was.Section })
	}
	if len(same) > 1 {
		same = slices.DeleteFunc(same, func(node *dom.Node) bool { return len(evidence(was, s.identify(node))) == 0 })
	}
	if len(same) != 1 {
		return nil
	}
	return same[0]
}

func (s *Search) eligible(page *dom.Snapshot) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(match.Eligible(page, s.Query.Purpose)), func(node *dom.Node) bool {
		return s.Query.Within != nil && !s.Query.Within.Contains(node) || s.Query.Filter != nil && !s.Query.Filter(node)
	})
}

// Remember returns what the lock should hold of a choice. A healed or tie-broken step keeps what it had, so that it is
// reported until the test is reworded.
func (s *Search) Remember(choice Choice) (element *lock.Fingerprint, model string) {
	if choice.By == ByHeal || choice.By == ByLock {
		return s.Remembered.Element, s.Remembered.Model
	}
	element = s.identify(choice.Node)
	element.Exact = choice.By == ByText && choice.Quality == match.Exact && s.names(element.Name)
	if s.Acts {
		element.Neighbours = s.neighbours(choice.Node, maxNeighbours)
	}
	if !element.Exact && choice.By != ByModel && lock.Volatile(element.Name) {
		element.Name = ""
	}
	return element, choice.Model
}

// names reports whether the description spells a name out.
func (s *Search) names(name string) bool {
	return name != "" && strings.Contains(strings.ToLower(dom.Normalize(s.Query.Target.Text)), strings.ToLower(name))
}
