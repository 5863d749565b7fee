package suite

import (
	"slices"
	"sync"

	"github.com/plainstep/plainstep/internal/testfile"
)

// file is the jobs that share a fixture.
type file struct {
	*Fixture
	// unfinished counts those jobs. While one of them has the fixture set up, the others are held back.
	unfinished       int
	settingUp, ready bool
}

// queue hands jobs to the workers in their order, and lets other files go ahead of one whose "Before all" is under way.
// Tests with the serial tag run alone.
type queue struct {
	mu      sync.Mutex
	changed *sync.Cond
	waiting []*job
	files   []*file
	stopped bool
	// running counts the jobs under way, and serialBusy says that the only one has the serial tag.
	running    int
	serialBusy bool
}

// newQueue also gives each hook an id, after those of the jobs.
func newQueue(jobs []job, opts Options) *queue {
	q, files := &queue{}, map[*testfile.Once]*file{}
	q.changed = sync.NewCond(&q.mu)
	for id := range jobs {
		j := &jobs[id]
		if j.id = id; j.test.Once == nil || j.test.Skip != "" {
			continue
		}
		if files[j.test.Once] == nil {
			f := &file{Fixture: opts.Fixture, ready: true}
			if f.Fixture == nil {
				f.Fixture, f.ready = NewFixture(j.test.Once), false
				f.before.id, f.after.id = len(jobs)+2*len(q.files), len(jobs)+2*len(q.files)+1
				// Files in two folders may have one name.
				if slices.ContainsFunc(q.files, func(other *file) bool { return other.folder() == f.folder() }) {
					f.before.mark, f.after.mark = markOf(j.test.File, ""), markOf(j.test.File, "")
				}
				q.files = append(q.files, f)
			}
			files[j.test.Once] = f
		}
		j.file = files[j.test.Once]
		j.file.unfinished++
	}
	for _, id := range startingOrder(jobs, opts) {
		q.waiting = append(q.waiting, &jobs[id])
	}
	return q
}

// take returns the next job, or nil if there is none. With first set, the caller must set its file up, and then call release.
func (q *queue) take() (j *job, first bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.stopped && len(q.waiting) > 0 {
		at := slices.IndexFunc(q.waiting, func(j *job) bool {
			return (j.file == nil || !j.file.settingUp) && !q.serialBusy && (q.running == 0 || !j.test.IsSerial())
		})
		if at < 0 {
			q.changed.Wait()
			continue
		}
		j = q.waiting[at]
		q.running, q.serialBusy = q.running+1, j.test.IsSerial()
		// Moving those before it costs less than moving all the rest.
		copy(q.waiting[1:], q.waiting[:at])
		q.waiting = q.waiting[1:]
		if first = j.file != nil && !j.file.ready; first {
			j.file.settingUp = true
		}
		return j, first
	}
	return nil, false
}

func (q *queue) release(f *file) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f.settingUp, f.ready = false, true
	q.changed.Broadcast()
}

// finish reports whether a job was the last of a file that the queue has set up.
func (q *queue) finish(j *job) (last bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running--; q.running == 0 {
		q.serialBusy = false
		q.changed.Broadcast()
	}
	if j.file == nil {
		return false
	}
	j.file.unfinished--
	return j.file.unfinished == 0 && slices.Contains(q.files, j.file)
}

func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = true
	q.changed.Broadcast()
}

func (q *queue) isStopped() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stopped
}
