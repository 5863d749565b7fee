// Package record writes what a person does in a browser as the steps of a draft, one sentence for each intent.
package record

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// lookEvery is the longest time between two looks at the page.
const lookEvery = 150 * time.Millisecond

// Ending says why a recording has ended.
type Ending int

// The endings.
const (
	Going Ending = iota
	Saved
	WindowClosed
	Interrupted
)

// Recorder follows a person. One goroutine at a time may use it, and no other may use its draft meanwhile.
type Recorder struct {
	draft *draft.Draft
	// OnChange, if set, is called whenever the draft has changed. Its error is shown in the bar.
	OnChange func() error

	// opening holds the steps that the draft had, and intents what the person has done since. Only the last may be open.
	opening []string
	intents []*intent
	// left is the intent that the last gesture has ended.
	left    *intent
	written []string
	// Doubts tells of what was done, and may not be in the steps.
	Doubts []string
	// page is the latest that was seen of the tab in use.
	page *dom.Snapshot
	way
	pointer trail
	offers  offers
	bar     browser.Bar
	ending  Ending
}

// Start hands a draft's page over to a person. The draft must have been opened for recording.
func Start(d *draft.Draft) *Recorder {
	d.Context().HandOver()
	return &Recorder{draft: d, opening: d.Lines(), way: way{tab: d.Tab(), visited: d.Context().Tabs()}}
}

// Run records until the person saves or closes the window, or ctx ends. All that was done is then in the draft.
func (r *Recorder) Run(ctx context.Context) Ending {
	for r.CatchUp(ctx) == Going {
		if r.draft.Context().AwaitGesture(ctx, lookEvery) != nil {
			r.ending = WindowClosed
		} else if ctx.Err() != nil {
			r.ending = Interrupted
		}
	}
	return r.ending
}

// CatchUp takes in what the person has done, looks at the page, and brings the draft and the bar up to date.
func (r *Recorder) CatchUp(ctx context.Context) Ending {
	gestures := r.draft.Context().TakeGestures()
	for {
		for _, g := range gestures {
			r.take(ctx, g)
		}
		page, err := r.tab.Look(ctx)
		// A look tells of the moment after all that the person has done, so that must have been taken in first.
		if gestures = r.draft.Context().TakeGestures(); len(gestures) > 0 {
			continue
		}
		if err == nil && page.Root != nil {
			r.see(page)
			r.pointer.look(page, len(r.draft.Context().Unanswered()) == 0)
			r.noteNeighbours(ctx)
		}
		break
	}
	open := slices.DeleteFunc(r.draft.Context().Tabs(), (*browser.Tab).Closed)
	if r.tab.Closed() && r.closedAt.IsZero() {
		r.closedAt = time.Now()
	}
	if r.ending == Going && len(open) == 0 {
		r.ending = WindowClosed
	}
	if r.ending != Going {
		r.closeIntent(nil)
	}
	r.publish()
	for _, tab := range open {
		tab.ShowBar(ctx, r.bar)
	}
	return r.ending
}

func (r *Recorder) see(page *dom.Snapshot) {
	if open := r.open(); open != nil && page != r.page {
		open.see(page)
	}
	if r.page = page; r.left != nil {
		r.left.followOn(page)
	}
}

func (r *Recorder) take(ctx context.Context, g browser.Gesture) {
	if g.Facts != "" {
		r.takeOnPage(ctx, g)
		return
	}
	switch g.Kind {
	case browser.Commanded:
		r.obey(g.Value)
	case browser.Wrote:
		r.offers.wrote = true
	case browser.Entered:
		r.pointer.enter(g)
	case browser.TypedOn:
		r.open().typedOn(g.Value)
	case browser.DoubleClicked:
		r.joinClicks(g.Value)
	case browser.Dragged:
		r.open().dragTo(g)
	case browser.Accepted:
		r.say("Accept the dialog")
	case browser.Dismissed:
		r.say("Dismiss the dialog")
	case browser.Answered:
		if secret.IsAskedFor(g.Question) && g.Value != "" {
			r.draft.NameSecret(g.Value, "Password")
		}
		r.say("Answer the prompt with " + step.Quote(g.Value))
	default:
		r.navigated(g)
	}
}

// takeOnPage deals with a gesture that has come with the page on which it was made.
func (r *Recorder) takeOnPage(ctx context.Context, g browser.Gesture) {
	page, err := g.Tab.PageAt(ctx, g)
	if err != nil || g.Element(page) == nil {
		r.doubt("the page could not be read, so something was not recorded")
		return
	}
	r.switchTo(g.Tab, page.URL)
	r.see(page)
	node := g.Element(page)
	if g.Apart && node.Closest(func(n *dom.Node) bool { return n.Href() != "" }) != nil {
		r.opensApart = true
		return
	}
	switch r.bar.Note, r.lastInput, r.left = "", g.At, nil; g.Kind {
	case browser.Picked:
		r.bar.Picking = false
		r.addCheck(checkOf(node, r.draft.Mask))
	case browser.Attached:
		r.attach(node, g.Tab.Files(ctx, g))
	case browser.Changed:
		// All that it tells is in its page.
	default:
		if r.use(g, node); g.Selecting && node.Closest(func(n *dom.Node) bool { return n.Editable }) == nil && node.Closest((*dom.Node).Interactive) != nil {
			r.doubt("a part of a text was selected, which no step can do")
		}
	}
	r.pointer.begin(g)
}

// doubt tells, now and at the end, that the test may not do what the person did.
func (r *Recorder) doubt(what string) {
	r.bar.Note = "Careful: " + what + "."
	r.Doubts = append(r.Doubts, fmt.Sprintf("After step %d, %s.", r.draft.Earlier()+len(r.bar.Steps), what))
}

// obey carries out a command of the bar.
func (r *Recorder) obey(command string) {
	r.bar.Note = ""
	name, number, _ := strings.Cut(command, " ")
	switch name {
	case "undo":
		r.undo()
	case "check":
		r.bar.Picking = !r.bar.Picking
	case "offer":
		if at, err := strconv.Atoi(number); err == nil && at >= 0 && at < len(r.bar.Offers) {
			r.addCheck(r.bar.Offers[at])
		}
	case "move":
		r.bar.Corner = (r.bar.Corner + 1) % 4
	case "save":
		r.ending = Saved
	}
}

// publish rewrites the draft if the steps have changed, and says what the bar is to show.
func (r *Recorder) publish() {
	var sentences []string
	for _, each := range r.intents {
		sentences = append(sentences, each.sentences()...)
	}
	kept := slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool { return strings.Contains(sentence, unnamed) })
	if !slices.Equal(kept, r.written) {
		r.written = kept
		r.draft.Rewrite(kept)
		if err := r.onChange(); err != nil {
			r.bar.Note = "Not saved: " + err.Error()
		}
	}
	r.bar.Steps, r.bar.Earlier = slices.Concat(r.opening, sentences), r.draft.Earlier()
	for i, sentence := range r.bar.Steps {
		r.bar.Steps[i] = strings.ReplaceAll(r.draft.WithVariables(sentence), unnamed, secret.Mask)
	}
	r.bar.Offers = r.offers.on(r.page, r.draft.Context().Downloads(), r.draft.Mask)
}

func (r *Recorder) onChange() error {
	if r.OnChange == nil {
		return nil
	}
	return r.OnChange()
}

// Count returns how many steps have been recorded.
func (r *Recorder) Count() int { return len(r.written) }
