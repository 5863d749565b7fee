package runner

import (
	"cmp"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// requiredness does not call a field optional whose label says otherwise to a person.
func requiredness(n *dom.Node) dom.State {
	n = cmp.Or(n.StandsFor, n)
	for _, each := range append(n.Radios(), n) {
		if each.Required {
			return dom.True
		}
	}
	label := ""
	for _, each := range n.Labels {
		label += strings.ToLower(each.PlainText())
	}
	if !n.FormControl() || strings.Contains(label, "*") || strings.Contains(label, "required") {
		return dom.NotApplicable
	}
	return dom.False
}

// readOnliness does not judge a disabled field, which is neither.
func readOnliness(n *dom.Node) dom.State {
	if !n.ReadOnly && (!n.FormControl() || disabled(n)) {
		return dom.NotApplicable
	}
	return dom.StateFrom(n.ReadOnly)
}
