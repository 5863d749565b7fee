// Package generate searches an app for what a user can do, and makes a test of each thing. It starts from the crawl's
// map, and goes on through whatever its own writes open up. Each test is drafted on the live app, from what its action
// changes, and one that writes is kept only if it fails when the write is dropped.
package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// The strategies.
const (
	Smoke         = "smoke"         // Every page opens.
	Comprehensive = "comprehensive" // Everything that was found.
	Focused       = "focused"       // What fits the focus.
)

// The categories of test.
const (
	HappyPath = "happy_path"
	Negative  = "negative"
	EdgeCase  = "edge_case"
)

const (
	outOfTime = "time ran out"
	// lastTasks is how long the tasks that are under way may take to end.
	lastTasks = 20 * time.Second
	// closingFactor allows for tests that take longer in the closing run than they did before.
	closingFactor = 1.4
)

var errOutOfTime = errors.New(outOfTime)

// Options says which tests to generate.
type Options struct {
	App      visit.App
	Pages    []*appmap.Page
	Flows    []workspace.Flow
	Strategy string
	Focus    string
	// Categories limits the tests to these. Empty means all.
	Categories []string
	// Write allows tests that create records, and change and delete those.
	Write   bool
	Workers int
	// Deadline, if set, is when the search and a run of all its tests must have ended.
	Deadline time.Time
	// Adviser, if set, suggests values and names.
	Adviser *llm.Adviser
	// Has reports whether there is a test with an id already. With Resume set, such a test is not made again.
	Has    func(id string) bool
	Resume bool
	// OnTest is told of each test, one at a time, with the reason if it is dropped. Its error ends the search.
	OnTest func(test workspace.Test, dropped string) error
}

// search is the state that the workers share.
type search struct {
	Options
	app      *app
	signedIn atomic.Bool

	mu      sync.Mutex
	changed *sync.Cond
	queue
	ledger *Ledger
	names  map[string]bool
	// records holds the kinds that tests can make, and needy the tasks that wait for one.
	records []*record
	needy   map[*task]needsRecord
	// closing is how long the kept tests take one after another.
	closing time.Duration
	// lockedOut counts the latest tasks that could not sign in.
	lockedOut int
	fault     error
}

// Run drafts and proves tests until nothing is left to try, time is short or ctx ends.
func Run(ctx context.Context, o Options) (*Ledger, error) {
	s := &search{
		Options: o, app: newApp(o), ledger: newLedger(o.Pages), names: map[string]bool{}, needy: map[*task]needsRecord{},
		queue: queue{failures: map[string]int{}, made: map[string]int{}},
	}
	s.changed = sync.NewCond(&s.mu)
	var roots []*task
	for i := range o.Flows {
		roots = append(roots, s.app.tasksOf(&o.Flows[i])...)
	}
	// What a focus names may lie behind any write, as a checkout does behind a basket.
	blind := !slices.ContainsFunc(roots, func(t *task) bool { return t.opensUp() && s.fits(t, t.name) })
	wanted := false
	for _, t := range roots {
		wanted = s.offer(t, t.opensUp() && (blind || s.fits(t, t.name))) || wanted
	}
	if !wanted {
		return nil, errors.New("no flow fits the strategy, the focus and the categories")
	}
	var workers sync.WaitGroup
	for range max(o.Workers, 1) {
		workers.Go(func() {
			for t := s.next(ctx); t != nil; t = s.next(ctx) {
				s.work(ctx, t)
			}
		})
	}
	workers.Wait()
	return s.ledger, s.fault
}

func (t *task) opensUp() bool { return t.kind == createKind || t.kind == collectKind }

func (s *search) fits(t *task, name string) bool {
	return crawl.Fits(s.Focus, name, t.noun, strings.Join(t.at.route, " "), t.action.Name)
}

// refusal says why the options want no such test, or is "".
func (s *search) refusal(t *task, name string) string {
	switch {
	case t.writes() && !s.Write:
		return "it writes, which needs --write"
	case len(s.Categories) > 0 && !slices.Contains(s.Categories, t.category):
		return "its category was not asked for"
	case s.Strategy == Smoke && t.kind != kind(workspace.Navigation), s.Strategy == Focused && !s.fits(t, name):
		return "the " + s.Strategy + " strategy leaves it out"
	}
	return ""
}

// offer queues a task if its test is wanted, or if it may lead to one that is. It reports whether either is so.
func (s *search) offer(t *task, leads bool) bool {
	refusal, id := s.refusal(t, t.name), testID(t.name)
	leads = leads && s.Write && s.Strategy != Smoke && (len(s.Categories) == 0 || slices.Contains(s.Categories, HappyPath))
	s.ledger.note(t.action, t.page, cmp.Or(refusal, outOfTime))
	if kept := s.Has(id) && !leads && (refusal != "" || s.Resume); kept {
		s.ledger.uses[id], s.names[id] = []string{t.action.Key}, true
	} else if refusal == "" || leads {
		if s.fits(t, t.name) {
			t.priority += focusBonus
		}
		s.waiting = append(s.waiting, t)
	}
	return refusal == "" || leads
}

func testID(name string) string { return "test-" + workspace.Slug(name) }

// timeLeft is how long the search may go on, and still leave time to run its tests.
func (s *search) timeLeft() time.Duration {
	if s.Deadline.IsZero() {
		return 24 * time.Hour
	}
	return time.Until(s.Deadline) - time.Duration(closingFactor*float64(s.closing)/float64(max(s.Workers, 1)))
}

// next waits for a task that can run, and returns nil when the search is over.
func (s *search) next(ctx context.Context) *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ctx.Err() == nil && s.fault == nil && (s.timeLeft() > lastTasks || s.closing == 0 && s.timeLeft() > 0) {
		if t := s.take(); t != nil || len(s.running) == 0 {
			return t
		}
		s.changed.Wait()
	}
	return nil
}

// work drafts a task's tests, and proves them.
func (s *search) work(ctx context.Context, t *task) {
	s.mu.Lock()
	limited, cancel := context.WithTimeoutCause(ctx, s.timeLeft(), errOutOfTime)
	s.mu.Unlock()
	defer cancel()
	began := time.Now()
	var drafted *draft
	err := s.with(limited, t, func(d *draft) error {
		drafted = d
		err := t.draft(d, limited)
		if !d.tidied || limited.Err() != nil {
			checked := len(d.steps)
			if d.tidy(limited, t.on, d.renamed); len(d.found) > 0 {
				d.found[0].tidying = slices.Clone(d.steps[checked:])
			}
		}
		return err
	})
	took, kept := time.Since(began), false
	reason := err
	if err != nil {
		s.report(limited, &finding{task: t, name: t.name}, err)
	} else {
		kept, reason = s.settleAll(limited, drafted, took)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finish(t, kept || err == nil && t.opensUp())
	if (errors.Is(reason, errNoRecord) || errors.Is(reason, errUnsteady)) && !t.retried && s.Workers > 1 {
		again := *t
		again.retried = true
		s.waiting = append(s.waiting, &again)
	}
	s.changed.Broadcast()
}

// takeUp queues what a draft has opened up, and the tasks that were waiting for its kind of record.
func (s *search) takeUp(d *draft) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range d.next {
		s.offer(t, t.opensUp())
	}
	for _, t := range d.skipped {
		s.ledger.note(t.action, t.page, "it would leave a copy of the record behind")
	}
	for _, f := range d.found {
		if f.made != nil && !f.made.shared() {
			s.records = append(s.records, f.made)
		}
	}
	s.serveNeedy()
	s.changed.Broadcast()
}

// serveNeedy lets each task that lacked a record to refer to make one first.
func (s *search) serveNeedy() {
	for t, need := range s.needy {
		if at := slices.IndexFunc(s.records, func(r *record) bool { return crawl.Fits(r.noun, need.field) }); at >= 0 {
			again := *t
			again.on = s.records[at]
			s.waiting = append(s.waiting, &again)
			delete(s.needy, t)
		}
	}
}
