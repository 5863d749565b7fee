package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/visit"
)

const (
	reload = "Reload the page"
	// briefWait is how long a check is given on a page that is at rest.
	briefWait = time.Second
)

// draft is a test that is being written by doing it.
type draft struct {
	*visit.Visit
	*task
	app   *app
	steps []string
	// used holds the keys of the actions that its steps have taken.
	used []string
	// previous is the page as it was before the last step, and pressed the name of the control that was last clicked.
	previous *dom.Snapshot
	pressed  string
	// own tells what belongs to the record that it has made or is working on.
	own appmap.Own
	// write is the index of the last step that wrote, or -1. sent says that a write was more than a link.
	write int
	sent  bool
	// typed holds the texts with ${unique} that its action has typed, the one that names a record first.
	typed []string

	// answers holds what the app said to its write, and frame the controls around its first form.
	answers *visit.Answers
	frame   appmap.Frame
	// searches counts those that it has made.
	searches int
	// renamed is the new mark of the task's record, and tidied says that the draft has deleted what it could.
	renamed string
	tidied  bool
	// left is the greatest footprint among the records that it has failed to delete.
	left footprint

	// found holds the tests that it has come to, and next the tasks that those open up.
	found []*finding
	next  []*task
	// skipped holds the commands that would leave a copy of its record behind.
	skipped []*task
}

var errNoWay = errors.New("the page offers no way to do it")

// do carries steps out, and keeps them.
func (d *draft) do(ctx context.Context, sentences ...string) error {
	for _, sentence := range sentences {
		if !d.Asks() {
			d.previous = d.Page
		}
		answers := d.KeepAnswers()
		if err := d.Step(ctx, sentence); err != nil {
			return fmt.Errorf("%s: %w", sentence, err)
		}
		if methods := d.TakeWrites(); len(methods) > 0 {
			d.answers, d.write, d.sent = answers, len(d.steps), d.sent || slices.ContainsFunc(methods, func(method string) bool { return method != "GET" })
		}
		d.steps = append(d.steps, sentence)
		if d.Page == nil {
			continue
		}
		d.used = append(d.used, appmap.LinkKeys(d.Page.URL)...)
		if d.own.Mark != "" && d.own.Page == "" && d.Page.Modal() == nil && d.own.Fills(d.Page) {
			d.own.Page = d.Page.URL
			d.AllowUnder(d.Page.URL)
		}
	}
	return nil
}

// guess is do for checks that may well not hold. The page is at rest, so they need not wait long.
func (d *draft) guess(ctx context.Context, checks ...string) error {
	defer d.LimitWaits(briefWait)()
	return d.do(ctx, checks...)
}

// attempt is do for steps whose element may well not be there. It does not wait for one that the page at rest lacks.
func (d *draft) attempt(ctx context.Context, sentences ...string) error {
	for _, sentence := range sentences {
		s, err := visit.Parse(sentence)
		if err == nil && s.Verb == step.Click && !d.Asks() && d.element(s.Target, match.Click) == nil {
			return fmt.Errorf("%s: the page has no such element", sentence)
		} else if err := d.do(ctx, sentence); err != nil {
			return err
		}
	}
	return nil
}

// beginAction forgets the writes so far, which only led to where the test's own action is.
func (d *draft) beginAction(ctx context.Context) {
	d.Blocked(ctx)
	d.write, d.sent, d.typed, d.pressed = -1, false, nil, ""
}

// load follows a route from a freshly loaded page. An address that differs only in its fragment loads nothing.
func (d *draft) load(ctx context.Context, route []string) error {
	d.Context().HoldDialogs(false)
	before := d.Page
	if err := d.do(ctx, route[0]); err != nil {
		return err
	}
	if before != nil && before.SameDocument(d.Page) {
		if err := d.do(ctx, reload); err != nil {
			return err
		}
	}
	return d.attempt(ctx, route[1:]...)
}

// firstOf tries the ways in turn, and keeps the steps of the first that works. Otherwise it returns the first reason
// that is not errNoWay.
func (d *draft) firstOf(ctx context.Context, ways ...func() error) error {
	reason, kept, used := errNoWay, len(d.steps), len(d.used)
	for _, way := range ways {
		err := way()
		if err == nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		if d.steps, d.used = d.steps[:kept], d.used[:used]; errors.Is(reason, errNoWay) {
			reason = err
		}
	}
	return reason
}

// aside looks around without adding to the test.
func (d *draft) aside(look func()) {
	steps, used, write := slices.Clone(d.steps), slices.Clone(d.used), d.write
	look()
	d.steps, d.used, d.write = steps, used, write
}

// wording describes an element of the current page. In a list it names the draft's own record, since a place in an
// order may mean another one on the next run.
func (d *draft) wording(n *dom.Node, purpose match.Purpose) (string, error) {
	plain := d.Describe(n, purpose)
	candidates := []string{plain}
	if d.own.Mark != "" && !d.own.Fills(d.Page) && slices.ContainsFunc(d.own.Units(d.Page), func(unit *dom.Node) bool { return unit.Tag != "form" && unit.Contains(n) }) {
		mark, name, kind := d.quote(d.own.Mark), d.quote(n.Name()), "the "+n.ControlType()
		candidates = []string{kind + " in the row containing " + mark, kind + " for " + mark}
		if appmap.Steady(n.Name()) {
			candidates = slices.Insert(candidates, 0, name+" for "+mark, name+" in the row containing "+mark, "the "+name+" "+n.ControlType()+" for "+mark)
		}
		if (strings.Contains(plain, "${unique}") || strings.Contains(plain, mark)) && appmap.WithoutNumbers(plain) == plain {
			candidates = slices.Insert(candidates, 0, plain)
		}
		if strings.Contains(n.PlainText(), d.own.Mark) && purpose == match.Click {
			candidates = append(candidates, mark)
		}
		// Within the record, an order is safe.
		for _, order := range []string{"last", "first", "second", "third", "fourth", "fifth"} {
			candidates = append(candidates, "the "+order+" "+n.ControlType()+" in the row containing "+mark, "the "+order+" "+n.ControlType()+" for "+mark)
		}
		if field := d.own.Field(d.Page); field != nil && appmap.FormOf(field) != nil && appmap.FormOf(field).Node.Contains(n) {
			candidates = append(candidates, plain) // No other record is being edited.
		}
	} else if n.FormControl() && n.Name() != "" {
		candidates = append(candidates, d.quote(n.Name()))
	}
	for _, wording := range candidates {
		if wording != "" && !appmap.MadeByATest(wording) && standsFor(d.element(wording, purpose), n) {
			return wording, nil
		}
	}
	return "", fmt.Errorf("no lasting wording singles out the %s %q", n.ControlType(), d.Mask(n.Name()))
}

// standsFor reports whether what a wording finds is an element, or the widget through which that is worked.
func standsFor(found, n *dom.Node) bool {
	return found != nil && (found == n || found.StandsFor == n || n.StandsFor == found || found.Family != dom.NoFamily && (found.Contains(n) || found.FieldBox.Contains(n)))
}

// element returns what a wording means on the current page, or nil.
func (d *draft) element(wording string, purpose match.Purpose) *dom.Node {
	return match.Find(d.Page, match.Query{Target: step.Describe(d.expand(wording), nil), Purpose: purpose}).Node
}

// use does a step on an element of the current page, whose wording ends the sentence.
func (d *draft) use(ctx context.Context, opening string, n *dom.Node, purpose match.Purpose) error {
	wording, err := d.wording(n, purpose)
	if err != nil {
		return err
	}
	for _, a := range appmap.Actions(d.Page) {
		if a.Node == n {
			d.used = append(d.used, a.Key)
		}
	}
	return d.do(ctx, opening+" "+wording)
}

func (d *draft) click(ctx context.Context, n *dom.Node) error {
	d.pressed = n.Name()
	return d.use(ctx, "Click", n, match.Click)
}

// actions returns the page's actions of one kind that are Alike a key. An empty key stands for any.
func (d *draft) actions(kind appmap.ActionKind, key string) []appmap.LiveAction {
	return slices.DeleteFunc(slices.Clone(appmap.Actions(d.Page)), func(a appmap.LiveAction) bool {
		return a.Kind != kind || key != "" && !appmap.Alike(a.Key, key)
	})
}

// quote makes a page's text a value of a step.
func (d *draft) quote(text string) string { return d.Generalize(step.Quote(d.Mask(text))) }

// bare is quote without the marks at its ends.
func (d *draft) bare(text string) string {
	quoted := d.quote(text)
	return quoted[1 : len(quoted)-1]
}

func (d *draft) expand(text string) string { return strings.ReplaceAll(text, "${unique}", d.Unique()) }

func (d *draft) shows(text string) bool { return d.Page.Text().Contains(text) }

func (d *draft) shown(text string) string { return "Expect the page to show " + d.quote(text) }

func (d *draft) notShown(text string) string { return "Expect the page not to show " + d.quote(text) }

// finish makes a test of the steps so far.
func (d *draft) finish(name string) *finding {
	f := &finding{task: d.task, name: name, steps: slices.Clone(d.steps), used: append(slices.Clone(d.used), d.action.Key), written: written{index: -1}}
	d.found = append(d.found, f)
	return f
}
