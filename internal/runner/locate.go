package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	maxCandidates = 5
	bySelector    = "selector"
)

var selectorPattern = regexp.MustCompile("(?is)^[`\"']?(css|xpath|testid)\\s*=\\s*(.+)$")

// purpose says what kind of element the step's verb can use.
func (c *current) purpose() match.Purpose {
	switch c.Verb {
	case step.Fill, step.Append, step.Clear, step.PickDate:
		return match.Fill
	case step.Select, step.Choose, step.ChooseMany, step.Pick, step.AssertSelected:
		return match.Choose
	case step.Check, step.Uncheck, step.TurnOn, step.TurnOff:
		return match.Toggle
	case step.Attach:
		return match.Attach
	case step.Set:
		return match.Set
	case step.RememberValue, step.AssertValue, step.AssertEnabled, step.AssertDisabled, step.AssertFocused, step.AssertEmpty, step.Press, step.Focus,
		step.AssertChecked, step.AssertUnchecked, step.AssertOn, step.AssertOff, step.AssertIsSelected, step.AssertHref, step.AssertOpen, step.AssertClosed,
		step.AssertRequired, step.AssertReadOnly:
		return match.ReadField
	case step.RememberText, step.ScrollTo, step.Scroll, step.OpenTab, step.Close:
		return match.Read
	default:
		if c.Verb.IsCheck() {
			return match.Read
		}
		return match.Click
	}
}

func (c *current) query(description string, purpose match.Purpose) match.Query {
	return match.Query{Description: description, Purpose: purpose, Expand: c.expandQuietly}
}

// locate finds the step's own element in one look.
func (c *current) locate(ctx context.Context, now moment) (*dom.Node, error) {
	c.node, c.page = nil, now.page
	if c.Whole != nil {
		if whole := match.Find(now.page, c.query(step.Quote(c.Whole.Target), c.purpose())); whole.Node != nil && whole.Quality == match.Exact {
			c.Target, c.absorbed, c.Whole, c.search = c.Whole.Target, c.Whole.Replaces, nil, nil
		}
	}
	if c.Control != nil {
		if err := c.chooseGiven(ctx, now.page); err != nil {
			return nil, err
		}
	} else if nodes, isSelector, err := c.selected(ctx, now.page, c.Target); isSelector {
		if c.choice = (resolve.Choice{Result: only(nodes), By: bySelector}); err != nil {
			return nil, err
		}
	} else {
		if c.search == nil {
			told := c.Step
			told.Value = "…"
			c.search = &resolve.Search{
				Options: c.runner.options.Resolve, Query: c.query(c.Target, c.purpose()), Remembered: c.usual, Acts: c.heals(),
				Sentence: c.Mask(c.expandQuietly(step.Narrate(told, step.Control{}, step.Control{}))), Generalize: c.generalize,
			}
		}
		c.choice = c.search.Choose(ctx, now.page, now.patient)
		c.settleTie()
	}
	if c.node = c.choice.Node; c.node == nil {
		return nil, c.refusal(now.page, c.Target, c.purpose(), c.choice.Result)
	}
	if c.choice.By == resolve.ByHeal && c.runner.options.Resolve.Healing == resolve.HealFail {
		return nil, &failure{
			trouble: result.BadHeal, message: fmt.Sprintf("%s has become %s, and --heal fail forbids following it", c.choice.Was.Name, c.label(c.node)),
			suggestion: "write: " + strings.Replace(c.Text, c.Target, c.choice.Wording, 1),
		}
	}
	if c.node.Secret {
		c.secrets.Add(c.node.Value)
	}
	return c.node, nil
}

// heals is false for the steps that only read: what they read feeds a check.
func (c *current) heals() bool {
	return !c.Verb.IsCheck() && c.Verb != step.RememberText && c.Verb != step.RememberValue
}

// find matches a description without the lock or a model.
func (c *current) find(ctx context.Context, page *dom.Snapshot, description string, purpose match.Purpose) (match.Result, error) {
	if c.Control != nil && description == c.Target {
		return c.findGiven(ctx, page, c.Control, purpose)
	}
	if nodes, isSelector, err := c.selected(ctx, page, description); isSelector {
		return only(nodes), err
	}
	return match.Find(page, c.query(description, purpose)), nil
}

func only(nodes []*dom.Node) match.Result {
	if len(nodes) == 1 {
		return match.Result{Node: nodes[0], Quality: match.Exact}
	}
	return match.Result{Tied: nodes}
}

// selected returns the visible elements that a description picks, if it is a selector.
func (c *current) selected(ctx context.Context, page *dom.Snapshot, description string) (nodes []*dom.Node, isSelector bool, err error) {
	description = strings.TrimSpace(description)
	parts := selectorPattern.FindStringSubmatch(description)
	if parts == nil {
		return nil, false, nil
	}
	language, source := strings.ToLower(parts[1]), parts[2]
	if opening := description[:1]; strings.ContainsAny(opening, "`\"'") {
		source = strings.TrimSuffix(source, opening)
	}
	source = c.expandQuietly(source)
	usable := func(n *dom.Node) bool { return n != nil && (n.Shown() || c.Verb == step.Attach) }
	if language == "testid" {
		for _, n := range page.Nodes {
			if _, id := n.TestID(); id == strings.Trim(source, `"'`) && usable(n) {
				nodes = append(nodes, n)
			}
		}
		return nodes, true, nil
	}
	refs, err := c.tab.Select(ctx, language, source)
	if invalid := (*browser.ScriptError)(nil); errors.As(err, &invalid) {
		return nil, true, badStep("%q is not a valid %s selector", source, language)
	}
	for _, ref := range refs {
		if n := page.Find(ref); usable(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes, true, err
}

// refusal says why no element was chosen, and what to write instead.
func (c *current) refusal(page *dom.Snapshot, description string, purpose match.Purpose, found match.Result) *failure {
	shown := strings.TrimSpace(c.expandQuietly(description))
	if names := match.QuotedNames(shown); len(names) == 1 && len([]rune(shown)) == len([]rune(names[0]))+2 {
		shown = names[0]
	}
	if len(found.Tied) > 1 {
		f := notYet(result.Ambiguous, `%d elements match "%s" equally well`, len(found.Tied), shown)
		f.elaborate = func(f *failure) {
			for _, n := range found.Tied[:min(len(found.Tied), maxCandidates)] {
				line := c.label(n)
				if wording, ok := match.Wording(page, n, purpose); ok {
					line += ", which you can call: " + wording
				}
				f.notes, f.nearest = append(f.notes, line), append(f.nearest, c.label(n))
			}
			f.suggestion = "say which one: by its row, section or neighbour, or as the first or the last"
		}
		return f
	}
	f := notYet(result.NotFound, `could not find an element matching "%s"`, shown)
	f.elaborate = func(f *failure) {
		if found.Why != "" {
			f.notes = append(f.notes, found.Why)
		}
		for _, n := range found.Nearest {
			f.nearest = append(f.nearest, c.label(n))
		}
		if len(f.nearest) > 0 {
			f.notes = append(f.notes, "nearest: "+strings.Join(f.nearest, ", "))
		}
		for _, n := range slices.Concat(found.Nearest, match.Eligible(page, purpose)) {
			line := fmt.Sprintf("role=%s name=%q", roleOf(n), clip(c.Mask(n.Name()), maxNameRunes))
			if len(f.domCandidates) == maxCandidates {
				break
			} else if !slices.Contains(f.domCandidates, line) {
				f.domCandidates = append(f.domCandidates, line)
			}
		}
		f.suggestion = "use the name that the page shows, or add the step that brings the element up"
	}
	return f
}

func roleOf(n *dom.Node) string {
	if n.Role != "" {
		return n.Role
	}
	return n.ControlType()
}
