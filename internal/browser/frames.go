package browser

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// frame is the top frame of a tab, or one inside it. The context's lock guards it.
type frame struct {
	id     cdp.FrameID
	parent *frame
	// session is set on a frame that is a target of its own; the others use their parent's.
	session    *devtools.Session
	world      *world
	navigation *navigation
	pdf        *openingPDF
	// commits counts the documents and the history entries that the frame has shown.
	commits int
	// downloads counts the files that it has begun to save.
	downloads int
}

// world is the isolated world of one document. Its key is the Frame of the dom.Refs in it, so that a Ref never
// outlives its document.
type world struct {
	frame   *frame
	session *devtools.Session
	id      runtime.ExecutionContextID
	key     string

	// These belong to the goroutine that drives the context.
	owner   dom.Ref
	facts   string
	partial bool
	// copy is the latest of the document, and copied says that it goes with facts.
	copy        *dom.Copy
	copied      bool
	closedRoots int
	pierced     bool
}

// navigation is a frame's journey to a new document.
type navigation struct {
	url   string
	since time.Time
	// presumed says that the browser has not confirmed it, and that the page still answers calls.
	presumed bool
	// abandoned marks an inner frame that has outlasted a wait.
	abandoned bool
}

func (t *Tab) frame(id, parent cdp.FrameID) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id}
		t.frames[id] = f
	}
	if f.parent == nil && parent != "" {
		f.parent = t.frames[parent]
	}
	return f
}

func (f *frame) host() *devtools.Session {
	for ; f != nil; f = f.parent {
		if f.session != nil {
			return f.session
		}
	}
	return nil
}

func (f *frame) within(ancestor *frame) bool {
	return f != nil && (f == ancestor || f.parent.within(ancestor))
}

// suspended reports whether the browser is keeping calls from the frame until its navigation ends.
func (f *frame) suspended() bool {
	for ; f != nil; f = f.parent {
		if f.session != nil {
			return f.navigation != nil && !f.navigation.presumed
		}
	}
	return false
}

func (t *Tab) watchFrames(s *devtools.Session) {
	c := t.context
	on(c, s, page.FrameAttached, func(e *page.EventFrameAttached) { t.frame(e.FrameID, e.ParentFrameID) })
	on(c, s, page.FrameDetached, func(e *page.EventFrameDetached) {
		if f := t.frames[e.FrameID]; f != nil && e.Reason != "swap" {
			t.removeFrames(f, true)
		}
	})
	on(c, s, page.FrameRequestedNavigation, func(e *page.EventFrameRequestedNavigation) {
		if f := t.frames[e.FrameID]; f != nil && f.navigation == nil && e.Disposition == "currentTab" {
			f.navigation = presumeNavigation(e.URL)
		}
	})
	on(c, s, page.FrameStartedNavigating, func(e *page.EventFrameStartedNavigating) {
		if f := t.frames[e.FrameID]; f != nil {
			t.navigationBegan(f, e)
			f.navigation = &navigation{url: e.URL, since: time.Now()}
		}
	})
	on(c, s, page.FrameStoppedLoading, func(e *page.EventFrameStoppedLoading) {
		// The old document may finish loading just after it has asked for a new one.
		if f := t.frames[e.FrameID]; f != nil && f.navigation != nil && !f.navigation.presumed {
			f.navigation = nil
		}
		t.unfinished = t.unfinished && e.FrameID != t.main.id
	})
	on(c, s, page.DomContentEventFired, func(*page.EventDomContentEventFired) { t.unfinished = t.unfinished && s != t.session })
	on(c, s, page.FrameNavigated, func(e *page.EventFrameNavigated) {
		t.committed(e.Frame)
		if e.Frame.ID == t.main.id {
			t.unfinished = e.Type != "BackForwardCacheRestore"
		}
	})
	on(c, s, page.NavigatedWithinDocument, func(e *page.EventNavigatedWithinDocument) {
		f := t.frames[e.FrameID]
		if f == nil {
			return
		}
		f.commits++
		if f.navigation != nil && f.navigation.url == e.URL {
			f.navigation = nil
		}
		if f == t.main {
			t.url = e.URL
		}
	})
	on(c, s, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		var about struct{ FrameID cdp.FrameID }
		if e.Context.Name == worldName && json.Unmarshal(e.Context.AuxData, &about) == nil {
			f := t.frame(about.FrameID, "")
			f.world = &world{frame: f, session: s, id: e.Context.ID, key: e.Context.UniqueID}
		}
	})
	on(c, s, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		if w := t.worldWithKey(e.ExecutionContextUniqueID); w != nil {
			w.frame.world = nil
		}
	})
	on(c, s, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) {
		for _, f := range t.frames {
			if f.world != nil && f.world.session == s {
				f.world = nil
			}
		}
	})
}

func (t *Tab) committed(shown *cdp.Frame) {
	c, f := t.context, t.frame(shown.ID, shown.ParentID)
	f.navigation = nil
	f.commits++
	t.removeFrames(f, false)
	c.dropRequests(func(r *request) bool {
		return r.source.tab == t && r.loader != shown.LoaderID && (r.frame == f.id || f == t.main)
	})
	// A frame of another origin has storage of its own.
	if origin := shown.SecurityOrigin; f != t.main && strings.HasPrefix(origin, "http") && !slices.Contains(c.origins, origin) {
		c.traces.lasting = true
	}
	if f != t.main {
		f.pdf = nil
		return
	}
	for _, a := range c.sessions {
		if a.tab == t {
			c.sockets.forget(a)
		}
	}
	t.url = shown.URL + shown.URLFragment
	if shown.UnreachableURL != "" {
		t.url = shown.UnreachableURL
	}
	t.arrival.Unreachable = shown.UnreachableURL != ""
	t.pdfCommitted(shown)
	c.polls, t.lastGesture = pollDetector{}, time.Time{}
	if address, err := url.Parse(shown.URL); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		if origin := address.Scheme + "://" + address.Host; !slices.Contains(c.origins, origin) {
			c.origins = append(c.origins, origin)
		}
	}
}

func (t *Tab) removeFrames(root *frame, rootToo bool) {
	for id, f := range t.frames {
		if f.within(root) && (rootToo || f != root) {
			delete(t.frames, id)
			f.world = nil
			t.context.dropRequests(func(r *request) bool { return r.frame == id })
		}
	}
}

// forgetWorlds is for a session that has ended. Its frame may live on in its parent's process.
func (t *Tab) forgetWorlds(s *devtools.Session) {
	for _, f := range t.frames {
		if f.world != nil && f.world.session == s {
			f.world = nil
		}
		if f.session == s && f != t.main {
			f.session = nil
		}
	}
}

func (t *Tab) worldWithKey(key string) *world {
	for _, f := range t.frames {
		if f.world != nil && f.world.key == key {
			return f.world
		}
	}
	return nil
}

func presumeNavigation(url string) *navigation {
	return &navigation{url: url, since: time.Now(), presumed: true}
}
