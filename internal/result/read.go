package result

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plainstep/plainstep/internal/secret"
)

// maxRecordBytes is far above the record of the longest test.
const maxRecordBytes = 64 << 20

var retryFolder = regexp.MustCompile(`-retry(\d+)$`)

// Read reads one razo-steps.json, whether plainstep or razo wrote it.
func Read(file string) (*Test, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxRecordBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", file, maxRecordBytes>>20)
	}
	data, err := os.ReadFile(file) //nolint:gosec // Reading the user's own results is the job.
	if err != nil {
		return nil, err
	}
	var record struct {
		Test
		// Other tools may write a fraction.
		DurationMs float64 `json:"durationMs"`
	}
	err = json.Unmarshal(data, &record)
	t := &record.Test
	switch {
	case t.Version > Version:
		return nil, fmt.Errorf("%s was written by a newer plainstep; upgrade to read it", file)
	case err != nil:
		return nil, fmt.Errorf("%s is not the record of a test: %w", file, err)
	case t.Status == "":
		return nil, fmt.Errorf("%s is not the record of a test: it has no status", file)
	}
	t.DurationMs = int64(record.DurationMs)
	// Another tool, or an older version, may have left tokens in it.
	new(secret.Set).MaskAll(t)
	// Older versions of razo tell a retry only by its folder.
	if found := retryFolder.FindStringSubmatch(filepath.Dir(file)); found != nil && t.Retry == 0 {
		t.Retry, _ = strconv.Atoi(found[1])
	}
	return t, nil
}

// ReadDir reads every record and plan under dir, in the order of their paths.
func ReadDir(dir string) (stored Stored) {
	var files []*Stored
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == FileName || planFile.MatchString(entry.Name()) {
			one := &Stored{}
			files = append(files, one)
			reading.Go(func() error { *one = readStored(file, err); return nil })
		}
		return nil
	})
	_ = reading.Wait() // A file that cannot be read is among the damaged.
	for _, one := range files {
		stored.Add(*one)
	}
	return stored
}

// readStored reads one record or plan, unless the way to it has already failed.
func readStored(file string, err error) Stored {
	var t *Test
	var plan Plan
	switch {
	case err != nil:
	case filepath.Base(file) == FileName:
		if t, err = Read(file); err == nil {
			return Stored{Tries: []Try{{Test: t, Dir: filepath.Dir(file)}}}
		}
	default:
		if plan, err = readPlan(file); err == nil {
			return Stored{Plans: []Plan{plan}}
		}
	}
	return Stored{Damaged: []Missing{{Name: filepath.Base(filepath.Dir(file)), File: file, Why: err.Error()}}}
}

var repeatFolder = regexp.MustCompile(`-repeat(\d+)(-\d+)?$`)

// Collect puts stored tries together as a run: each test with its retries, in the order of their files. It sets none aside.
func Collect(tries []Try) *Run {
	run, index := &Run{}, map[[3]string]int{}
	var end time.Time
	tries = slices.SortedStableFunc(slices.Values(tries), func(a, b Try) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Retry, b.Retry))
	})
	for _, t := range tries {
		if t.Status == NotStarted && t.Excuse() == "" {
			run.Skipped = append(run.Skipped, Skipped{Test: t.Test.Test, File: t.File})
			continue
		}
		t.Interrupted = t.Interrupted || t.Status == "interrupted"
		folder := retryFolder.ReplaceAllString(t.Dir, "")
		key := [3]string{folder, t.File, t.Test.Test}
		if _, known := index[key]; !known {
			var o Outcome
			if found := repeatFolder.FindStringSubmatch(folder); found != nil {
				o.Repeat, _ = strconv.Atoi(found[1])
			}
			index[key], run.Outcomes = len(run.Outcomes), append(run.Outcomes, o)
		}
		o := &run.Outcomes[index[key]]
		o.Tries = append(o.Tries, t)
		if t.StartedAt.IsZero() {
			// razo keeps no start, so its tests are taken to have run one after another.
			run.Duration += time.Duration(t.DurationMs) * time.Millisecond
			continue
		}
		if run.StartedAt.IsZero() || t.StartedAt.Before(run.StartedAt) {
			run.StartedAt = t.StartedAt
		}
		if ended := t.StartedAt.Add(time.Duration(t.DurationMs) * time.Millisecond); ended.After(end) {
			end = ended
		}
	}
	run.Duration += end.Sub(run.StartedAt)
	return run
}

// LoadAttachments reads the evidence files that a stored try names. It reads nothing outside the try's folder, and
// takes the names of those that it can't read off their steps.
func (t Try) LoadAttachments() error {
	root, err := os.OpenRoot(t.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	t.Attachments = map[string][]byte{}
	var failures []error
	if t.Trace != "" {
		if t.Attachments[TraceName], err = root.ReadFile(TraceName); err != nil {
			failures, t.Trace = append(failures, fmt.Errorf("%s has no trace", t.Dir)), ""
			delete(t.Attachments, TraceName)
		}
	}
	for i := range t.Steps {
		for _, name := range t.Steps[i].files() {
			if *name == "" {
				continue
			}
			if data, err := root.ReadFile(*name); err == nil && evidenceName.MatchString(*name) {
				t.Attachments[*name] = data
			} else {
				failures, *name = append(failures, fmt.Errorf("%s has no evidence file %q", t.Dir, *name)), ""
			}
		}
	}
	return errors.Join(failures...)
}

var evidenceName = regexp.MustCompile(`^[\w-]+\.(png|md)$`)
