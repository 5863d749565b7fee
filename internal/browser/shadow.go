package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// Searching for closed shadow roots sends the whole DOM over the pipe, so it is done on a hunch only on smaller pages.
const maxElementsToPierce = 5000

// LookDeeper searches once per document for closed shadow roots that came with the HTML, which announce themselves to
// nobody. If it finds any, it returns a new snapshot in place of the one that has just been taken.
func (t *Tab) LookDeeper(ctx context.Context, seen *dom.Snapshot) (*dom.Snapshot, error) {
	if len(seen.Nodes) > maxElementsToPierce {
		return seen, nil
	}
	worlds, err := t.worlds(ctx)
	found := false
	for _, w := range worlds {
		if w.pierced {
			continue
		}
		if w.pierced = !t.mayHaveClosedRoots(ctx, w); w.pierced {
			continue
		}
		count, err := t.pierce(ctx, w)
		if err != nil && !t.onlyFrameLost(w.frame, err) {
			return nil, err
		}
		found = found || count > 0
	}
	if found {
		return t.Look(ctx)
	}
	return seen, err
}

// mayHaveClosedRoots asks for the document's markup, which takes a tenth of the time of its tree.
func (t *Tab) mayHaveClosedRoots(ctx context.Context, w *world) bool {
	document, err := t.evaluate(w, "document", false).object(ctx)
	if err != nil || t.context.browser.major < markupShowsRootsSince {
		return true
	}
	markup, err := await(ctx, t, devtools.Send(w.session, cdpdom.GetOuterHTML, cdpdom.GetOuterHTMLParams{ObjectID: document.ObjectID, IncludeShadowDOM: new(true)}), w.stale)
	return err != nil || strings.Contains(markup.OuterHTML, `shadowrootmode="closed"`)
}

// pierce hands the document's closed shadow roots to the page script.
func (t *Tab) pierce(ctx context.Context, w *world) (int, error) {
	document, err := t.evaluate(w, "document", false).object(ctx)
	if err != nil {
		return 0, err
	}
	// The protocol refuses to send a very deep tree at once.
	const depth = 64
	described, err := await(ctx, t, devtools.Send(w.session, cdpdom.DescribeNode,
		cdpdom.DescribeNodeParams{ObjectID: document.ObjectID, Depth: new(int64(depth)), Pierce: new(true)}), w.stale)
	if err != nil {
		return 0, staleIfLost(err)
	}
	roots := closedRoots(described.Node)
	for _, root := range roots {
		if _, err := t.callOnNode(ctx, w, root, "function() { plainstep.adoptRoot(this) }"); err != nil {
			return 0, err
		}
	}
	w.pierced = true
	return len(roots), nil
}

func closedRoots(node *cdp.Node) []cdp.BackendNodeID {
	var roots []cdp.BackendNodeID
	if node.ShadowRootType == "closed" {
		roots = append(roots, node.BackendNodeID)
	}
	for _, child := range slices.Concat(node.ShadowRoots, node.Children) {
		roots = append(roots, closedRoots(child)...)
	}
	return roots
}
