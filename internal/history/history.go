// Package history keeps the recent outcomes and durations of each test, to name those that are flaky or newly slow.
package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/plainstep/plainstep/internal/result"
)

// FileName is the name of the history in a results folder. It outlasts the results.
const FileName = "history.json"

const (
	version   = 1
	draftName = ".plainstep-history.partial"
	// maxRuns is how many runs of one test are kept, and maxTests how many tests.
	maxRuns  = 20
	maxTests = 5000
	// A test is newly slow when it takes slowFactor times its median, and slowMarginMs more, over at least minTimings passes.
	slowFactor   = 2
	slowMarginMs = 1000
	minTimings   = 3
)

// History is the recent runs of each test, the latest last.
type History struct {
	Version int                `json:"plainstepHistory"`
	Tests   map[string][]entry `json:"tests"`
}

type entry struct {
	At         int64  `json:"at"`
	Passed     bool   `json:"passed,omitempty"`
	Flaky      bool   `json:"flaky,omitempty"`
	DurationMs int64  `json:"ms"`
	Commit     string `json:"commit,omitempty"`
}

func key(o result.Outcome) string { return testKey(o.Last().File, o.Last().Test.Test) }

func testKey(file, title string) string { return filepath.ToSlash(file) + "\n" + title }

// Read returns the history in a results folder, which is empty if there is none.
func Read(dir string) (*History, error) {
	h, file := &History{Tests: map[string][]entry{}}, filepath.Join(dir, FileName)
	data, err := os.ReadFile(file) //nolint:gosec // Reading the user's own results is the job.
	if errors.Is(err, fs.ErrNotExist) {
		return h, nil
	} else if err != nil {
		return nil, err
	}
	switch err = json.Unmarshal(data, h); {
	case h.Version > version:
		return nil, fmt.Errorf("%s was written by a newer plainstep; upgrade to use it", file)
	case err != nil || h.Version == 0 || h.Tests == nil:
		return nil, fmt.Errorf("%s is damaged or not plainstep's; remove it to start the history anew", file)
	}
	return h, nil
}

// Record adds a run to the history in dir, and returns that history. Commit is empty when the code is not known.
func Record(dir string, run *result.Run, commit string) (*History, error) {
	release, err := takeTurn(dir, ".plainstep-history-lock")
	if err != nil {
		return nil, err
	}
	defer release()
	h, err := Read(dir)
	if err != nil {
		return nil, err
	}
	h.Version = version
	for _, o := range run.Outcomes {
		// These say nothing of the test's own pace or steadiness.
		if last := o.Last(); last.Interrupted || last.BrowserFault || last.ChaosSeed != 0 || last.FailedOn != nil || last.KnownBug != "" {
			continue
		}
		runs := append(h.Tests[key(o)], entry{At: time.Now().Unix(), Passed: o.Passed(), Flaky: o.Flaky(), DurationMs: o.Last().DurationMs, Commit: commit})
		h.Tests[key(o)] = runs[max(len(runs)-maxRuns, 0):]
	}
	h.forgetOldest()
	data, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	return h, write(dir, draftName, FileName, data)
}

// takeTurn keeps the other runs that share the folder away from a file.
func takeTurn(dir, lockName string) (release func(), err error) {
	turn := flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o644))
	return func() { _ = turn.Close() }, turn.Lock()
}

// write needs the lock. Its draft has a fixed name, so that the next run takes up what a killed one has left.
func write(dir, draftName, name string, data []byte) error {
	draft, err := os.Create(filepath.Join(dir, draftName)) //nolint:gosec // The folder is the user's own.
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return atomic.ReplaceFile(draft.Name(), filepath.Join(dir, name))
}

func (h *History) forgetOldest() {
	maps.DeleteFunc(h.Tests, func(_ string, runs []entry) bool { return len(runs) == 0 })
	latest := func(name string) int64 { return h.Tests[name][len(h.Tests[name])-1].At }
	names := slices.SortedFunc(maps.Keys(h.Tests), func(a, b string) int { return int(latest(b) - latest(a)) })
	for _, name := range names[min(len(names), maxTests):] {
		delete(h.Tests, name)
	}
}

// Annotate sets the Remarks and Flips of a run that is the latest in the history.
func (h *History) Annotate(run *result.Run) {
	for i := range run.Outcomes {
		o := &run.Outcomes[i]
		runs := h.Tests[key(*o)]
		if len(runs) < 2 || o.Last().KnownBug != "" {
			continue
		}
		if o.Flips = flips(runs); o.Flips {
			o.Remarks = append(o.Remarks, "Flaky: it has passed and failed by turns on this commit")
		} else if retried := len(slices.DeleteFunc(slices.Clone(runs), func(e entry) bool { return !e.Flaky })); retried > 1 {
			o.Remarks = append(o.Remarks, fmt.Sprintf("Flaky: it needed a retry in %d of its last %d runs", retried, len(runs)))
		}
		last := runs[len(runs)-1]
		if usual, known := median(runs[:len(runs)-1]); known && o.Passed() && last.DurationMs == o.Last().DurationMs && last.DurationMs > max(slowFactor*usual, usual+slowMarginMs) {
			o.Remarks = append(o.Remarks, fmt.Sprintf("Newly slow: it took %.1fs, and usually takes %.1fs", float64(last.DurationMs)/1000, float64(usual)/1000))
		}
	}
}

// flips wants more than one fall and recovery, which is what an outage looks like.
func flips(runs []entry) bool {
	const minTurns = 3
	commit, turns := runs[len(runs)-1].Commit, 0
	runs = slices.DeleteFunc(slices.Clone(runs), func(e entry) bool { return e.Commit != commit })
	for i := 1; i < len(runs); i++ {
		if runs[i].Passed != runs[i-1].Passed {
			turns++
		}
	}
	return commit != "" && turns >= minTurns
}

func median(runs []entry) (ms int64, known bool) {
	var times []int64
	for _, e := range runs {
		if e.Passed {
			times = append(times, e.DurationMs)
		}
	}
	if len(times) < minTimings {
		return 0, false
	}
	slices.Sort(times)
	return times[len(times)/2], true
}

// Expected returns how long a test took when it last ran, or 0.
func (h *History) Expected(file, title string) time.Duration {
	runs := h.Tests[testKey(file, title)]
	if len(runs) == 0 {
		return 0
	}
	return time.Duration(runs[len(runs)-1].DurationMs) * time.Millisecond
}
