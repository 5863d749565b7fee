package act

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

// choice is what has been chosen in a control.
type choice struct {
	*Action
	control *dom.Node
	before  *dom.Snapshot
	wanted  []string
	// picked is the last option that was clicked, and others the names of those beside it. A native select has neither.
	picked *dom.Node
	others []string
}

func (c choice) result(after Aftermath) error {
	now := after.Page.Successor(c.control)
	if now == nil || !now.Shown() {
		return c.gone(after, c.before)
	}
	shown := widget.Chosen(now)
	chosen := shown.Labels
	if c.picked != nil && widget.TakesSeveral(c.control) {
		if lost := lostChoice(widget.Listed(c.control), now); lost != "" && len(c.control.Entries) > 0 {
			return c.missed(after, c.before, "%s was picked, but %s has lost %s", c.Quote(strings.Join(c.wanted, ", ")), c.Label(c.control), c.Quote(lost))
		}
	}
	if shown.Partial && now.Held() != c.control.Held() && len(now.Entries) > 0 && widget.Count(now) >= max(len(c.wanted), widget.Count(c.control)+c.added()) {
		return nil
	}
	if !slices.ContainsFunc(c.wanted, func(want string) bool { return !c.shows(chosen, want) }) || c.tookItOtherwise(now, chosen, after) {
		return nil
	}
	held := strings.Join(chosen, ", ")
	f := c.missed(after, c.before, "%s was picked, but %s is set to %s", c.Quote(strings.Join(c.wanted, ", ")), c.Label(c.control), c.Quote(held))
	f.Actual = held
	return f
}

// added is how many choices the control has certainly not had before.
func (c choice) added() int {
	was := widget.Chosen(c.control)
	if was.Partial {
		return 1
	}
	return len(slices.DeleteFunc(slices.Clone(c.wanted), func(want string) bool { return c.shows(was.Labels, want) }))
}

// shows allows a control to add to an option's name, but not so that it becomes another option's.
func (c choice) shows(chosen []string, want string) bool {
	return slices.ContainsFunc(chosen, func(label string) bool {
		if strings.EqualFold(label, dom.Normalize(want)) {
			return true
		}
		return c.picked != nil && dom.NewText(strings.ToLower(label)).Contains(strings.ToLower(want)) && !c.isAnother(label)
	})
}

func (c choice) isAnother(label string) bool {
	return slices.ContainsFunc(c.others, func(other string) bool { return strings.EqualFold(other, label) && !slices.Contains(c.wanted, other) })
}

// tookItOtherwise is for the controls that do not show their choice by its name: a menu of commands that goes back to
// its prompt, a count such as "2 selected", or a list that is drawn elsewhere.
func (c choice) tookItOtherwise(now *dom.Node, chosen []string, after Aftermath) bool {
	if after.complaint(c.before) != "" || widget.Chosen(now).Partial && len(now.Entries) > 0 && c.picked != nil && widget.Count(now) > widget.Count(c.control) {
		return false
	}
	// One that shows some choices by their names must show all so.
	was := widget.Chosen(c.control).Labels
	if slices.ContainsFunc(c.wanted, func(want string) bool { return c.shows(chosen, want) }) || len(now.Entries) > 1 && !widget.Chosen(now).Partial {
		return false
	}
	movedOn := after.Wrote || after.Page.URL != c.before.URL || !slices.Equal(after.Page.Text().Lines(), c.before.Text().Lines())
	last := c.wanted[len(c.wanted)-1]
	shownElsewhere := after.Page.Text().Count(last) > c.before.Text().Count(last)
	isMenu := commands.MatchString(strings.Join(was, " ")) || c.picked != nil && (!now.FormControl() && now.Attr("aria-haspopup") != "listbox" && !widget.IsPrompt(now.PlainText()))
	if len(cmp.Or(now.StandsFor, now).Options) > 0 || c.picked == nil {
		return cmp.Or(now.StandsFor, now).Value == "" && slices.Equal(chosen, was) && (shownElsewhere || isMenu && movedOn)
	}
	if len(chosen) == 1 && slices.ContainsFunc(c.others, dom.NewText(chosen[0]).Contains) && (!slices.Equal(chosen, was) || c.isAnother(chosen[0])) {
		return false
	}
	if option := after.Page.Find(c.picked.Ref); option != nil && option.Shown() {
		if option.Selectedness() == dom.True || option.Tickedness() == dom.True {
			return true
		}
		return !slices.Equal(chosen, was) || option.Selectedness() == dom.NotApplicable && after.changed(c.picked.Page())
	}
	return shownElsewhere || !slices.Equal(chosen, was) || isMenu && movedOn || after.Reached && !now.FormControl()
}

var commands = regexp.MustCompile(`(?i)^\W*(\w+ )?(actions?|jump|go to|more|add|insert|move|export|sort|options)\b`)
