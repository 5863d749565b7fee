package widget

import (
	"errors"
	"fmt"

	"github.com/plainstep/plainstep/internal/dom"
)

// Patience says how long a look waits for what it hopes to see.
type Patience int

// The degrees of patience.
const (
	// AtRest looks once, when the page's work has ended.
	AtRest Patience = iota
	// UntilStill looks again when transitions and slower timers have ended too. After that, nothing more is coming.
	UntilStill
	// Promptly is AtRest, and Eagerly is UntilStill, with a look at once before it.
	Promptly
	Eagerly
	// UntilTimeout waits for as long as a step may.
	UntilTimeout
)

// Click says how to click.
type Click struct {
	At     *dom.Spot
	Double bool
	// IfInReach gives up at once, with ErrOutOfReach, on an element that is covered or gone.
	IfInReach bool
}

// ErrOutOfReach says that nothing was clicked.
var ErrOutOfReach = errors.New("it is out of reach")

// Hands is what a person can do to a page. Each waits until its element can be used.
type Hands struct {
	// Look returns the page once it passes the test, or as it is when patience has run out.
	Look               func(Patience, func(*dom.Snapshot) bool) (page *dom.Snapshot, passes bool, err error)
	Click              func(*dom.Node, Click) error
	Hover, Focus, Blur func(*dom.Node) error
	// Press and Keys go where the focus is. Type replaces what a field holds.
	Press, Keys func(string) error
	Type        func(field *dom.Node, text string) error
	// Select chooses in a native select.
	Select func(list *dom.Node, positions []int) error
	// Scroll moves the box around an element by screenfuls, and reports whether it had any way to go.
	Scroll func(inside *dom.Node, across, down float64) (bool, error)
	// Grab presses the button and keeps it down, Move takes the pointer to a point, and Release lets go.
	Grab    func(*dom.Node, *dom.Spot) (x, y float64, err error)
	Move    func(x, y float64) error
	Release func() error
	// Leave takes the pointer off what it is on.
	Leave func() error
	Drag  func(from, onto *dom.Node, at *dom.Spot) error

	// Options returns the elements among those that pass the test that best bear a name.
	Options func(page *dom.Snapshot, name string, test func(*dom.Node) bool) []*dom.Node
	// UsedNext reports whether the next step is about something in this element.
	UsedNext func(*dom.Node) bool
	// Label and Quote put an element and a text into a message.
	Label func(*dom.Node) string
	Quote func(string) string
}

// Operator works one widget for one step. After the first error, all that it is asked to do is left undone.
type Operator struct {
	hands Hands
	// Page is the latest look.
	Page *dom.Snapshot
	Err  error
	// Tried tells the moves that were made, and Notes what else a reader should know.
	Tried, Notes []string
}

// NewOperator begins on a page that is at rest.
func NewOperator(hands Hands, page *dom.Snapshot) *Operator {
	return &Operator{hands: hands, Page: page}
}

// Stuck says why a widget could not be operated.
type Stuck struct {
	Why     Obstacle
	Message string
	// Offered lists what could have been chosen.
	Offered []string
}

func (s *Stuck) Error() string { return s.Message }

// Obstacle is a sort of reason for being stuck.
type Obstacle int

// The obstacles.
const (
	Unresponsive Obstacle = iota
	Missing
	Ambiguous
	Disabled
	BadValue
)

func (o *Operator) stuck(why Obstacle, format string, args ...any) {
	o.do(func() error { return &Stuck{Why: why, Message: fmt.Sprintf(format, args...)} })
}

// lacks is stuck for a choice that is not among those offered.
func (o *Operator) lacks(offered []string, format string, args ...any) {
	o.do(func() error { return &Stuck{Missing, fmt.Sprintf(format, args...), offered} })
}

func (o *Operator) ok() bool { return o.Err == nil }

func (o *Operator) tries(move string) { o.Tried = append(o.Tried, move) }

func (o *Operator) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// NoteAlready is the note of a step that had nothing to do.
const NoteAlready = "it already was"

func (o *Operator) waitsFor(patience Patience, test func(*dom.Snapshot) bool) bool {
	if !o.ok() {
		return false
	}
	page, passes, err := o.hands.Look(patience, test)
	if o.Err = err; err == nil {
		o.Page = page
	}
	return o.ok() && passes
}

// sees reports whether the page has answered a move as hoped. If not, it is known that it will not.
func (o *Operator) sees(test func(*dom.Snapshot) bool) bool { return o.waitsFor(UntilStill, test) }

// look takes the page at rest, and settle once its transitions have ended too.
func (o *Operator) look()   { o.waitsFor(AtRest, func(*dom.Snapshot) bool { return true }) }
func (o *Operator) settle() { o.sees(func(*dom.Snapshot) bool { return false }) }

// now returns an element as it is in the latest look, or as it last was.
func (o *Operator) now(n *dom.Node) *dom.Node { return latest(o.Page, n) }

func latest(page *dom.Snapshot, n *dom.Node) *dom.Node {
	if now := page.Successor(n); now != nil {
		return now
	} else if now = page.Find(n.Ref); now != nil {
		return now
	}
	return n
}

func (o *Operator) do(move func() error) {
	if o.ok() {
		o.Err = move()
	}
}

func (o *Operator) click(n *dom.Node) { o.clickWith(n, Click{}) }

func (o *Operator) clickWith(n *dom.Node, how Click) {
	o.do(func() error { return o.hands.Click(n, how) })
}

// clickIfInReach reports whether it has clicked.
func (o *Operator) clickIfInReach(n *dom.Node) bool {
	o.clickWith(n, Click{IfInReach: true})
	if errors.Is(o.Err, ErrOutOfReach) {
		o.Err = nil
		return false
	}
	return o.ok()
}

func (o *Operator) hover(n *dom.Node) { o.do(func() error { return o.hands.Hover(n) }) }
func (o *Operator) focus(n *dom.Node) { o.do(func() error { return o.hands.Focus(n) }) }
func (o *Operator) blur(n *dom.Node)  { o.do(func() error { return o.hands.Blur(n) }) }
func (o *Operator) press(key string)  { o.do(func() error { return o.hands.Press(key) }) }
func (o *Operator) keys(text string)  { o.do(func() error { return o.hands.Keys(text) }) }

func (o *Operator) typeInto(field *dom.Node, text string) {
	o.do(func() error { return o.hands.Type(field, text) })
}

func (o *Operator) selectAt(list *dom.Node, positions ...int) {
	o.do(func() error { return o.hands.Select(list, positions) })
}

func (o *Operator) scroll(inside *dom.Node, across, down float64) (moved bool) {
	o.do(func() (err error) {
		moved, err = o.hands.Scroll(inside, across, down)
		return err
	})
	return moved && o.ok()
}

// toStart is more screenfuls back than any box has.
const toStart = -1e6

// scrollUntil goes through the box around an element, from its start to its end, until the page passes the test. inside
// returns an element that is in the box now, or nil.
func (o *Operator) scrollUntil(inside func() *dom.Node, sideways bool, test func(*dom.Snapshot) bool) bool {
	const stride, mostViews = 0.85, 400
	by := func(screenfuls float64) bool {
		n := inside()
		if sideways {
			return n != nil && o.scroll(n, screenfuls, 0)
		}
		return n != nil && o.scroll(n, 0, screenfuls)
	}
	// It begins again at the start, unless it was there.
	for views, began := 0, false; views < mostViews; views++ {
		moved := !began && by(toStart) || by(stride)
		if began = true; !moved {
			// A list may load more once its end is reached.
			before := o.Page
			if o.sees(test) || !o.ok() || before.LooksLike(o.Page) {
				return o.ok() && test(o.Page)
			}
		} else if o.waitsFor(AtRest, test) {
			return true
		}
	}
	return false
}
