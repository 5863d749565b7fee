package act

import (
	"context"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// Traits is an action's function, and what the runner must know of it.
type Traits struct {
	Move Move
	// Purpose says what sort of element it can use, and Want what it needs of that.
	Purpose match.Purpose
	Want    match.Want
	// Prefers, if set, picks among elements that fit equally.
	Prefers func(*dom.Node) bool
	Timing  Timing

	// Blind needs no look at the page, AnyPage also works on the browser's own error page, and Pageless before any page.
	Blind, AnyPage, Pageless bool
	// Passive only waits or reads. It has no effects of its own, and never heals.
	Passive bool
	// Pauses only lets time pass.
	Pauses bool
	// Types puts the step's value into the page, and Private says that the value may be a secret.
	Types, Private bool
	// Clicks is a single click, and Local needs nothing of the page but its element.
	Clicks, Local bool
	// Unseen may use a hidden element, and Roams scrolls in search of its element.
	Unseen, Roams bool
	// Addressed has an address for its value.
	Addressed bool
	// Declines says no to the question that the step before raised.
	Declines bool
}

// Timing says when an action is tried.
type Timing int

// The timings.
const (
	// AtRest waits for the work of earlier steps.
	AtRest Timing = iota
	// OnDialog waits for a native dialog, which stays open for it.
	OnDialog
	// AtOnce waits for nothing.
	AtOnce
)

// TraitsOf returns the traits of a step. Its Move is nil if it is no action.
func TraitsOf(s step.Step) Traits {
	switch s.Verb {
	case step.Navigate:
		if s.Target != "" {
			return Traits{Move: followLink, Prefers: func(n *dom.Node) bool { return n.Role == "link" }}
		}
		return Traits{Move: navigate, AnyPage: true, Pageless: true, Addressed: true}
	case step.Reload:
		return Traits{Move: reload, AnyPage: true}
	case step.Back:
		return Traits{Move: travel(-1), AnyPage: true}
	case step.Forward:
		return Traits{Move: travel(1), AnyPage: true}
	case step.SwitchTab:
		return Traits{Move: switchTab, Blind: true, AnyPage: true}
	case step.CloseTab:
		return Traits{Move: closeTab, Blind: true, AnyPage: true}
	case step.AcceptDialog, step.AnswerPrompt:
		return Traits{Move: answerDialog, Timing: OnDialog, AnyPage: true, Passive: true, Types: s.Verb == step.AnswerPrompt, Private: true}
	case step.DismissDialog:
		return Traits{Move: answerDialog, Timing: OnDialog, AnyPage: true, Passive: true, Declines: true}
	case step.Click:
		return Traits{Move: click(browser.SingleClick()), Clicks: true, Local: true}
	case step.DoubleClick:
		return Traits{Move: click(browser.DoubleClick()), Local: true}
	case step.RightClick:
		return Traits{Move: click(browser.RightClick()), Local: true}
	case step.Open:
		return Traits{Move: open}
	case step.Close:
		return Traits{Move: closeIt, Purpose: match.Read}
	case step.OpenTab:
		return Traits{Move: openTab, Purpose: match.Read}
	case step.Hover:
		return Traits{Move: hover, Local: true}
	case step.Drag:
		return Traits{Move: drag}
	case step.ScrollTo:
		return Traits{Move: scrollTo, Purpose: match.Read, Local: true, Roams: true}
	case step.Scroll:
		return Traits{Move: scroll, Purpose: match.Read}
	case step.Focus:
		return Traits{Move: focus, Purpose: match.ReadField}
	case step.Press:
		return Traits{Move: press, Purpose: match.ReadField}
	case step.Fill, step.Clear:
		return Traits{Move: enter, Purpose: match.Fill, Types: true, Private: true, Local: true}
	case step.Append:
		return Traits{Move: enter, Purpose: match.Fill, Types: true, Private: true}
	case step.PickDate, step.PickDates:
		return Traits{Move: enter, Purpose: match.Fill, Types: true}
	case step.Remove:
		return Traits{Move: remove, Purpose: match.ReadField}
	case step.Sort:
		return Traits{Move: sortTable, Purpose: match.Read, Prefers: func(table *dom.Node) bool {
			return len(table.Rows()) > 0 && slices.ContainsFunc(table.Descendants(), func(n *dom.Node) bool { return n.Role == "columnheader" && n.Text().Contains(s.Value) })
		}}
	case step.SelectRow, step.DeselectRow:
		return Traits{Move: selectRow(s.Verb == step.SelectRow)}
	case step.Set:
		// Either thumb stands for a slider that is given both its ends.
		return Traits{Move: enter, Purpose: match.Set, Types: true, Private: true, Prefers: func(n *dom.Node) bool {
			return len(widget.Amounts(s.Value)) == 2 && len(widget.Thumbs(n)) == 2 && widget.Thumbs(n)[0] == n
		}}
	case step.Select, step.Choose, step.ChooseMany, step.Pick, step.SelectPath:
		return Traits{Move: choose, Purpose: match.Choose}
	case step.Check, step.TurnOn:
		return Traits{Move: toggle(true), Purpose: match.Toggle, Local: true}
	case step.Uncheck, step.TurnOff:
		return Traits{Move: toggle(false), Purpose: match.Toggle, Local: true}
	case step.AttachMadeUp:
		return Traits{Move: attachMadeUp, Purpose: match.Attach, Unseen: true}
	case step.Attach:
		return Traits{Move: attach, Purpose: match.Attach, Unseen: true}
	case step.Wait:
		if s.Duration == 0 {
			return Traits{Move: pause, Passive: true, Pauses: true}
		}
		return Traits{Move: pause, Timing: AtOnce, Passive: true, Pauses: true}
	case step.RememberText:
		return Traits{Move: rememberText, Purpose: match.Read, Want: match.Value, Passive: true}
	case step.RememberValue:
		return Traits{Move: rememberValue, Purpose: match.ReadField, Want: match.Value, Passive: true}
	case step.RememberURL:
		return Traits{Move: rememberURL, Passive: true}
	case step.RememberTitle:
		return Traits{Move: rememberTitle, Passive: true}
	case step.Send:
		return Traits{Move: send, AnyPage: true, Pageless: true, Addressed: true}
	case step.Mock:
		return Traits{Move: mock, AnyPage: true, Pageless: true}
	case step.Block:
		return Traits{Move: block, AnyPage: true, Pageless: true}
	case step.Script:
		return Traits{Move: script}
	default:
		return traitsBeyondPage(s)
	}
}

func traitsBeyondPage(s step.Step) Traits {
	setUp := func(move Move) Traits { return Traits{Move: move, AnyPage: true, Pageless: true} }
	switch s.Verb {
	case step.RememberField:
		return Traits{Move: rememberField, Timing: AtOnce, Passive: true, Pageless: true}
	case step.RememberCode:
		return Traits{Move: rememberCode, Timing: AtOnce, Passive: true, Pageless: true}
	case step.SwitchUser:
		return Traits{Move: func(context.Context, *Action) error { return nil }, Timing: AtOnce, Passive: true, Pageless: true}
	case step.Copy:
		return setUp(copyText)
	case step.OpenMail:
		return setUp(openMail)
	case step.ReopenMail:
		return setUp(showMail)
	case step.FillCode:
		return Traits{Move: enter, Purpose: match.Fill, Types: true, Private: true, Local: true}
	case step.SetClock:
		return setUp(setClock)
	case step.MoveClock:
		return setUp(moveClock)
	case step.ClearCookies:
		return setUp(clearCookies)
	case step.ClearStorage:
		return Traits{Move: clearStorage}
	case step.NewTab:
		return Traits{Move: newTab, AnyPage: true, Pageless: true, Addressed: true}
	case step.GoOffline:
		return Traits{Move: goOffline(true), AnyPage: true}
	case step.GoOnline:
		return setUp(goOffline(false))
	case step.SetLocation:
		return setUp(setLocation)
	case step.Resize:
		return setUp(resize)
	case step.Paste:
		return Traits{Move: paste, Purpose: match.Fill}
	default:
		return Traits{}
	}
}
