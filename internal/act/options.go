package act

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

func (a *Action) noOption(page *dom.Snapshot, control *dom.Node, found match.Result) *failure.Failure {
	if len(found.Tied) > 1 {
		return failure.NotYet(result.Ambiguous, "%s has %d options named %s", a.Label(control), len(found.Tied), a.Quote(a.Value))
	}
	f := failure.NotYet(result.NotFound, "%s has no option %s", a.Label(control), a.Quote(a.Value))
	f.Elaborate = func(f *failure.Failure) { a.listOffers(f, OptionNames(page, control)) }
	return f
}

// OptionNames lists the first choices of a control, or else of the list that is open.
func OptionNames(page *dom.Snapshot, control *dom.Node) (names []string) {
	for _, option := range control.Options {
		if option.Label != "" && option.Value != "" && !option.Disabled {
			names = append(names, option.Label)
		}
	}
	for _, radio := range control.Radios() {
		names = append(names, radio.Name())
	}
	if len(names) == 0 && page != nil {
		for _, n := range page.Nodes {
			if n.IsOption() && n.Visible {
				names = append(names, n.Name())
			}
		}
	}
	return names[:min(len(names), maxListedOptions)]
}

// nameOptionByPlace gives a step such as "Pick the second option" the name of that option.
func (a *Action) nameOptionByPlace() error {
	var names []string
	options := cmp.Or(a.Node.StandsFor, a.Node).Options
	for i, option := range options {
		if isPrompt := i == 0 && (option.Value == "" || widget.IsPrompt(option.Label)); !isPrompt && option.Label != "" {
			names = append(names, option.Label)
		}
	}
	for _, radio := range a.Node.Radios() {
		names = append(names, radio.Name())
	}
	if len(names) == 0 && len(options) == 0 && a.Node.Tag != "select" {
		// A list that the page draws may hold only some of its options at a time.
		return failure.BadStep("the options of %s can't be counted", a.Label(a.Node)).Suggesting("name the option")
	}
	place, err := strconv.Atoi(a.Extra)
	if err != nil {
		place = len(names)
	}
	if place < 1 || place > len(names) {
		return failure.NotYet(result.NotFound, "%s has too few options: %d", a.Label(a.Node), len(names))
	} else if slices.Index(names, names[place-1]) < place-1 {
		return failure.BadStep("%s has several options named %s", a.Label(a.Node), a.Quote(names[place-1]))
	}
	a.Value = names[place-1]
	return nil
}

// optionAt finds an option of a native select by its label, or failing that by its value. It takes no part of a label.
func optionAt(list *dom.Node, value string) int {
	want := dom.Normalize(value)
	for _, fits := range []func(dom.Option) bool{
		func(o dom.Option) bool { return dom.Normalize(o.Label) == want },
		func(o dom.Option) bool {
			return strings.EqualFold(strings.Trim(dom.Normalize(o.Label), " -–—.…"), want)
		},
		func(o dom.Option) bool { return o.Value == value && strings.Trim(value, "0123456789") != "" },
	} {
		if i := slices.IndexFunc(list.Options, fits); i >= 0 {
			return i
		}
	}
	return -1
}

func (a *Action) selectNative(ctx context.Context, list *dom.Node, values []string) error {
	if optionAt(list, a.Value) >= 0 {
		values = []string{a.Value} // A label may have a comma of its own.
	}
	if len(values) > 1 && !list.HasAttr("multiple") {
		return failure.BadStep("%s takes only one option", a.Label(list))
	}
	var positions []int
	var labels []string
	for _, value := range values {
		i := optionAt(list, value)
		if i < 0 {
			return a.noOption(nil, list, match.Result{})
		}
		if list.Options[i].Disabled {
			return failure.NotYet(result.NotReady, "option %s of %s is disabled", a.Quote(value), a.Label(list))
		}
		positions, labels = append(positions, i), append(labels, list.Options[i].RawLabel)
	}
	if a.Verb == step.Select {
		a.Verb = step.Choose
	}
	a.Result = choice{Action: a, control: list, before: a.Page, wanted: labels}.result
	return a.selectAt(ctx, list, positions)
}

func (a *Action) selectAt(ctx context.Context, list *dom.Node, positions []int) error {
	labels := []string{}
	for _, at := range positions {
		labels = append(labels, list.Options[at].RawLabel)
	}
	return a.About(list, a.Tab.SelectOptions(ctx, list.Ref, Handle(list), positions, labels))
}
