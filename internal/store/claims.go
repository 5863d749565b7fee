package store

import (
	"context"
	"time"
)

// Every change of a run's state is one statement that names the state it leaves, so that no two processes both make it.
// A claim is a random word that one attempt of one worker holds. Each call that takes one returns ErrNotFound once the
// run is no longer that attempt's.

// SetJob notes the job of the queue that will carry a run out.
func (q Queries) SetJob(ctx context.Context, id string, job int64) error {
	return q.change(ctx, `UPDATE runs SET job_id = $2 WHERE id = $1`, id, job)
}

// LongestQueued lists the runs at the head of the queue.
func (q Queries) LongestQueued(ctx context.Context, limit int) ([]Run, error) {
	return list(ctx, q, runFields, `SELECT `+runColumns+` FROM runs WHERE state = 'queued' ORDER BY number LIMIT $1`, limit)
}

// Claim starts a queued run. It may be repeated with the same claim, as it must be when its answer was lost.
func (q Queries) Claim(ctx context.Context, id, worker, claim string) (Run, error) {
	return one(ctx, q, runFields, `UPDATE runs SET state = 'running', worker = $2, claim = $3, started_at = {now}, heard_at = {now}
		WHERE id = $1 AND (state = 'queued' OR state = 'running' AND claim = $3) RETURNING `+runColumns, id, worker, claim)
}

// Heartbeat notes that a run's worker is alive, and says whether someone has cancelled the run.
func (q Queries) Heartbeat(ctx context.Context, id, claim string) (cancelling bool, err error) {
	return one(ctx, q, itself[bool], `UPDATE runs SET heard_at = {now} WHERE id = $1 AND state = 'running' AND claim = $2 RETURNING cancelling`, id, claim)
}

// Progress replaces a run's record, and adds to its evidence.
func (tx Tx) Progress(ctx context.Context, id, claim string, record []byte, evidence map[string][]byte) error {
	if err := tx.change(ctx, `UPDATE runs SET heard_at = {now} WHERE id = $1 AND state = 'running' AND claim = $2`, id, claim); err != nil {
		return err
	}
	for name, data := range evidence {
		if _, err := tx.exec(ctx, `INSERT INTO evidence (run_id, name, data) VALUES ($1, $2, $3)
			ON CONFLICT (run_id, name) DO UPDATE SET data = excluded.data`, id, name, append([]byte{}, data...)); err != nil {
			return err
		}
	}
	return tx.change(ctx, `UPDATE run_contents SET record = $2 WHERE run_id = $1`, id, record)
}

// Ending is how a run ended.
type Ending struct {
	State    State
	Message  string
	Findings int
}

// Finish ends a run.
func (q Queries) Finish(ctx context.Context, id, claim string, end Ending) (Run, error) {
	return one(ctx, q, runFields, `UPDATE runs SET state = $3, message = $4, findings = $5, finished_at = {now}, cancelling = FALSE
		WHERE id = $1 AND state = 'running' AND claim = $2 RETURNING `+runColumns, id, claim, string(end.State), end.Message, end.Findings)
}

// Cancel ends a queued run, or asks the worker of a running one to end it.
func (q Queries) Cancel(ctx context.Context, id string) error {
	return q.change(ctx, `UPDATE runs SET cancelling = (state = 'running'),
		finished_at = CASE WHEN state = 'queued' THEN {now} ELSE 0 END, state = CASE WHEN state = 'queued' THEN 'cancelled' ELSE state END
		WHERE id = $1 AND finished_at = 0`, id)
}

// Interrupt ends the running runs whose workers have not been heard from for a time, and returns them.
func (q Queries) Interrupt(ctx context.Context, silence time.Duration, message string) ([]Run, error) {
	return list(ctx, q, runFields, `UPDATE runs SET state = 'interrupted', message = $2, finished_at = {now}, cancelling = FALSE
		WHERE state = 'running' AND heard_at <= {now} - $1 RETURNING `+runColumns, silence.Milliseconds(), message)
}

// Worker is a process that carries runs out.
type Worker struct {
	Name  string `json:"name"`
	Slots int    `json:"slots"`
}

// Announce notes that a worker is alive.
func (q Queries) Announce(ctx context.Context, w Worker) error {
	return q.change(ctx, `INSERT INTO workers (name, slots, heard_at) VALUES ($1, $2, {now})
		ON CONFLICT (name) DO UPDATE SET slots = excluded.slots, heard_at = excluded.heard_at`, w.Name, w.Slots)
}

// ForgetWorkers removes the worker with a name, and those that have not been heard from for a time.
func (q Queries) ForgetWorkers(ctx context.Context, name string, silence time.Duration) error {
	_, err := q.exec(ctx, `DELETE FROM workers WHERE name = $1 OR heard_at <= {now} - $2`, name, silence.Milliseconds())
	return err
}

// Workers lists the workers.
func (q Queries) Workers(ctx context.Context) ([]Worker, error) {
	return list(ctx, q, func(w *Worker) []any { return []any{&w.Name, &w.Slots} }, `SELECT name, slots FROM workers ORDER BY name`)
}
