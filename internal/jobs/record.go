package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

const recordVersion = 1

// Record is what a run has to show so far. It holds no secret, but for those that the steps in Found spell out.
type Record struct {
	Version int          `json:"version"`
	Tests   []TestRecord `json:"tests,omitempty"`
	// Left holds the titles of the tests that have not started.
	Left []string `json:"left,omitempty"`
	// Notes are what a reader should know of the run as a whole.
	Notes []string `json:"notes,omitempty"`
	// Progress is the latest news of an exploration, and Found the tests that it has proven.
	Progress []string `json:"progress,omitempty"`
	Found    []Found  `json:"found,omitempty"`
}

// TestRecord is what became of one test.
type TestRecord struct {
	Tries       []TryRecord         `json:"tries"`
	Explanation *result.Explanation `json:"explanation,omitempty"`
}

// TryRecord is one try. The name of each of its evidence files starts with its Prefix.
type TryRecord struct {
	*result.Test
	Prefix string `json:"evidencePrefix"`
}

// Found is a test that an exploration has proven.
type Found struct {
	Name  string `json:"name"`
	Steps string `json:"steps"`
	// AfterLogin says that the run's own steps, which sign in and may spell a password out, are to come first.
	AfterLogin bool `json:"afterLogin,omitempty"`
}

// AddLogin makes each test that was found whole.
func (r Record) AddLogin(login string) {
	opening, _ := editor.Lines(login)
	for i, found := range r.Found {
		if found.AfterLogin {
			own, _ := editor.Lines(found.Steps)
			r.Found[i] = Found{Name: found.Name, Steps: testfile.Numbered(slices.Concat(opening, own))}
		}
	}
}

// ReadRecord decodes a stored record, which may be empty. If its run has ended, a try that never did is marked as cut short.
func ReadRecord(data []byte, ended bool) (record Record, err error) {
	if len(data) == 0 {
		return Record{Version: recordVersion}, nil
	}
	if err = json.Unmarshal(data, &record); record.Version > recordVersion {
		return Record{}, errors.New("a newer plainstep recorded this run; upgrade to read it")
	}
	for _, test := range record.Tests {
		for _, try := range test.Tries {
			if ended && try.Status == result.Running {
				try.Status, try.Interrupted = result.Failed, true
				record.Notes = append(record.Notes, fmt.Sprintf("What %q did after its last listed step is not known.", try.Test.Test))
			}
		}
	}
	return record, err
}

// Result returns the record as reports take it. The Dir of each try is its prefix.
func (r Record) Result() *result.Run {
	run := &result.Run{}
	for _, title := range r.Left {
		run.Skipped = append(run.Skipped, result.Skipped{Test: title, File: editor.FileName})
	}
	for _, test := range r.Tests {
		outcome := result.Outcome{Explanation: test.Explanation}
		for _, try := range test.Tries {
			outcome.Tries = append(outcome.Tries, result.Try{Test: try.Test, Dir: try.Prefix})
		}
		run.Add(outcome)
	}
	return run
}

const maxProgress = 200

// recorder gathers a run's record while it is under way, so that no step ever waits for the database.
type recorder struct {
	mu     sync.Mutex
	record Record
	// unsaved holds the evidence that the database does not have yet, and size counts all the evidence so far.
	unsaved map[string][]byte
	size    int
	// changes counts the changes, and saved those that the database has.
	changes, saved int
	// current is the id of the test that the record ends with.
	current int
}

func (r *recorder) change(do func(*Record)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do(&r.record)
	r.changes++
}

func (r *recorder) note(notes ...string) {
	r.change(func(record *Record) {
		for _, note := range notes {
			if !slices.Contains(record.Notes, note) {
				record.Notes = append(record.Notes, note)
			}
		}
	})
}

func (r *recorder) progress(news string) {
	r.change(func(record *Record) {
		record.Progress = append(record.Progress[max(0, len(record.Progress)+1-maxProgress):], inOwnTerms.Replace(news))
	})
}

func (r *recorder) plan(tests []*testfile.Test) {
	r.change(func(record *Record) {
		for _, t := range tests {
			record.Left = append(record.Left, t.Title)
		}
	})
}

// The hooks below rely on the tests of a run taking turns.

func (r *recorder) startTry(id int, t *testfile.Test) {
	r.change(func(record *Record) {
		if len(record.Tests) == 0 || id != r.current {
			record.Tests, r.current = append(record.Tests, TestRecord{}), id
			if at := slices.Index(record.Left, t.Title); at >= 0 && t.Hook == "" {
				record.Left = slices.Delete(record.Left, at, at+1)
			}
		}
		test := &record.Tests[len(record.Tests)-1]
		for _, earlier := range test.Tries {
			earlier.Status = result.Failed
		}
		test.Tries = append(test.Tries, TryRecord{
			Test:   &result.Test{Test: t.Title, File: t.File, Line: t.Line, Hook: t.Hook, Status: result.Running, Version: result.Version, StartedAt: time.Now().UTC()},
			Prefix: fmt.Sprintf("test%d-try%d-", len(record.Tests), len(test.Tries)+1),
		})
	})
}

func (r Record) lastTry() TryRecord {
	tries := r.Tests[len(r.Tests)-1].Tries
	return tries[len(tries)-1]
}

func (r *recorder) addStep(_ int, s result.Step) {
	// The runner goes on changing what the step points to.
	copied := (&result.Test{Steps: []result.Step{s}}).Clone().Steps
	r.change(func(record *Record) {
		try := record.lastTry()
		try.Steps = append(try.Steps, copied...)
	})
}

func (r *recorder) addEvidence(name string, data []byte) {
	kept := false
	r.change(func(record *Record) {
		if r.size += len(data); r.size <= MaxEvidenceBytes {
			r.unsaved[record.lastTry().Prefix+name], kept = data, true
		}
	})
	if !kept {
		r.note(fmt.Sprintf("The later screenshots were not kept, since a run keeps at most %d MiB of them.", MaxEvidenceBytes>>20))
	}
}

func (r *recorder) endTest(outcome result.Outcome, explanation *result.Explanation) {
	r.change(func(record *Record) {
		test := &record.Tests[len(record.Tests)-1]
		for i, try := range outcome.Tries {
			test.Tries[i].Test, try.Attachments = try.Test, nil
		}
		test.Explanation = explanation
	})
}

// draft is the state of a recorder at one moment.
type draft struct {
	record   []byte
	evidence map[string][]byte
	changes  int
}

func (r *recorder) draft() (d draft, fresh bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	record, _ := json.Marshal(r.record) // It is plain data.
	return draft{record, maps.Clone(r.unsaved), r.changes}, r.changes > r.saved
}

func (r *recorder) markSaved(d draft) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved = d.changes
	maps.DeleteFunc(r.unsaved, func(name string, _ []byte) bool { _, saved := d.evidence[name]; return saved })
}
