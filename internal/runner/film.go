package runner

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/trace"
)

const (
	// mostTakes is how many of a test's last steps keep their pages, and mostRemarks how many lines of its console.
	mostTakes   = 50
	mostRemarks = 500
	// traceLimit is how long the styles and images of a trace may take to gather.
	traceLimit = 4 * time.Second
)

// film is what a test keeps in case it fails, for its trace. None of it is masked yet.
type film struct {
	// takes has one entry for each step of the record.
	takes   []trace.Take
	remarks []trace.Remark
	// assets holds the addresses of what pages have loaded to draw themselves.
	assets map[string]bool
}

// framesOf keeps only what a snapshot can be made from again, which is far smaller.
func framesOf(page *dom.Snapshot) []dom.Frame {
	if page == nil || page.Root == nil || page.Frames()[0].Copy == nil {
		return nil
	}
	return page.Frames()
}

// shoot keeps the pages of the step that has just been recorded.
func (r *stepRun) shoot() {
	if !r.runner.options.Trace {
		return
	}
	take, page := trace.Take{IsCheck: r.Verb.IsCheck(), Acted: r.began}, r.page
	if r.action != nil && r.action.entry == r.entry {
		page, take.Acted = cmp.Or(page, r.action.before), r.action.opened
	}
	if take.Before = framesOf(page); r.seen != page && r.seen != r.earlier {
		take.After = framesOf(r.seen)
	}
	if r.node != nil {
		take.Element = r.node.Ref
	}
	if !r.Subject.IsZero() && !r.isPinned() {
		take.Query = new(r.query())
	}
	if r.film.takes = append(r.film.takes, take); len(r.film.takes) > mostTakes {
		old := &r.film.takes[len(r.film.takes)-mostTakes-1]
		old.Before, old.After = nil, nil
	}
}

// shootOutcome keeps the page of a step's evidence. An earlier step may have failed only now.
func (l *Live) shootOutcome(event *result.Step, failed bool) {
	for i := range l.film.takes {
		if &l.record.Steps[i] == event {
			l.film.takes[i].After, l.film.takes[i].Failed = framesOf(l.seen), failed
		}
	}
}

func (f *film) note(journal browser.Journal) {
	for _, x := range journal.Exchanges {
		if x.Method == http.MethodGet && x.Status > 0 && x.Status < http.StatusBadRequest && slices.Contains([]string{"Stylesheet", "Image", "Font", "Other"}, x.Kind) {
			if f.assets == nil {
				f.assets = map[string]bool{}
			}
			f.assets[x.URL] = true
		}
	}
	for _, message := range journal.Remarks {
		f.remarks = append(f.remarks, trace.Remark{Text: message.Text, Time: message.Time})
	}
	f.remarks = f.remarks[max(0, len(f.remarks)-mostRemarks):]
}

// keepTrace attaches the trace of a failed test. It comes before the record is masked, since earlier pages may tell of secrets.
func (l *Live) keepTrace(ctx context.Context) {
	if l.record.Status != result.Failed || len(l.film.takes) == 0 || l.record.Interrupted || l.record.BrowserFault {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, traceLimit)
	defer cancel()
	page, err := trace.Page(trace.Source{
		Record: l.record, Takes: l.film.takes, Remarks: l.film.remarks, Secrets: &l.secrets,
		HidesValue: l.holdsSecret, HidesPictures: func(page *dom.Snapshot) bool { return len(l.codeBoxes(page)) > 0 },
		Load: func(address string, mostBytes int) (content []byte) {
			// Only what the page has loaded is asked for again.
			if l.film.assets[address] && !l.stuck {
				content, _ = l.session.Tab.Resource(ctx, address, mostBytes)
			}
			return content
		},
	})
	if err == nil {
		l.record.Trace = l.attachFile(result.TraceName, page)
	}
}
