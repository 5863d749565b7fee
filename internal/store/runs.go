package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// State is where a run stands.
type State string

// The states. A run is queued, then running, and then takes one of the others for good.
const (
	Queued    State = "queued"
	Running   State = "running"
	Passed    State = "passed"
	Failed    State = "failed"
	Cancelled State = "cancelled"
	// Skipped says that its author has marked every one of its tests so.
	Skipped State = "skipped"
	// Interrupted says that the run's worker stopped or was lost.
	Interrupted State = "interrupted"
	// Broken says that the browser or the machine failed, so that the run tells nothing of the app.
	Broken State = "error"
)

// States lists every state.
func States() []State {
	return []State{Queued, Running, Passed, Failed, Cancelled, Skipped, Interrupted, Broken}
}

// Final says that the run has ended.
func (s State) Final() bool { return s != Queued && s != Running }

// Plan is what a run or a saved test does.
type Plan struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	// Steps is a list of steps or a whole test file. For an exploration, it holds the steps that sign in.
	Steps string `json:"steps,omitempty"`
	Chaos bool   `json:"chaos"`
	A11y  bool   `json:"a11y"`
}

// Exploration is what a run that explores is told. It is zero for a run of a test.
type Exploration struct {
	Minutes int    `json:"minutes"`
	Focus   string `json:"focus,omitempty"`
	Write   bool   `json:"write"`
}

// Scan reads a column.
func (e *Exploration) Scan(column any) error {
	if text, _ := column.(string); text != "" {
		return json.Unmarshal([]byte(text), e)
	}
	return nil
}

// Run is one run. Its Steps are empty until the Vault has been asked for them.
type Run struct {
	ID string `json:"id"`
	// Number grows with each run, and orders them.
	Number int64 `json:"number"`
	Plan
	Exploration Exploration `json:"exploration,omitzero"`
	TestID      string      `json:"test,omitempty"`
	// TestVersion is the StepsVersion of its test when it was started.
	TestVersion int64 `json:"-"`
	Scheduled   bool  `json:"scheduled"`
	State       State `json:"state"`
	// Message says in a sentence why the run did not pass.
	Message    string `json:"message,omitempty"`
	Findings   int    `json:"findings"`
	Worker     string `json:"worker,omitempty"`
	Cancelling bool   `json:"cancelling,omitempty"`
	JobID      int64  `json:"-"`
	// Share is the secret part of the run's public link, if it has one.
	Share      string `json:"-"`
	CreatedAt  Time   `json:"createdAt"`
	StartedAt  Time   `json:"startedAt,omitzero"`
	FinishedAt Time   `json:"finishedAt,omitzero"`
}

// Explores says that the run is an exploration.
func (r Run) Explores() bool { return r.Exploration.Minutes > 0 }

const runColumns = `id, number, name, url, chaos, a11y, exploration, COALESCE(test_id, ''), test_version, scheduled, state, message,
	findings, worker, cancelling, job_id, COALESCE(share, ''), created_at, started_at, finished_at`

func runFields(r *Run) []any {
	return []any{&r.ID, &r.Number, &r.Name, &r.URL, &r.Chaos, &r.A11y, &r.Exploration, &r.TestID, &r.TestVersion, &r.Scheduled, &r.State, &r.Message,
		&r.Findings, &r.Worker, &r.Cancelling, &r.JobID, &r.Share, &r.CreatedAt, &r.StartedAt, &r.FinishedAt}
}

// AddRun stores a queued run, and returns it with its id. Its steps may spell a password out, so the vault seals them.
func (tx Tx) AddRun(ctx context.Context, r Run, vault *Vault) (Run, error) {
	var exploration []byte
	if r.Explores() {
		exploration, _ = json.Marshal(r.Exploration) // It is plain data.
	}
	added, err := one(ctx, tx.Queries, runFields, `INSERT INTO runs (id, name, url, chaos, a11y, exploration, test_id, test_version, scheduled, state, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'queued', {now}) RETURNING `+runColumns,
		newID(), r.Name, r.URL, r.Chaos, r.A11y, string(exploration), sql.NullString{String: r.TestID, Valid: r.TestID != ""}, r.TestVersion, r.Scheduled)
	if err == nil {
		_, err = tx.exec(ctx, `INSERT INTO run_contents (run_id, steps, sealed_steps) VALUES ($1, '', $2)`, added.ID, vault.seal(added.ID, r.Steps))
	}
	return added, err
}

// Run returns the run with an id.
func (q Queries) Run(ctx context.Context, id string) (Run, error) {
	return one(ctx, q, runFields, `SELECT `+runColumns+` FROM runs WHERE id = $1`, id)
}

// SharedRun returns the run that a public link leads to.
func (q Queries) SharedRun(ctx context.Context, share string) (Run, error) {
	return one(ctx, q, runFields, `SELECT `+runColumns+` FROM runs WHERE share = $1`, share)
}

// Record returns a run's record, which is empty until the run has something to show.
func (q Queries) Record(ctx context.Context, id string) ([]byte, error) {
	return one(ctx, q, itself[[]byte], `SELECT record FROM run_contents WHERE run_id = $1`, id)
}

// Evidence returns one of a run's files.
func (q Queries) Evidence(ctx context.Context, id, name string) ([]byte, error) {
	return one(ctx, q, itself[[]byte], `SELECT data FROM evidence WHERE run_id = $1 AND name = $2`, id, name)
}

// Filter chooses runs. A field that is zero excludes none, but Limit must be set.
type Filter struct {
	State  State
	TestID string
	// Before is the number of the last run of the previous page. An offset would grow slower with each page.
	Before int64
	Limit  int
}

// Runs lists runs, the newest first.
func (q Queries) Runs(ctx context.Context, f Filter) ([]Run, error) {
	query, args := `SELECT `+runColumns+` FROM runs WHERE TRUE`, []any{f.Limit}
	where := func(given bool, condition string, value any) {
		if given {
			args = append(args, value)
			query += fmt.Sprintf(" AND %s $%d", condition, len(args))
		}
	}
	where(f.State != "", "state =", string(f.State))
	where(f.TestID != "", "test_id =", f.TestID)
	where(f.Before > 0, "number <", f.Before)
	return list(ctx, q, runFields, query+` ORDER BY number DESC LIMIT $1`, args...)
}

// Count returns how many runs are in a state. It takes time in proportion to the answer.
func (q Queries) Count(ctx context.Context, state State) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM runs WHERE state = $1`, string(state))
}

// Share gives a run a public link, unless it has one.
func (q Queries) Share(ctx context.Context, id string) error {
	return q.change(ctx, `UPDATE runs SET share = COALESCE(share, $2) WHERE id = $1`, id, rand.Text())
}

// Revoke ends a run's public link for good.
func (q Queries) Revoke(ctx context.Context, id string) error {
	return q.change(ctx, `UPDATE runs SET share = NULL WHERE id = $1`, id)
}

// DeleteRun removes a run that has ended, with its evidence. Its test then goes by the runs that are left.
func (s *Store) DeleteRun(ctx context.Context, id string) error {
	return s.Atomically(ctx, func(tx Tx) error {
		if _, err := tx.exec(ctx, `UPDATE tests SET verdict = COALESCE((SELECT CASE state WHEN 'interrupted' THEN 'error' ELSE state END FROM runs
			WHERE test_id = tests.id AND test_version = steps_version AND id <> $1 AND state IN ('passed', 'failed', 'error', 'interrupted') ORDER BY number DESC LIMIT 1), '')
			WHERE id = (SELECT test_id FROM runs WHERE id = $1)`, id); err != nil {
			return err
		}
		return tx.change(ctx, `DELETE FROM runs WHERE id = $1 AND finished_at > 0`, id)
	})
}

// Prune removes up to limit of the runs that ended longer ago than age.
func (q Queries) Prune(ctx context.Context, age time.Duration, limit int) (int64, error) {
	return q.exec(ctx, `DELETE FROM runs WHERE number IN (SELECT number FROM runs WHERE finished_at > 0 AND finished_at < {now} - $1 LIMIT $2)`,
		age.Milliseconds(), limit)
}
