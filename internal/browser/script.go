package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// ScriptError is an exception that a script threw.
type ScriptError struct{ Message string }

func (e *ScriptError) Error() string { return e.Message }

// invocation is a call of the page script that has been sent.
type invocation struct {
	tab   *Tab
	world *world
	reply devtools.Reply[runtime.EvaluateResult]
}

// invoke calls one of the functions that js/isolated.ts exports. Arguments travel as JSON, so they stay data.
func (t *Tab) invoke(w *world, function string, args ...any) invocation {
	return t.evaluate(w, callExpression(function, args), true)
}

func callExpression(function string, args []any) string {
	encoded, _ := json.Marshal(append([]any{}, args...)) // Only plain data is passed.
	return fmt.Sprintf("plainstep.%s(...%s)", function, encoded)
}

func (t *Tab) evaluate(w *world, expression string, byValue bool) invocation {
	return invocation{t, w, devtools.Send(w.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: w.key, ReturnByValue: &byValue, AwaitPromise: new(true), Silent: new(true),
	})}
}

func (i invocation) object(ctx context.Context) (*runtime.RemoteObject, error) {
	evaluated, err := await(ctx, i.tab, i.reply, i.world.stale)
	switch {
	case lostDocument(err):
		return nil, ErrStale
	case err != nil:
		return nil, err
	case evaluated.ExceptionDetails != nil:
		return nil, &ScriptError{describeException(evaluated.ExceptionDetails)}
	}
	return evaluated.Result, nil
}

// into waits for the call, and decodes what it returned. A nil result is discarded.
func (i invocation) into(ctx context.Context, result any) error {
	returned, err := i.object(ctx)
	if err != nil || result == nil || len(returned.Value) == 0 {
		return err
	}
	return json.Unmarshal(returned.Value, result)
}

// stale needs the context's lock.
func (w *world) stale() bool { return w.frame.world != w || w.frame.suspended() }

// lostDocument recognises the ways in which the browser says that a call's document has gone.
func lostDocument(err error) bool {
	if !devtools.Refused(err) {
		return false
	}
	message := strings.ToLower(err.Error())
	for _, sign := range []string{"context", "navigated", "frame", "node", "collected", "object", "active page"} {
		if _, reason, _ := strings.Cut(message, ": "); strings.Contains(reason, sign) {
			return true
		}
	}
	return false
}

// worldOf returns the frame's isolated world. A frame's first, empty document has none until it is asked for.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	var (
		w        *world
		host     *devtools.Session
		obstacle error
	)
	t.context.peek(func() { w, host, obstacle = f.world, f.host(), t.obstacle(f.suspended) })
	switch {
	case obstacle != nil:
		return nil, obstacle
	case w != nil:
		return w, nil
	case host == nil:
		return nil, ErrStale
	}
	creating := devtools.Send(host, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: worldName})
	if _, err := await(ctx, t, creating, f.suspended); err != nil && !lostDocument(err) {
		return nil, err
	}
	if t.context.peek(func() { w = f.world }); w == nil {
		return nil, ErrStale
	}
	// Mostly the world was merely on its way, with the script in it.
	var loaded bool
	if err := t.evaluate(w, `"plainstep" in globalThis && !(plainstep instanceof Node)`, true).into(ctx, &loaded); err != nil || loaded {
		return w, err
	}
	return w, t.evaluate(w, isolatedScript, true).into(ctx, nil)
}

// worlds returns the worlds of the tab's frames, parents first. A frame that is between documents is left out.
func (t *Tab) worlds(ctx context.Context) ([]*world, error) {
	frames := []*frame{t.main}
	t.context.peek(func() {
		for i := 0; i < len(frames) && !t.showsPDF; i++ {
			for _, f := range t.frames {
				if f.parent == frames[i] {
					frames = append(frames, f)
				}
			}
		}
	})
	var worlds []*world
	for _, f := range frames {
		w, err := t.worldOf(ctx, f)
		if err == nil {
			worlds = append(worlds, w)
		} else if !t.onlyFrameLost(f, err) {
			return nil, err
		}
	}
	return worlds, nil
}

// onlyFrameLost reports whether an error concerns an inner frame alone, so that the rest of the page can still be used.
func (t *Tab) onlyFrameLost(f *frame, err error) bool {
	return f != t.main && (errors.Is(err, ErrStale) || errors.Is(err, ErrCrashed))
}

func (t *Tab) worldFor(ref dom.Ref) (*world, error) {
	var w *world
	if t.context.peek(func() { w = t.worldWithKey(ref.Frame) }); w == nil {
		return nil, ErrStale
	}
	return w, nil
}

// callOn calls a function of the page script whose first argument is an element.
func (t *Tab) callOn(ctx context.Context, ref dom.Ref, result any, function string, args ...any) error {
	w, err := t.worldFor(ref)
	if err != nil {
		return err
	}
	return t.invoke(w, function, append([]any{ref.ID}, args...)...).into(ctx, result)
}

// callTop calls a function of the page script in the top frame.
func (t *Tab) callTop(ctx context.Context, result any, function string, args ...any) error {
	w, err := t.worldOf(ctx, t.main)
	if err != nil {
		return err
	}
	return t.invoke(w, function, args...).into(ctx, result)
}

// askFrames calls a function of the page script in all frames at once, and hands each one's value to read.
func (t *Tab) askFrames(ctx context.Context, read func(json.RawMessage), function string, args ...any) error {
	worlds, err := t.worlds(ctx)
	calls := make([]invocation, len(worlds))
	for i, w := range worlds {
		calls[i] = t.invoke(w, function, args...)
	}
	for _, call := range calls {
		var value json.RawMessage
		if err := call.into(ctx, &value); err != nil && !t.onlyFrameLost(call.world.frame, err) {
			return err
		}
		read(value)
	}
	return err
}

// Evaluate runs an expression in the isolated world of the document that holds ref, and decodes its value.
// There, plainstep.idOf(element) gives the ID of an element's Ref, and plainstep.elementOf(id) the element.
func (t *Tab) Evaluate(ctx context.Context, ref dom.Ref, expression string, result any) error {
	w, err := t.worldFor(ref)
	if err != nil {
		return err
	}
	return t.evaluate(w, expression, true).into(ctx, result)
}
