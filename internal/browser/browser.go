// Package browser drives Chromium: isolated contexts, their tabs and frames, real input, and the work that input starts.
// It knows nothing of English, steps or models.
package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/plainstep/plainstep/internal/devtools"
)

// browserPatience bounds the calls that the browser answers without help from a page.
const browserPatience = 60 * time.Second

var majorVersion = regexp.MustCompile(`/(\d+)\.`)

var errBrowserSilent = errors.New("the browser did not answer within a minute")

// Options says how to start a browser. The zero value finds one and runs it without a window.
type Options struct {
	Path   string
	Headed bool
	// Args are further command-line switches.
	Args []string
	// WrapTransport lets a test stand between plainstep and the browser.
	WrapTransport func(devtools.Transport) devtools.Transport
}

// Browser is one running Chromium. It is safe for concurrent use.
type Browser struct {
	process *devtools.Process
	root    *devtools.Session
	version string
	major   int
	isSnap  bool
	// headed says that someone may be watching.
	headed  bool
	closing sync.Once

	mu       sync.Mutex
	contexts map[cdp.BrowserContextID]*Context
	// spare holds wiped contexts, the oldest first.
	spare []*Context
	// latest is the options of the last context that was asked for.
	latest ContextOptions
}

// Launch starts a browser.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	path, err := Find(options.Path)
	if err == nil && options.Headed && isHeadlessShell(path) {
		path, err = findWindowed()
	}
	if err != nil {
		return nil, err
	}
	snap := snapName(path)
	folder, err := sharedFolder(snap)
	if err != nil {
		return nil, fmt.Errorf("%s is a snap, which shares files only through ~/snap: %w", path, err)
	}
	process, err := devtools.Start(path, folder, append(switches(path, options.Headed), options.Args...))
	if err != nil {
		return nil, err
	}
	transport := process.Transport
	if options.WrapTransport != nil {
		transport = options.WrapTransport(transport)
	}
	b := &Browser{process: process, isSnap: snap != "", headed: options.Headed, root: devtools.Connect(transport), contexts: map[cdp.BrowserContextID]*Context{}}
	if err := b.greet(ctx); err != nil {
		lastWords := process.LastWords()
		b.Close()
		if strings.Contains(lastWords, "sandbox") {
			lastWords += "\nIts sandbox cannot start here. In a container, or for apps that you trust, set " + noSandboxVariable + "=1."
		}
		return nil, fmt.Errorf("%s did not start: %w\n%s", path, err, lastWords)
	}
	return b, nil
}

func (b *Browser) greet(ctx context.Context) error {
	devtools.On(b.root, target.AttachedToTarget, b.attached)
	devtools.On(b.root, target.DetachedFromTarget, func(e *target.EventDetachedFromTarget) {
		b.eachContext(func(c *Context) { c.detached(e.SessionID) })
	})
	devtools.On(b.root, cdpbrowser.DownloadWillBegin, func(e *cdpbrowser.EventDownloadWillBegin) {
		b.eachContext(func(c *Context) { c.downloadBegan(e) })
	})
	devtools.On(b.root, cdpbrowser.DownloadProgress, func(e *cdpbrowser.EventDownloadProgress) {
		b.eachContext(func(c *Context) { c.downloadProgressed(e) })
	})
	attaching := devtools.Send(b.root, target.SetAutoAttach, autoAttach())
	version, err := ask(ctx, devtools.Send(b.root, cdpbrowser.GetVersion, cdp.Empty{}))
	if err != nil {
		return err
	}
	b.version = version.Product
	if found := majorVersion.FindStringSubmatch(b.version); found != nil {
		if b.major, _ = strconv.Atoi(found[1]); b.major < oldestVersion {
			return fmt.Errorf("it is version %d, and plainstep needs %d or newer", b.major, oldestVersion)
		}
	}
	_, err = ask(ctx, attaching)
	return err
}

// autoAttach holds each new tab, frame and worker until it has been set up.
func autoAttach() target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
}

func (b *Browser) attached(e *target.EventAttachedToTarget) {
	b.mu.Lock()
	c := b.contexts[e.TargetInfo.BrowserContextID]
	b.mu.Unlock()
	if c != nil {
		c.update(func() { c.attach(nil, e) })
		return
	}
	stranger := b.root.Child(e.SessionID)
	devtools.Send(stranger, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	stranger.End(devtools.ErrDetached)
}

// eachContext offers a browser-wide event to every context, with the context's lock held.
func (b *Browser) eachContext(handle func(*Context)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.contexts {
		c.update(func() { handle(c) })
	}
}

// Version returns the browser's name and version.
func (b *Browser) Version() string { return b.version }

// Err returns an error once the browser has ended.
func (b *Browser) Err() error {
	select {
	case <-b.root.Gone():
		return devtools.ErrBrowserGone
	default:
		return nil
	}
}

// Close ends the browser, and leaves no process or profile behind.
func (b *Browser) Close() { b.closing.Do(b.process.Stop) }

// ask waits for a reply that does not depend on any page.
func ask[R any](ctx context.Context, reply devtools.Reply[R]) (R, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, browserPatience, errBrowserSilent)
	defer cancel()
	return reply.Wait(ctx)
}

func awaitAll(ctx context.Context, replies []devtools.Reply[noReply]) error {
	for _, reply := range replies {
		if _, err := ask(ctx, reply); err != nil && !errors.Is(err, devtools.ErrDetached) {
			return err
		}
	}
	return nil
}
