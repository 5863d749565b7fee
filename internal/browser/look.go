package browser

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

// look is the last snapshot of a tab, and what it was made from.
type look struct {
	frames   []dom.Frame
	snapshot *dom.Snapshot
	took     time.Duration
	// news is the context's count of them just before it.
	news int
}

// Look returns the facts of the page as it is now. While nothing has changed, it returns the same snapshot.
func (t *Tab) Look(ctx context.Context) (*dom.Snapshot, error) { return t.LookFor(ctx, nil) }

// LookFor is like Look, but may leave out the rows of long lists that lack any of the lower-case words. The snapshot
// then says that it is partial.
func (t *Tab) LookFor(ctx context.Context, words []string) (*dom.Snapshot, error) {
	began := time.Now()
	worlds, err := t.worlds(ctx)
	if err != nil {
		return nil, err
	}
	// Input, an answer of the server or a worker may change a page in ways that its script cannot watch for.
	var news int
	var undisturbed bool
	t.context.peek(func() { news, undisturbed = t.context.news, t.context.news == t.lastLook.news })
	// The script of one frame may also change another.
	if undisturbed && len(worlds) > 1 {
		err := t.askFrames(ctx, func(still json.RawMessage) { undisturbed = undisturbed && string(still) == "true" }, "isAsLastSeen")
		undisturbed = undisturbed && err == nil
	}
	calls := make([]invocation, len(worlds))
	for i, w := range worlds {
		calls[i] = t.invoke(w, "look", w.facts != "", words, undisturbed, t.context.options.Traced)
	}
	var frames []dom.Frame
	for i, w := range worlds {
		err := t.readFacts(ctx, w, calls[i])
		if err == nil {
			err = t.findOwner(ctx, w)
		}
		if err != nil {
			if t.onlyFrameLost(w.frame, err) {
				continue
			}
			// The frames after this one believe that their answers were read.
			for _, unread := range worlds[i:] {
				unread.facts = ""
			}
			return nil, err
		}
		if i == 0 || slices.ContainsFunc(frames, func(f dom.Frame) bool { return f.ID == w.owner.Frame }) {
			frames = append(frames, w.lastSeen())
		}
	}
	if !sameFrames(frames, t.lastLook.frames) {
		snapshot, err := widget.Assemble(frames)
		if err != nil {
			return nil, err
		}
		t.lastLook = look{frames: frames, snapshot: snapshot}
	}
	t.lastLook.took, t.lastLook.news = time.Since(began), news
	return t.lastLook.snapshot, nil
}

// IsLong reports whether the top document has so many elements that LookFor may be much quicker than Look.
func (t *Tab) IsLong(ctx context.Context) (long bool) {
	return t.callTop(ctx, &long, "isLong") == nil && long
}

// MayShow reports whether the page's text may have all the lower-case words of one of the groups. It is much quicker than a look.
func (t *Tab) MayShow(ctx context.Context, groups [][]string) (may bool) {
	return t.askFrames(ctx, func(value json.RawMessage) { may = may || string(value) != "false" }, "mayShow", groups) != nil || may
}

func sameFrames(a, b []dom.Frame) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(f dom.Frame) bool { return !slices.Contains(b, f) })
}

func (w *world) lastSeen() dom.Frame {
	frame := dom.Frame{ID: w.key, Owner: w.owner, Facts: w.facts, Partial: w.partial}
	if w.copied {
		frame.Copy = w.copy
	}
	return frame
}

// take waits for a look, and returns how many closed shadow roots the document has.
func (w *world) take(ctx context.Context, call invocation) (closedRoots int, err error) {
	var seen struct {
		// Facts is empty when they are the same as last time.
		Facts       string
		Partial     bool
		ClosedRoots int
		Copy        *dom.Copy
	}
	if err := call.into(ctx, &seen); err != nil {
		w.facts = ""
		return 0, err
	}
	if w.partial = seen.Partial; seen.Facts != "" {
		w.facts, w.copied = seen.Facts, seen.Copy != nil
	}
	if seen.Copy != nil {
		w.copy = seen.Copy.After(w.copy)
	}
	return seen.ClosedRoots, nil
}

func (t *Tab) readFacts(ctx context.Context, w *world, call invocation) error {
	closedRoots, err := w.take(ctx, call)
	if err != nil || closedRoots == w.closedRoots {
		return err
	}
	if _, err := t.pierce(ctx, w); err != nil {
		return err
	}
	w.closedRoots = closedRoots
	_, err = w.take(ctx, t.invoke(w, "look", false, nil, false, t.context.options.Traced))
	return err
}

// callOnNode calls a function on a node that only the protocol has named, and returns the number that it returns.
func (t *Tab) callOnNode(ctx context.Context, w *world, node cdp.BackendNodeID, function string) (int, error) {
	resolved, err := await(ctx, t, devtools.Send(w.session, cdpdom.ResolveNode,
		cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.id}), w.stale)
	if err != nil {
		return 0, staleIfLost(err)
	}
	called := devtools.Send(w.session, runtime.CallFunctionOn,
		runtime.CallFunctionOnParams{ObjectID: resolved.Object.ObjectID, FunctionDeclaration: function, ReturnByValue: new(true)})
	var number int
	err = invocation{t, w, devtools.Retype[runtime.EvaluateResult](called)}.into(ctx, &number)
	return number, err
}

func staleIfLost(err error) error {
	if lostDocument(err) {
		return ErrStale
	}
	return err
}

// findOwner learns which element of the parent document holds a frame.
func (t *Tab) findOwner(ctx context.Context, w *world) error {
	if w.frame == t.main || w.owner != (dom.Ref{}) {
		return nil
	}
	var parent *world
	if t.context.peek(func() { parent = w.frame.parent.world }); parent == nil {
		return ErrStale
	}
	owner, err := await(ctx, t, devtools.Send(parent.session, cdpdom.GetFrameOwner, cdpdom.GetFrameOwnerParams{FrameID: w.frame.id}), parent.stale)
	if err != nil {
		return staleIfLost(err)
	}
	id, err := t.callOnNode(ctx, parent, owner.BackendNodeID, "function() { return plainstep.idOf(this) }")
	if err == nil {
		w.owner = dom.Ref{Frame: parent.key, ID: id}
	}
	return err
}

// Select returns the elements, in every frame and shadow root, that a "css" or an "xpath" selector picks.
func (t *Tab) Select(ctx context.Context, language, selector string) ([]dom.Ref, error) {
	worlds, err := t.worlds(ctx)
	var refs []dom.Ref
	for _, w := range worlds {
		var ids []int
		if err := t.invoke(w, "select", language, selector).into(ctx, &ids); err != nil && !t.onlyFrameLost(w.frame, err) {
			return nil, err
		}
		for _, id := range ids {
			refs = append(refs, dom.Ref{Frame: w.key, ID: id})
		}
	}
	return refs, err
}

// Attribute returns an attribute of an element, and whether the element has it.
func (t *Tab) Attribute(ctx context.Context, ref dom.Ref, name string) (string, bool, error) {
	var value *string
	if err := t.callOn(ctx, ref, &value, "attribute", name); err != nil || value == nil {
		return "", false, err
	}
	return *value, true, nil
}

// HTML returns the top document as markup, without the values of its hidden and password fields.
func (t *Tab) HTML(ctx context.Context) (markup string, err error) {
	err = t.callTop(ctx, &markup, "markup")
	return markup, err
}
