package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

// A full Chromium shows a PDF, and the headless shell downloads it. Each is made to do the other's half as well, so that
// in both the tab is at the PDF's address, with no text, and the file is downloaded.
const (
	pdfType  = "application/pdf"
	savePDF  = `Object.assign(document.createElement("a"), {href: location.href, download: ""}).click()`
	blankPDF = `<!doctype html><link rel="icon" href="data:,">`
	// The other half is given up on after this long.
	pdfPatience = 30 * time.Second
)

// openingPDF is a PDF that a frame has been sent to show, and that is not yet both shown and downloading.
type openingPDF struct {
	url          string
	arrival      Arrival
	since        time.Time
	shown, saved bool
}

// notePDF looks at the answer to a frame's navigation.
func (t *Tab) notePDF(r *request, mediaType string, headers http.Header) {
	f := t.frames[r.frame]
	disposition, _, _ := strings.Cut(headers.Get("Content-Disposition"), ";")
	if f != nil && mediaType == pdfType && r.Status/100 == 2 && !strings.EqualFold(strings.TrimSpace(disposition), "attachment") {
		f.pdf = &openingPDF{url: r.URL, arrival: t.arrival, since: time.Now()}
		if f.navigation != nil {
			f.pdf.url = f.navigation.withFragment(r.URL)
		}
	}
}

// withFragment adds the fragment that the navigation asked for, which requests leave out.
func (n *navigation) withFragment(address string) string {
	if _, fragment, found := strings.Cut(n.url, "#"); found {
		return address + "#" + fragment
	}
	return address
}

// pdfDownloading reports whether a download that a frame has begun counts as one. A PDF in an inner frame does not.
func (t *Tab) pdfDownloading(f *frame) (counts bool) {
	pdf := f.pdf
	switch {
	case pdf == nil || pdf.saved:
		return true
	case f != t.main || pdf.shown:
		f.pdf = nil
		return f == t.main
	}
	pdf.saved = true
	a := t.attachment()
	bypassServiceWorker(a, true)
	t.context.intercept(a)
	devtools.Send(t.session, page.Navigate, page.NavigateParams{URL: pdf.url})
	return true
}

func (t *Tab) attachment() *attachment { return &attachment{session: t.session, tab: t} }

// standsInForPDF answers the request by which a tab goes to the address of a PDF that it has downloaded.
func (c *Context) standsInForPDF(e *fetch.EventRequestPaused) *Ruling {
	for _, t := range c.tabs {
		if pdf := t.main.pdf; pdf != nil && pdf.saved && e.FrameID == t.main.id && e.ResourceType == "Document" {
			return &Ruling{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(blankPDF)}
		}
	}
	return nil
}

// pdfCommitted is told of each of the tab's documents.
func (t *Tab) pdfCommitted(shown *cdp.Frame) {
	c, pdf := t.context, t.main.pdf
	t.main.pdf, t.showsPDF = nil, shown.MimeType == pdfType
	switch {
	case pdf != nil && pdf.saved:
		t.arrival = pdf.arrival
		bypassServiceWorker(t.attachment(), c.overrides > 0)
		if len(c.routes) == 0 {
			devtools.Send(t.session, fetch.Disable, noReply{})
		}
	case !t.addressed && isPDFAddress(t.url) && isMissing(t.arrival.Status):
		// The address alone would say that the file had opened.
		failure := fmt.Sprintf("the server answered %d %s", t.arrival.Status, http.StatusText(t.arrival.Status))
		t.arrival = Arrival{Method: t.arrival.Method, Failure: failure, Unreachable: true}
	case !t.showsPDF || pdf == nil && strings.HasPrefix(shown.URL, "http"):
	case pdf != nil && pdf.arrival.Method != http.MethodGet:
		c.downloads = append(c.downloads, &Download{
			Name: fileName(shown.URL), Failure: "this browser shows a PDF that answers a form, and could save it only by sending the form again",
		})
	default:
		t.main.pdf = &openingPDF{url: shown.URL, since: time.Now(), shown: true}
		devtools.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: savePDF, UserGesture: new(true), Silent: new(true)})
	}
}

func (t *Tab) pdfWork(now time.Time) Work {
	if pdf := t.main.pdf; pdf != nil && now.Sub(pdf.since) < pdfPatience {
		return Work{What: pdf.url + " is still loading", Navigation: true}
	}
	return Work{}
}

func isMissing(status int) bool {
	return status == http.StatusNotFound || status == http.StatusGone || status >= http.StatusInternalServerError
}

func isPDFAddress(address string) bool { return strings.EqualFold(path.Ext(fileName(address)), ".pdf") }

func fileName(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return path.Base(parsed.Path)
	}
	return ""
}
