package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

func state(read func(*dom.Node) dom.State, yes, no string, lasting bool) entry {
	return entry{inState(read), Traits{Purpose: match.ReadField, lasting: lasting, states: [2]string{yes, no}}}
}

func inState(read func(*dom.Node) dom.State) func(Case) Verdict {
	judge := onElement(func(c Case, found match.Result) Verdict { return c.stated(found.Node, read(found.Node)) })
	return func(c Case) Verdict {
		v := judge(c)
		if v.Node == nil || v.Node.Widget() || c.Pinned || read(v.Node) != dom.NotApplicable {
			return v
		}
		// Plain words stand for the control that is called by them.
		q := c.Query()
		q.Filter = func(n *dom.Node) bool { return n.Widget() && read(n) != dom.NotApplicable }
		if control := match.Find(c.Page, q); control.Node != nil && control.Quality == match.Exact {
			c.Found = &control
			return judge(c)
		}
		return v
	}
}

// stated judges a state that the element must have: plain text is neither checked nor unchecked.
func (c Case) stated(n *dom.Node, state dom.State) Verdict {
	words := TraitsOf(c.Verb).states
	v := Verdict{Node: n, Truth: truthOf(state == dom.True)}
	actual := words[1]
	switch state {
	case dom.NotApplicable:
		suggestion := "check for what the state changes on the page"
		if !n.Widget() {
			suggestion = "if you mean the word that the page shows, put it in quotes: " + step.Quote(Expected(c.Step))
		}
		return Verdict{Node: n, Reason: unknown(suggestion, "%s does not show whether it is %s", c.Label(n), Expected(c.Step)).Reason}
	case dom.Mixed:
		v.Truth, actual = Unknown, "only partly "+words[0]
		if n.Checked == dom.NotApplicable {
			actual = "greyed out, though nothing says that it is disabled"
		}
	case dom.True:
		actual = words[0]
	case dom.False:
	}
	v.Reason = failure.NotYet(result.Mismatch, "%s is %s", c.Label(n), actual)
	v.Reason.Actual = actual
	return v
}

func mixedness(n *dom.Node) dom.State {
	if state := n.Tickedness(); state != dom.NotApplicable {
		return dom.StateFrom(state == dom.Mixed)
	}
	return dom.NotApplicable
}

func focus(n *dom.Node) dom.State {
	if n.Closest((*dom.Node).Interactive) == nil && !n.HasAttr("tabindex") && !slices.ContainsFunc(n.Descendants(), (*dom.Node).Interactive) {
		return dom.NotApplicable
	}
	own := cmp.Or(n.Closest((*dom.Node).Widget), n)
	return dom.StateFrom(slices.ContainsFunc(own.Subtree(), func(inner *dom.Node) bool { return inner.Focused }))
}

// requiredness does not call a field optional whose label says otherwise to a person.
func requiredness(n *dom.Node) dom.State {
	n = cmp.Or(n.StandsFor, n)
	if slices.ContainsFunc(append(n.Radios(), n), func(each *dom.Node) bool { return each.Required }) {
		return dom.True
	}
	label := ""
	for _, each := range n.Labels {
		label += strings.ToLower(each.PlainText())
		if at := slices.Index(each.Parent.Children, each) + 1; at < len(each.Parent.Children) && each.Parent.Children[at].PlainText() == "*" {
			label += "*"
		}
	}
	if !n.FormControl() || strings.Contains(label, "*") || strings.Contains(label, "required") {
		return dom.NotApplicable
	}
	return dom.False
}

// readOnliness does not judge a disabled field, which is neither.
func readOnliness(n *dom.Node) dom.State {
	if !n.ReadOnly && (!n.FormControl() || n.IsDisabled()) {
		return dom.NotApplicable
	}
	return dom.StateFrom(n.ReadOnly)
}

// isSelected also finds the options of native selects, which are not elements of the page.
func isSelected(c Case) Verdict {
	v := inState((*dom.Node).Selectedness)(c)
	name := c.Subject.Head().Name
	if name == nil || v.Truth != Unknown && v.Node.Tag != "select" {
		return v
	}
	named := func(o dom.Option) bool { return strings.EqualFold(o.Label, dom.Normalize(name.Text)) }
	lists := slices.DeleteFunc(slices.Clone(c.Page.Nodes), func(n *dom.Node) bool { return !n.Shown() || !slices.ContainsFunc(n.Options, named) })
	if len(lists) != 1 || len(c.Subject.Plainly()) > 1 {
		return v
	}
	chosen := widget.Chosen(lists[0]).Labels
	return c.compared(truthOf(lists[0].Options[slices.IndexFunc(lists[0].Options, named)].Selected), c.Label(lists[0])+" is set to", strings.Join(chosen, ", "))
}

func isLoaded(c Case, found match.Result) Verdict {
	state := dom.NotApplicable
	for _, n := range found.Node.Subtree() {
		source := n.Source()
		came, asked := c.Loads[source]
		switch {
		case !n.Visible && n.Tag != "img":
		case n.Broken || n.Loading || n.IsPlaceholder() || n.Tag == "iframe" && n.Blank(),
			strings.HasPrefix(source, "chrome-error:"), strings.HasPrefix(source, "http") && !came && (asked || n.Tag != "iframe"):
			return c.stated(found.Node, dom.False)
		case n.Picture() || n.Tag == "iframe" || n.Tag == "canvas" || n.IsRecord():
			state = dom.True
		}
	}
	return c.stated(found.Node, state)
}
