package generate

import (
	"slices"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/workspace"
)

// mostWays is how many ways to one end are tried.
const mostWays = 3

// queue holds the tasks that wait, and picks the one that is likeliest to cover something new.
type queue struct {
	waiting, running []*task
	// done holds the keys that have led to a test. failures counts the others' tries, by key, by kind, and by kind and page.
	done     appmap.Keys
	failures map[string]int
	// made counts the tasks that have been taken, by their kind, and by their kind and flow.
	made map[string]int
}

// worth falls with each task of the same kind, the more so if that was about the same thing or came to nothing.
func (q *queue) worth(t *task) int {
	repetition := 3
	if t.writes() && t.kind != validationKind || t.kind == kind(workspace.Navigation) {
		repetition = 1
	}
	kind, priority := string(t.kind), t.priority
	if t.runsAlone() {
		priority -= alonePenalty
	}
	return priority - depthPenalty*t.on.depth() - repetition*(q.made[kind]/2+2*q.failures[kind]) - 2*q.made[kind+t.noun] - 8*q.failures[kind+t.page] - 15*q.failures[t.key]
}

// take returns the best task that can run beside the running ones, or nil.
func (q *queue) take() (best *task) {
	q.waiting = slices.DeleteFunc(q.waiting, func(t *task) bool { return q.done.Has(t.key) || q.failures[t.key] >= mostWays })
	creating := slices.ContainsFunc(slices.Concat(q.waiting, q.running), func(t *task) bool {
		return t.kind == createKind && !t.last && t.on.depth() < 2 && t.priority >= childPriority-5
	})
	for _, t := range q.waiting {
		clashes := slices.ContainsFunc(q.running, func(other *task) bool {
			return appmap.Alike(other.key, t.key) || other.shared() && t.shared() || other.runsAlone()
		})
		if !clashes && (!t.last || !creating) && (best == nil || q.worth(t) > q.worth(best)) {
			best = t
		}
	}
	if best != nil && best.runsAlone() && len(q.running) > 0 {
		return nil
	} else if best != nil {
		q.waiting, q.running = slices.DeleteFunc(q.waiting, func(t *task) bool { return t == best }), append(q.running, best)
		q.made[string(best.kind)]++
		q.made[string(best.kind)+best.noun]++
	}
	return best
}

func (q *queue) finish(t *task, succeeded bool) {
	if q.running = slices.DeleteFunc(q.running, func(other *task) bool { return other == t }); succeeded {
		q.done.Add(t.key)
	} else {
		q.failures[t.key]++
		q.failures[string(t.kind)]++
		q.failures[string(t.kind)+t.page]++
	}
}
