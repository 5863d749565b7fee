package runner

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	// Earlier pages, and glimpses, are each kept only up to this many elements in all.
	maxRememberedNodes = 60_000
	// maxDownloadRead is the largest download whose content a check reads.
	maxDownloadRead = 32 << 20
)

// history is what the test has seen, as far as a check may need it.
type history struct {
	// earlier holds the page as it was before each action, the latest last, and forgotten says that it is not complete.
	earlier   []*dom.Snapshot
	forgotten bool
	// actedOn is the tab of the last action, if the last entry of earlier tells all that it showed before.
	actedOn *browser.Tab
	typed   []string
	// filled is the form that was last filled in, until it is sent.
	filled *dom.Node
	loads  map[string]bool
	// refusedReads holds the reads of this document that got an error.
	refusedReads []browser.Exchange
	// excused is the document of an error page that the test expects.
	excused string
	// spentDownloads counts the downloads that were checked before the last action, and checkedDownloads those checked so far.
	spentDownloads, checkedDownloads int
	sent                             sentRequests
	sinceAction
}

// sinceAction is what has happened since the last action began.
type sinceAction struct {
	glimpses []glimpse
	// overlooked says that evidence was taken when a check would have been looking.
	overlooked bool
	checks     []step.Bound
	exception  string
	alerts     []string
	// failed holds the app's own requests that broke, and writes all that change something.
	failed, writes []browser.Exchange
	// namedDownload is one more than the place of the download that a check has named.
	namedDownload int
}

// glimpse is a look at a page that was still at work.
type glimpse struct {
	page *dom.Snapshot
	at   time.Time
}

func (h *history) beginAction() {
	h.earlier, h.spentDownloads, h.sinceAction = append(h.earlier, nil), h.checkedDownloads, sinceAction{}
}

func (h *history) setBefore(page *dom.Snapshot, session *act.Session) {
	h.earlier[len(h.earlier)-1], h.actedOn, session.JustSwitched = page, nil, session.JustSwitched && page == nil
	if page == nil && !session.Started || page != nil && !page.Partial {
		h.actedOn = session.Tab
	}
	total := 0
	for i, page := range slices.Backward(h.earlier[:len(h.earlier)-1]) {
		if page != nil {
			if total += len(page.Nodes); total > maxRememberedNodes {
				h.earlier, h.forgotten = slices.Clone(h.earlier[i+1:]), true
				return
			}
		}
	}
}

func (h *history) before() *dom.Snapshot { return check.Status{Earlier: h.earlier}.Before() }

// knowsBefore reports whether it can be told what is new on the tab.
func (h *history) knowsBefore(session *act.Session) bool {
	return len(h.earlier) == 0 || h.actedOn == session.Tab
}

func (h *history) glimpse(page *dom.Snapshot) {
	if last := len(h.glimpses) - 1; last >= 0 && (h.glimpses[last].page == page || h.glimpses[last].page.LooksLike(page)) {
		return
	}
	h.glimpses = append(h.glimpses, glimpse{page, time.Now()})
	if len(h.glimpses) > 2 && len(h.glimpses)*len(page.Nodes) > maxRememberedNodes {
		h.glimpses = slices.Delete(h.glimpses, 0, 1)
	}
}

func (h *history) forgetGlimpses() { h.glimpses, h.overlooked = nil, false }

// seenAt returns a time at which the page was as a snapshot shows it.
func (h *history) seenAt(page *dom.Snapshot) time.Time {
	if at := slices.IndexFunc(h.glimpses, func(g glimpse) bool { return g.page == page }); at >= 0 {
		return h.glimpses[at].at
	}
	return time.Now()
}

var trackingAddress = regexp.MustCompile(`(?i)[/_.-](analytics|track(ing)?|telemetry|metrics|logs?|beacon|collect|ping|heartbeat|rum|pixel|sentry|ads?)([/_.?-]|$)`)

// isTracking recognises the reports that pages send on their visitors. Nothing that they show depends on the answer.
func isTracking(x browser.Exchange) bool {
	return x.IsWrite() && !x.Routed && trackingAddress.MatchString(x.URL)
}

func (h *history) noteExchange(x browser.Exchange, pageURL string) {
	if x.Kind == "Image" || x.Kind == "Document" {
		if h.loads == nil {
			h.loads = map[string]bool{}
		}
		h.loads[x.URL] = !isRefusal(x)
	}
	if x.Background || x.Kind != "XHR" && x.Kind != "Fetch" && x.Kind != "Document" || isTracking(x) || !x.Routed && !browser.SameSite(x.URL, pageURL) {
		return
	}
	if x.IsWrite() {
		h.writes = append(h.writes, x)
	}
	// A later answer to the same read makes up for an earlier one, and a new document for all.
	superseded := func(old browser.Exchange) bool {
		return old.URL == x.URL && !x.IsWrite() && !old.IsWrite() || x.URL == pageURL && x.Kind == "Document" && !old.IsWrite()
	}
	h.failed, h.refusedReads = slices.DeleteFunc(h.failed, superseded), slices.DeleteFunc(h.refusedReads, superseded)
	if x.Routed || x.Kind == "Document" && x.URL == pageURL || !isRefusal(x) {
		return
	}
	if x.Failure != "" || x.Status >= http.StatusInternalServerError {
		h.failed = append(h.failed, x)
	}
	if !x.IsWrite() {
		h.refusedReads = append(h.refusedReads, x)
	}
}

func isRefusal(x browser.Exchange) bool { return x.Failure != "" || x.Status >= http.StatusBadRequest }

func describeAnswer(x browser.Exchange) string {
	if x.Failure != "" {
		return fmt.Sprintf("%s %s failed with %s", x.Method, x.URL, x.Failure)
	}
	return fmt.Sprintf("%s %s answered %d", x.Method, x.URL, x.Status)
}

// refusalSince tells of a write that the server has refused since a time, or is "".
func (h *history) refusalSince(since time.Time) string {
	for _, x := range h.writes {
		if x.Ended.After(since) && isRefusal(x) {
			return describeAnswer(x)
		}
	}
	return ""
}

func (h *history) noteVerdict(claim check.Case, verdict check.Verdict, downloads int) {
	if verdict.Excuses {
		h.excused = claim.Page.Root.Ref.Frame
	}
	if claim.Verb == step.AssertSent && !claim.Negated {
		h.sent.checked = append(h.sent.checked, claim.Step)
	}
	if verdict.Download != nil {
		h.checkedDownloads, h.namedDownload = downloads, verdict.Download.ID+1
	}
}

// httpStatus returns the status of the page's document, unless the test has said that it expects it.
func (l *Live) httpStatus() int {
	if l.seen != nil && l.seen.Root.Ref.Frame == l.history.excused {
		return 0
	}
	return l.session.Tab.Arrival().Status
}

// status gathers what a check may know beside the page.
func (l *Live) status() check.Status {
	h := &l.history
	status := check.Status{
		HTTP: l.httpStatus(), Submitted: l.session.Tab.Arrival().Method == http.MethodPost, Earlier: h.earlier, Typed: h.typed,
		Exception: h.exception, Alerts: h.alerts, Loads: h.loads, Address: l.session.Address,
	}
	status.ScriptWrote = len(h.writes) > 0 && l.seen != nil && l.seen.SameDocument(h.before())
	for _, g := range h.glimpses {
		status.Glimpses = append(status.Glimpses, g.page)
	}
	if len(h.failed) > 0 {
		status.FailedRequest = describeAnswer(h.failed[0])
	}
	if len(h.refusedReads) > 0 {
		status.RefusedRead = describeAnswer(h.refusedReads[0])
	}
	if dialog, open := l.session.Context.Dialog(); open {
		status.Dialog = &dialog.Message
	}
	for i, d := range l.session.Context.Downloads() {
		if i >= h.spentDownloads {
			status.Downloads = append(status.Downloads, check.Download{
				Name: d.Name, Done: d.Done, Failure: d.Failure, ID: i, Named: i+1 == h.namedDownload, Read: func() ([]byte, error) { return readDownload(d) },
			})
		}
	}
	return status
}

func readDownload(d browser.Download) ([]byte, error) {
	if info, err := os.Stat(d.Path); err == nil && info.Size() > maxDownloadRead {
		return nil, fmt.Errorf("%s is larger than the 32 MB that a check reads", d.Name)
	}
	return os.ReadFile(d.Path)
}
