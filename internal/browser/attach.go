package browser

import (
	"context"
	_ "embed"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/plainstep/plainstep/internal/devtools"
)

// worldName names the isolated world in which the page script runs.
const worldName = "plainstep"

var (
	//go:embed js/isolated.bundle.js
	isolatedScript string
	//go:embed js/watcher.bundle.js
	watcherScript string
	//go:embed js/listeners.bundle.js
	listenersScript string
)

// attachment is a session on a tab, on a frame in a process of its own, or on a worker.
type attachment struct {
	session *devtools.Session
	parent  *attachment
	// tab is nil for a worker that several tabs share.
	tab           *Tab
	worker        bool
	serviceWorker bool
	// headStart is the script that sets the clock of its next documents.
	headStart *devtools.Reply[page.AddScriptToEvaluateOnNewDocumentResult]
}

// attach sets a new target up, and then lets it run. Nothing is awaited: the browser takes commands in order.
func (c *Context) attach(parent *attachment, e *target.EventAttachedToTarget) {
	s := c.browser.root.Child(e.SessionID)
	a := &attachment{session: s, parent: parent}
	if parent != nil {
		a.tab = parent.tab
	}
	c.sessions[e.SessionID] = a
	info := e.TargetInfo
	switch {
	case info.Type == "page" && parent == nil:
		a.tab = c.newTab(s, info)
		a.tab.setUp = c.watchDocuments(a, true)
	case info.Type == "iframe" && a.tab != nil && !a.tab.showsPDF:
		f := a.tab.frame(cdp.FrameID(info.TargetID), info.ParentFrameID)
		// The browser finds the frame under the pointer by what has been drawn.
		a.tab.draw(true)
		f.session, c.traces.lasting = s, true
		if !e.WaitingForDebugger {
			// A document that needs no request, such as a srcdoc, is not held, and may arrive before anyone listens.
			f.navigation = presumeNavigation(info.URL)
		}
		c.watchDocuments(a, false)
	case info.Type == "worker" || (info.Type == "service_worker" || info.Type == "shared_worker") && parent == nil:
		a.worker, a.serviceWorker = true, info.Type == "service_worker"
		// A worker of the origin outlives its pages.
		c.traces.lasting = c.traces.lasting || parent == nil
		c.watchNetwork(a)
		devtools.Send(s, network.Enable, network.EnableParams{})
		if c.offline {
			c.applyNetwork(a)
		}
		if parent == nil {
			c.intercept(a)
		}
		if !a.serviceWorker {
			c.hasWorkers = true
			if c.overrides > 0 {
				bypassServiceWorker(a, true)
			}
			devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: watcherScript + ";" + tellWatcher("start-ahead", (c.ahead+c.shift).Milliseconds()), Silent: new(true)})
		}
	}
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// watchDocuments returns the replies that must all be good before a tab can be trusted.
func (c *Context) watchDocuments(a *attachment, isTab bool) []func(context.Context) error {
	s, t := a.session, a.tab
	on(c, s, target.AttachedToTarget, func(e *target.EventAttachedToTarget) { c.attach(a, e) })
	on(c, s, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) { c.detached(e.SessionID) })
	on(c, s, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) {
		s.End(devtools.ErrCrashed)
		t.forgetWorlds(s)
		if isTab {
			t.ended = devtools.ErrCrashed
		}
	})
	on(c, s, page.FileChooserOpened, func(e *page.EventFileChooserOpened) { t.chooser = &fileChooser{s, e} })
	t.watchFrames(s)
	c.watchDialogs(a)
	c.watchNetwork(a)
	c.watchConsole(s)
	on(c, s, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == gestureBinding {
			t.gestureCame(s, e)
		} else {
			c.serveClipboard(s, e)
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: clipboardBinding})
	c.watchStorage(s)

	// Bodies are never read, so the browser need not keep them.
	unbuffered := network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxResourceBufferSize: new(int64(0)), MaxPostDataSize: new(int64(longestBody))}
	sent := []func(context.Context) error{
		outcome(devtools.Send(s, page.Enable, page.EnableParams{})),
		outcome(devtools.Send(s, runtime.Enable, cdp.Empty{})),
		outcome(devtools.Send(s, log.Enable, cdp.Empty{})),
		outcome(devtools.Send(s, network.Enable, unbuffered)),
		outcome(devtools.Send(s, domstorage.Enable, cdp.Empty{})),
		outcome(devtools.Send(s, page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: watcherScript, RunImmediately: new(!t.isFirst() || !isTab)})),
		outcome(devtools.Send(s, page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: isolatedScript, WorldName: worldName})),
		outcome(devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: c.person == nil})),
		outcome(devtools.Send(s, target.SetAutoAttach, autoAttach())),
	}
	if c.options.Recorded {
		c.watchPerson(a)
	}
	for _, reply := range c.emulate(s, isTab) {
		// A pop-up that shares its opener's process is refused a second locale, and has the right one already.
		if t.isFirst() {
			sent = append(sent, outcome(reply))
		}
	}
	if c.ahead+c.shift != 0 {
		c.startAhead(a)
	}
	if c.applyLocation(a); c.offline {
		c.applyNetwork(a)
	}
	if c.isIntercepting() {
		sent = append(sent, outcome(c.intercept(a)))
	}
	if c.overrides > 0 {
		sent = append(sent, outcome(bypassServiceWorker(a, true)))
	}
	return sent
}

func (c *Context) newTab(s *devtools.Session, info *target.Info) *Tab {
	t := &Tab{context: c, id: info.TargetID, session: s, url: info.URL, frames: map[cdp.FrameID]*frame{}}
	t.main = t.frame(cdp.FrameID(info.TargetID), "")
	t.main.session = s
	for _, other := range c.tabs {
		if other.id == info.OpenerID {
			t.opener = other
		}
	}
	if len(c.tabs) > 0 && info.URL != "about:blank" {
		// The navigation that opened a pop-up began before anyone could listen.
		t.main.navigation = presumeNavigation(info.URL)
	}
	c.tabs = append(c.tabs, t)
	return t
}

func (c *Context) detached(id target.SessionID) {
	a := c.sessions[id]
	if a == nil {
		return
	}
	delete(c.sessions, id)
	a.session.End(devtools.ErrDetached)
	for childID, child := range c.sessions {
		if child.parent == a {
			c.detached(childID)
		}
	}
	c.dropRequests(func(r *request) bool { return r.source == a })
	c.sockets.forget(a)
	if t := a.tab; t != nil {
		t.forgetWorlds(a.session)
		if t.session == a.session {
			t.ended = ErrTabClosed
			if c.dialog != nil && c.dialog.tab == t {
				c.dialog = nil
			}
		}
	}
}
