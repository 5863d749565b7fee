package act

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/widget"
)

// ErrInterrupted says that a move has raised a dialog for the next step, so that the page cannot be looked at.
var ErrInterrupted = errors.New("a dialog has opened")

var errNotSeen = failure.NotYet(result.NotFound, "the page has not answered")

// Operate lends the browser to the moves of a widget. Until they have sent input, they may fail to be tried again.
func (a *Action) Operate(ctx context.Context, moves func(*widget.Operator)) error {
	o := widget.NewOperator(a.hands(ctx), a.Page)
	moves(o)
	a.Page, a.tried = o.Page, append(a.tried, o.Tried...)
	if o.Err == nil || errors.Is(o.Err, ErrInterrupted) || errors.Is(o.Err, ErrNoTab) && a.sent {
		a.Notes = append(a.Notes, o.Notes...)
		return nil
	}
	err := o.Err
	if stuck, is := errors.AsType[*widget.Stuck](err); is {
		err = a.explain(stuck)
	}
	if !a.sent {
		a.tried = nil
		return err
	}
	if f, is := errors.AsType[*failure.Failure](err); is {
		f.Notes = slices.Concat(f.Notes, a.whatWasTried(), a.whatItHolds())
	}
	return final(err)
}

// final keeps a move that has sent input from being tried again.
func final(err error) error {
	if f, is := errors.AsType[*failure.Failure](err); is {
		f.Retryable = false
	} else if Retryable(err) {
		return failure.Final(result.NotReady, "it was cut short: %v", err)
	}
	return err
}

const maxListedOptions = 12

func (a *Action) explain(stuck *widget.Stuck) *failure.Failure {
	troubles := map[widget.Obstacle]result.Trouble{
		widget.Unresponsive: result.Mismatch, widget.Missing: result.NotFound, widget.Ambiguous: result.Ambiguous, widget.Disabled: result.NotReady, widget.BadValue: result.BadStep,
	}
	f := failure.NotYet(troubles[stuck.Why], "%s", stuck.Message)
	f.Retryable = stuck.Why != widget.BadValue
	a.listOffers(f, stuck.Offered)
	return f
}

func (a *Action) listOffers(f *failure.Failure, offered []string) {
	for _, option := range offered[:min(len(offered), maxListedOptions)] {
		f.Nearest = append(f.Nearest, a.Quote(option))
	}
	if len(f.Nearest) > 0 {
		f.Notes = append(f.Notes, "it offers: "+strings.Join(f.Nearest, ", "))
	}
}

func (a *Action) whatWasTried() []string {
	if len(a.tried) == 0 {
		return nil
	}
	return []string{"plainstep " + strings.Join(slices.Compact(a.tried), ", then ")}
}

func (a *Action) whatItHolds() []string {
	if a.Node == nil || !a.Node.FormControl() && a.Node.Family == dom.NoFamily {
		return nil
	} else if now := a.Page.Successor(a.Node); now != nil {
		return []string{"it now holds " + a.Quote(now.Held())}
	}
	return nil
}

// use does something to an element. Once the move is under way, it waits for the element by itself.
func (a *Action) use(ctx context.Context, node *dom.Node, input func(*dom.Node) error) error {
	err := a.About(node, input(node))
	if a.sent && Retryable(err) {
		err = a.Wait(ctx, widget.UntilTimeout, func(page *dom.Snapshot) error {
			if now := page.Successor(node); now != nil {
				return a.About(now, input(now))
			}
			return a.About(node, &browser.NotReady{Reason: "has left the page"})
		})
	}
	a.sent = a.sent || err == nil
	return err
}

func (a *Action) hands(ctx context.Context) widget.Hands {
	tab := a.Tab
	on := func(input func(*dom.Node) error) func(*dom.Node) error {
		return func(n *dom.Node) error { return a.use(ctx, n, input) }
	}
	return widget.Hands{
		Look: func(patience widget.Patience, test func(*dom.Snapshot) bool) (page *dom.Snapshot, passes bool, err error) {
			err = a.Wait(ctx, patience, func(now *dom.Snapshot) error {
				if page, passes = now, test(now); !passes {
					return new(*errNotSeen)
				}
				return nil
			})
			if f, is := errors.AsType[*failure.Failure](err); is && f.Message == errNotSeen.Message {
				err = nil
			}
			return page, passes, err
		},
		Click: func(n *dom.Node, how widget.Click) error { return a.clickAs(ctx, n, how) },
		Hover: on(func(n *dom.Node) error { return tab.Hover(ctx, Handle(n)) }),
		Focus: on(func(n *dom.Node) error { return tab.Focus(ctx, n.Ref, Handle(n)) }),
		Blur:  func(n *dom.Node) error { return tab.Blur(ctx, n.Ref) },
		Press: func(key string) error { return tab.Press(ctx, key) },
		Keys:  func(text string) error { return tab.Keys(ctx, text) },
		Type: func(field *dom.Node, text string) error {
			return a.use(ctx, field, func(n *dom.Node) error {
				_, err := a.typeAs(ctx, n, text, false)
				return err
			})
		},
		Select: func(list *dom.Node, positions []int) error {
			return a.use(ctx, list, func(*dom.Node) error { return a.selectAt(ctx, list, positions) })
		},
		Scroll: func(inside *dom.Node, across, down float64) (bool, error) {
			return tab.ScrollAround(ctx, inside.Ref, across, down)
		},
		Grab: func(thumb *dom.Node, at *dom.Spot) (x, y float64, err error) {
			err = a.use(ctx, thumb, func(n *dom.Node) error {
				point, err := tab.Grab(ctx, n.Ref, at)
				x, y = point.X, point.Y
				return err
			})
			return x, y, err
		},
		Move:    func(x, y float64) error { return tab.DragTo(ctx, browser.Point{X: x, Y: y}) },
		Release: func() error { return tab.Release(ctx) },
		Leave:   func() error { return tab.RestPointer(ctx) },
		Drag: func(from, onto *dom.Node, at *dom.Spot) error {
			return a.use(ctx, from, func(n *dom.Node) error { return tab.Drag(ctx, n.Ref, Handle(onto), at) })
		},
		Options: func(page *dom.Snapshot, name string, test func(*dom.Node) bool) []*dom.Node {
			query := optionQuery(name)
			query.Filter = test
			return match.Find(page, query).Nodes()
		},
		UsedNext: a.UsedNext, Label: a.Label, Quote: a.Quote,
	}
}

func (a *Action) clickAs(ctx context.Context, node *dom.Node, how widget.Click) error {
	button := browser.SingleClick()
	if how.Double {
		button = browser.DoubleClick()
	}
	click := func(n *dom.Node) error {
		if how.At != nil {
			return a.Tab.ClickAt(ctx, n.Ref, how.At, button)
		}
		return a.pressOn(ctx, n, button)
	}
	if !how.IfInReach {
		return a.use(ctx, node, click)
	}
	err := click(node)
	if a.sent = a.sent || err == nil; Retryable(err) {
		return widget.ErrOutOfReach
	}
	return err
}
