package runner

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

type elementCheck = func(*current, context.Context, *dom.Node) verdict

// stateWord names a state and its opposite.
type stateWord struct{ yes, no string }

func (w stateWord) known() bool { return w.yes != "" }

func (w stateWord) expected(negated bool) string {
	if negated {
		return w.no
	}
	return w.yes
}

func stateWords() map[step.Verb]stateWord {
	return map[step.Verb]stateWord{
		step.AssertEnabled: {"enabled", "disabled"}, step.AssertDisabled: {"disabled", "enabled"},
		step.AssertChecked: {"checked", "not checked"}, step.AssertUnchecked: {"not checked", "checked"},
		step.AssertOn: {"on", "off"}, step.AssertOff: {"off", "on"},
		step.AssertOpen: {"open", "closed"}, step.AssertClosed: {"closed", "open"},
		step.AssertFocused: {"focused", "not focused"}, step.AssertLoaded: {"loaded", "not loaded"},
		step.AssertIsSelected: {"selected", "not selected"},
		step.AssertRequired:   {"required", "not required"}, step.AssertReadOnly: {"read-only", "not read-only"},
	}
}

func elementChecks() map[step.Verb]elementCheck {
	checked := func(n *dom.Node) dom.State { return n.Checked }
	return map[step.Verb]elementCheck{
		step.AssertEnabled: state(usable, dom.True), step.AssertDisabled: state(usable, dom.False),
		step.AssertChecked: state(checked, dom.True), step.AssertUnchecked: state(checked, dom.False),
		step.AssertOn: state(checked, dom.True), step.AssertOff: state(checked, dom.False),
		step.AssertOpen: state(openness, dom.True), step.AssertClosed: state(openness, dom.False),
		step.AssertFocused: state(hasFocus, dom.True), step.AssertLoaded: state(loaded, dom.True),
		step.AssertIsSelected: state(selectedness, dom.True),
		step.AssertRequired:   state(requiredness, dom.True), step.AssertReadOnly: state(readOnliness, dom.True),

		step.AssertText:         text("has text", dom.Text.Equals, (*dom.Node).Text),
		step.AssertContainsText: (*current).contains,
		step.AssertAlt:          text("has alt text", dom.Text.Equals, func(n *dom.Node) dom.Text { return dom.NewText(n.Attr("alt")) }),
		step.AssertTooltip:      text("says", dom.Text.Contains, saying),
		step.AssertEmpty:        (*current).isEmpty,
		step.AssertMatches:      (*current).matches,
		step.AssertValue:        (*current).hasValue,
		step.AssertSelected:     (*current).hasOption,
		step.AssertActiveTab:    (*current).hasOption,
		step.AssertHref:         (*current).pointsTo,
		step.AssertAttribute:    (*current).hasAttribute,
		step.AssertRowContains:  (*current).hasRow,
		step.AssertRowCount:     count("rows", (*dom.Node).Rows),
		step.AssertItemCount:    count("items", (*dom.Node).Items),
		step.AssertNumber:       (*current).hasNumber,
	}
}

// state checks a state that the element must have: plain text is neither checked nor unchecked.
func state(read func(*dom.Node) dom.State, wanted dom.State) elementCheck {
	return func(c *current, _ context.Context, n *dom.Node) verdict {
		words, found := stateWords()[c.Verb], read(n)
		if found == dom.NotApplicable {
			f := notYet(result.Mismatch, "%s does not show whether it is %s", c.label(n), words.yes)
			if !n.Widget() {
				f.suggestion = "if you mean the word that the page shows, put it in quotes: " + step.Quote(words.yes)
			}
			return verdict{problem: f}
		}
		v := verdict{holds: found == wanted, says: c.label(n) + " is", actual: words.expected(found != wanted)}
		if found == dom.Mixed {
			v.actual = "partly checked"
		}
		return v
	}
}

func usable(n *dom.Node) dom.State {
	if !disabled(n) && n.Closest((*dom.Node).Interactive) == nil && n.Control == nil && len(n.Radios()) == 0 {
		return dom.NotApplicable
	}
	return dom.StateFrom(!disabled(n))
}

func openness(n *dom.Node) dom.State {
	if found := expanded(n); found != dom.NotApplicable || !n.IsDialog() && n.Role != "menu" && n.Role != "listbox" {
		return found
	}
	return dom.True
}

func hasFocus(n *dom.Node) dom.State {
	return dom.StateFrom(n.Focused || slices.ContainsFunc(n.Descendants(), func(inner *dom.Node) bool { return inner.Focused }))
}

func loaded(n *dom.Node) dom.State {
	return dom.StateFrom(!slices.ContainsFunc(append([]*dom.Node{n}, n.Descendants()...), func(each *dom.Node) bool { return each.Broken || each.Loading }))
}

func selectedness(n *dom.Node) dom.State {
	for _, each := range []*dom.Node{n, n.Parent} {
		if each != nil && cmp.Or(each.Selected, each.Checked) != dom.NotApplicable {
			return cmp.Or(each.Selected, each.Checked)
		}
	}
	marked := func(each *dom.Node) bool {
		return each != nil && (each.HasClassWord("active", "selected", "current") || each.HasAttr("aria-current") && each.Attr("aria-current") != "false")
	}
	return dom.StateFrom(marked(n) || n.Parent != nil && len(n.Parent.Children) == 1 && marked(n.Parent))
}

func text(says string, fits func(dom.Text, string) bool, read func(*dom.Node) dom.Text) elementCheck {
	return func(c *current, _ context.Context, n *dom.Node) verdict {
		found := read(n)
		return verdict{holds: fits(found, c.Value), says: c.label(n) + " " + says, actual: found.String()}
	}
}

func saying(n *dom.Node) dom.Text {
	if tooltip := n.Tooltip(); tooltip != "" && !n.HasText() {
		return dom.NewText(tooltip)
	}
	return n.Text()
}

func (c *current) isEmpty(_ context.Context, n *dom.Node) verdict {
	held := n.Text().String()
	switch {
	case n.Tag == "select" && !n.HasAttr("multiple") && n.Value == "", n.IsTable() && len(n.Rows()) == 0:
		held = ""
	case n.Tag == "input" || n.Tag == "textarea":
		held = n.Value
	}
	return verdict{holds: held == "", says: c.label(n) + " holds", actual: held}
}

func (c *current) matches(_ context.Context, n *dom.Node) verdict {
	pattern, err := regexp.Compile(c.Value)
	if err != nil {
		return verdict{problem: badStep("%v", err)}
	}
	found := n.Text()
	return verdict{holds: pattern.MatchString(found.String()) || pattern.MatchString(found.Source()), says: c.label(n) + " has text", actual: found.String()}
}

func (c *current) hasValue(ctx context.Context, n *dom.Node) verdict {
	if n.Tag == "select" || len(n.Radios()) > 0 {
		v := c.hasOption(ctx, n)
		v.holds = v.holds || n.Tag == "select" && n.Value == c.Value
		return v
	}
	held := n.Value
	if n.Tag != "input" && n.Tag != "textarea" {
		held = cmp.Or(n.Attr("aria-valuenow"), n.Value, n.Text().Source())
	}
	return verdict{holds: dom.Normalize(held) == dom.Normalize(c.Value), says: c.label(n) + " has value", actual: held}
}

func (c *current) hasOption(_ context.Context, n *dom.Node) verdict {
	var chosen []string
	for _, option := range cmp.Or(n.StandsFor, n).Options {
		if option.Selected {
			chosen = append(chosen, option.Label)
		}
	}
	offers := len(cmp.Or(n.StandsFor, n).Options) > 0
	for _, inner := range n.Descendants() {
		if !offers && inner.Widget() && inner.Shown() && selectedness(inner) == dom.True {
			chosen = append(chosen, inner.Name())
		}
	}
	// A closed dropdown shows its choice as its own text.
	if len(chosen) == 0 && !offers && len(n.Radios()) == 0 && !showsOptions(n) {
		chosen = []string{n.Text().Source()}
	}
	holds := slices.ContainsFunc(chosen, func(label string) bool { return dom.NewText(label).Equals(c.Value) })
	return verdict{holds: holds, says: c.label(n) + " is set to", actual: strings.Join(chosen, ", ")}
}

func (c *current) pointsTo(_ context.Context, n *dom.Node) verdict {
	link := cmp.Or(n.Closest(func(each *dom.Node) bool { return each.HasAttr("href") }), n)
	wanted, err := c.address(c.Value)
	holds := link.HasAttr("href") && (link.Attr("href") == c.Value || err == nil && link.Href() == wanted.String())
	return verdict{holds: holds, says: c.label(n) + " points to", actual: link.Attr("href")}
}

func (c *current) hasAttribute(ctx context.Context, n *dom.Node) verdict {
	value, has, err := c.tab.Attribute(ctx, n.Ref, c.Extra)
	if err == nil && !has && !c.Negated {
		err = notYet(result.Mismatch, "%s has no attribute %q", c.label(n), c.Extra)
	}
	return verdict{holds: has && value == c.Value, says: "its " + c.Extra + " is", actual: value, problem: err}
}

func (c *current) hasRow(_ context.Context, n *dom.Node) verdict {
	holds := slices.ContainsFunc(n.Rows(), func(row *dom.Node) bool { return row.Text().Contains(c.Value) })
	return verdict{holds: holds, says: c.label(n) + " has text", actual: n.Text().String()}
}

func count(things string, list func(*dom.Node) []*dom.Node) elementCheck {
	return func(c *current, _ context.Context, n *dom.Node) verdict {
		found := len(list(n))
		return c.compare(float64(found), "the number of "+things+" in "+c.label(n)+" is", strconv.Itoa(found))
	}
}

func (c *current) hasNumber(_ context.Context, n *dom.Node) verdict {
	shown := n.Text().String()
	number, err := readNumber(shown)
	if err != nil {
		f := notYet(result.Mismatch, "%s has text %s, which %v", c.label(n), c.quote(shown), err)
		f.actual = shown
		return verdict{problem: f}
	}
	return c.compare(number, c.label(n)+" is", shown)
}

func (c *current) compare(found float64, says, actual string) verdict {
	wanted, err := readNumber(c.Value)
	if err != nil {
		return verdict{problem: badStep("%s %v", c.quote(c.Value), err)}
	}
	holds := map[step.Comparison]bool{
		step.Equal: found == wanted, step.AtLeast: found >= wanted, step.AtMost: found <= wanted, step.Greater: found > wanted, step.Less: found < wanted,
	}
	return verdict{holds: holds[c.Compare], says: says, actual: actual}
}
