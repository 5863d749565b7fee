package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

//go:embed js/recorder.bundle.js
var recorderScript string

const gestureBinding = "plainstepGesture"

// GestureKind is a sort of thing that a person does.
type GestureKind string

// The kinds of gesture. The first ones come from the page script.
const (
	Pressed       GestureKind = "press"
	Dragged       GestureKind = "drag" // The last press has ended far from where it began.
	DoubleClicked GestureKind = "double"
	Entered       GestureKind = "over" // The pointer has come onto an element.
	Picked        GestureKind = "pick" // An element was pointed at, to be checked.
	Keyed         GestureKind = "key"
	BeganTyping   GestureKind = "type"
	TypedOn       GestureKind = "typed"
	Changed       GestureKind = "change" // A native select has another choice.
	Attached      GestureKind = "attach"
	Commanded     GestureKind = "command" // A button of the bar was pressed.

	Accepted  GestureKind = "accept"
	Dismissed GestureKind = "dismiss"
	Answered  GestureKind = "answer"
	Went      GestureKind = "go" // An address was given to the browser itself.
	Reloaded  GestureKind = "reload"
	Travelled GestureKind = "travel"
	// Wrote is no gesture, but tells that one has made the page send a write.
	Wrote GestureKind = "wrote"
)

// Gesture is one thing that a person has done in a context. It is not masked.
type Gesture struct {
	Kind GestureKind
	Tab  *Tab      `json:"-"`
	At   time.Time `json:"-"`
	// Path holds the numbers of the element and of those around it, and X and Y are within its frame.
	Path []int
	X, Y float64
	// Secondary marks the right button, and Apart a press that opens a link in a tab of its own.
	Secondary, Apart bool
	// Selecting says that a part of an editor's text was selected at the time.
	Selecting bool
	// Value is a chord, what a field holds, a command, an answer or an address. Names holds those of attached files.
	Value string
	Names []string
	// Question is what an answer is to.
	Question string
	// Facts, if set, are those of its frame before the page has answered it.
	Facts string

	world *world
}

// Element returns the innermost of a page's elements that the gesture was on, or nil.
func (g Gesture) Element(page *dom.Snapshot) *dom.Node {
	for _, id := range g.Path {
		if n := page.Find(dom.Ref{Frame: g.world.key, ID: id}); n != nil {
			return n
		}
	}
	return nil
}

// person is someone who has taken a context over. The context's lock guards it.
type person struct {
	gestures []Gesture
	// asked is the latest dialog.
	asked Dialog
}

func (c *Context) tell(g Gesture) {
	if g.At = time.Now(); c.person != nil {
		c.person.gestures = append(c.person.gestures, g)
	}
}

func (c *Context) watchPerson(a *attachment) {
	s, t := a.session, a.tab
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: gestureBinding, ExecutionContextName: worldName})
	devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: recorderScript, WorldName: worldName})
	on(c, s, page.JavascriptDialogClosed, func(e *page.EventJavascriptDialogClosed) {
		if c.person == nil {
			return
		}
		switch c.dialog = nil; {
		case c.person.asked.Kind == "", c.person.asked.Kind == "beforeunload" && e.Result: // A test accepts that by itself.
		case c.person.asked.Kind == "prompt" && e.Result:
			c.tell(Gesture{Kind: Answered, Tab: t, Value: e.UserInput, Question: c.person.asked.Message})
		default:
			c.tell(Gesture{Kind: map[bool]GestureKind{true: Accepted, false: Dismissed}[e.Result || c.person.asked.Kind == "alert"], Tab: t})
		}
	})
}

func (t *Tab) gestureCame(s *devtools.Session, e *runtime.EventBindingCalled) {
	g := Gesture{Tab: t}
	for _, f := range t.frames {
		if f.world != nil && f.world.session == s && f.world.id == e.ExecutionContextID {
			g.world = f.world
		}
	}
	if g.world != nil && json.Unmarshal([]byte(e.Payload), &g) == nil {
		t.context.tell(g)
	}
}

// navigationBegan tells of a navigation that the page has not asked for.
func (t *Tab) navigationBegan(f *frame, e *page.EventFrameStartedNavigating) {
	if f != t.main || f.navigation != nil && f.navigation.presumed {
		return
	}
	g := Gesture{Kind: Went, Tab: t, Value: e.URL}
	if how := string(e.NavigationType); strings.HasPrefix(how, "reload") {
		g.Kind = Reloaded
	} else if strings.HasPrefix(how, "history") {
		g.Kind = Travelled
	}
	t.context.tell(g)
}

// HandOver leaves a Recorded context to a person, who answers its dialogs and picks its files from now on.
func (c *Context) HandOver() {
	c.update(func() {
		c.person = &person{}
		for _, a := range c.sessions {
			if !a.worker {
				devtools.Send(a.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
			}
		}
	})
}

// TakeGestures returns what the person has done since the last call.
func (c *Context) TakeGestures() (gestures []Gesture) {
	c.peek(func() { gestures, c.person.gestures = c.person.gestures, nil })
	return gestures
}

// AwaitGesture returns once there is one, or the time is up. Its error says that the browser has gone.
func (c *Context) AwaitGesture(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = c.until(ctx, func() bool { return len(c.person.gestures) > 0 })
	return c.browser.Err()
}

// PageAt returns the page on which a gesture with facts was made. Its other frames are as they were last seen.
func (t *Tab) PageAt(ctx context.Context, g Gesture) (*dom.Snapshot, error) {
	own := func(f dom.Frame) bool { return f.ID == g.world.key }
	if g.world.frame != t.main && !slices.ContainsFunc(t.lastLook.frames, own) {
		if _, err := t.Look(ctx); err != nil {
			return nil, err
		}
	}
	frames := slices.Clone(t.lastLook.frames)
	at := slices.IndexFunc(frames, own)
	switch {
	case at >= 0:
		frames[at].Facts = g.Facts
	case g.world.frame == t.main:
		frames = []dom.Frame{{ID: g.world.key, Facts: g.Facts}}
	default:
		return nil, ErrStale
	}
	return widget.Assemble(frames)
}

// Files returns where the files of an Attached gesture lie. Of one that the browser no longer has, it gives the name.
func (t *Tab) Files(ctx context.Context, g Gesture) []string {
	paths := slices.Clone(g.Names)
	for i := range paths {
		if file, err := t.evaluate(g.world, fmt.Sprintf("recorder.chosenFile(%d)", i), false).object(ctx); err == nil && file.ObjectID != "" {
			info, _ := await(ctx, t, devtools.Send(g.world.session, cdpdom.GetFileInfo, cdpdom.GetFileInfoParams{ObjectID: file.ObjectID}), nil)
			paths[i] = cmp.Or(info.Path, paths[i])
		}
	}
	return paths
}

// Bar is what the recorder's bar shows.
type Bar struct {
	// Steps follow so many Earlier ones.
	Steps   []string `json:"steps"`
	Earlier int      `json:"earlier"`
	// Offers holds checks that one click adds.
	Offers []string `json:"offers"`
	Note   string   `json:"note"`
	// Picking says that the next click points at something to check.
	Picking bool `json:"picking"`
	Corner  int  `json:"corner"`
}

// ShowBar draws the bar in a tab of a Recorded context. A page that is busy gets it the next time.
func (t *Tab) ShowBar(ctx context.Context, bar Bar) {
	state, _ := json.Marshal(bar) // It is plain data.
	worlds, _ := t.worlds(ctx)
	for _, w := range worlds {
		t.evaluate(w, fmt.Sprintf("recorder.show(%s)", state), true)
	}
}

// Neighbours returns the addresses to which Back and Forward would lead.
func (t *Tab) Neighbours(ctx context.Context) (back, forward string, err error) {
	history, err := await(ctx, t, devtools.Send(t.session, page.GetNavigationHistory, cdp.Empty{}), t.main.suspended)
	for i, entry := range history.Entries {
		switch int64(i) - history.CurrentIndex {
		case -1:
			back = entry.URL
		case 1:
			forward = entry.URL
		}
	}
	return back, forward, err
}
