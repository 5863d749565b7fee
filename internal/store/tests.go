package store

import (
	"cmp"
	"context"
	"errors"
)

// Test is a saved test.
type Test struct {
	ID string `json:"id"`
	Plan
	// Schedule is a cron expression, or empty, and DueAt the time of its next run.
	Schedule string `json:"schedule"`
	DueAt    Time   `json:"nextRunAt,omitzero"`
	// Version grows with every change, and StepsVersion when its address or what its steps do has changed.
	Version      int64 `json:"version"`
	StepsVersion int64 `json:"-"`
	// Verdict is Passed, Failed or Broken, after the newest run of these steps. It is empty if they have not run.
	Verdict State `json:"state,omitempty"`
}

const testColumns = `id, name, url, chaos, a11y, schedule, due_at, version, steps_version, verdict`

func testSummary(t *Test) []any {
	return []any{&t.ID, &t.Name, &t.URL, &t.Chaos, &t.A11y, &t.Schedule, &t.DueAt, &t.Version, &t.StepsVersion, &t.Verdict}
}

// sealedTest is a test as it is stored. Its steps may spell a password out.
type sealedTest struct {
	Test
	sealed []byte
}

func testFields(t *sealedTest) []any { return append(testSummary(&t.Test), &t.sealed) }

var errNoKey = errors.New("saved tests are encrypted, and the vault has not been opened")

// wholeTests runs a query for tests with their steps. The steps from before a lost key are empty, which no run passes on.
func (q Queries) wholeTests(ctx context.Context, query string, args ...any) ([]Test, error) {
	vault := q.vault.Load()
	if vault == nil {
		return nil, errNoKey
	}
	rows, err := list(ctx, q, testFields, query, args...)
	tests := make([]Test, len(rows))
	for i, row := range rows {
		tests[i] = row.Test
		tests[i].Steps, _ = vault.open(row.ID, row.sealed)
	}
	return tests, err
}

func (q Queries) wholeTest(ctx context.Context, query string, args ...any) (Test, error) {
	tests, err := q.wholeTests(ctx, query, args...)
	if len(tests) == 0 {
		return Test{}, cmp.Or(err, ErrNotFound)
	}
	return tests[0], nil
}

// AddTest saves a new test, and returns it with its id.
func (q Queries) AddTest(ctx context.Context, t Test) (Test, error) {
	id, vault := newID(), q.vault.Load()
	if vault == nil {
		return Test{}, errNoKey
	}
	return q.wholeTest(ctx, `INSERT INTO tests (id, name, url, steps, sealed_steps, chaos, a11y, schedule, due_at) VALUES ($1, $2, $3, '', $4, $5, $6, $7, $8)
		RETURNING `+testColumns+`, sealed_steps`, id, t.Name, t.URL, vault.seal(id, t.Steps), t.Chaos, t.A11y, t.Schedule, t.DueAt.column())
}

// UpdateTest changes a test, which forgets its passes if its address is another. If the stored test has another Version than t, it returns ErrNotFound.
func (q Queries) UpdateTest(ctx context.Context, t Test) (Test, error) {
	vault := q.vault.Load()
	if vault == nil {
		return Test{}, errNoKey
	}
	return q.wholeTest(ctx, `UPDATE tests SET version = version + 1, verdict = CASE WHEN steps_version = $10 THEN verdict ELSE '' END, steps_version = $10,
		due_at = CASE WHEN schedule = $7 THEN due_at ELSE $8 END, memory = CASE WHEN url = $3 THEN memory END,
		name = $2, url = $3, sealed_steps = $4, chaos = $5, a11y = $6, schedule = $7
		WHERE id = $1 AND version = $9 RETURNING `+testColumns+`, sealed_steps`,
		t.ID, t.Name, t.URL, vault.seal(t.ID, t.Steps), t.Chaos, t.A11y, t.Schedule, t.DueAt.column(), t.Version, t.StepsVersion)
}

// DeleteTest removes a test. Its runs stay.
func (q Queries) DeleteTest(ctx context.Context, id string) error {
	return q.change(ctx, `DELETE FROM tests WHERE id = $1`, id)
}

// Test returns the test with an id.
func (q Queries) Test(ctx context.Context, id string) (Test, error) {
	return q.wholeTest(ctx, `SELECT `+testColumns+`, sealed_steps FROM tests WHERE id = $1`, id)
}

// Tests lists the tests by name, without their steps.
func (q Queries) Tests(ctx context.Context) ([]Test, error) {
	return list(ctx, q, testSummary, `SELECT `+testColumns+` FROM tests ORDER BY lower(name), id`)
}

// TestsOf lists the tests of an address, with their steps.
func (q Queries) TestsOf(ctx context.Context, url string) ([]Test, error) {
	return q.wholeTests(ctx, `SELECT `+testColumns+`, sealed_steps FROM tests WHERE url = $1`, url)
}

// DueTests lists the tests whose scheduled time has come.
func (q Queries) DueTests(ctx context.Context) ([]Test, error) {
	return q.wholeTests(ctx, `SELECT `+testColumns+`, sealed_steps FROM tests WHERE due_at > 0 AND due_at <= {now} ORDER BY due_at`)
}

// Now returns the time by the database's clock.
func (q Queries) Now(ctx context.Context) (Time, error) {
	return one(ctx, q, itself[Time], `SELECT {now}`)
}

// Postpone moves a due test's time on. Of the processes that try, all but one get ErrNotFound.
func (q Queries) Postpone(ctx context.Context, t Test, next Time) error {
	return q.change(ctx, `UPDATE tests SET due_at = $3 WHERE id = $1 AND due_at = $2`, t.ID, t.DueAt.column(), next.column())
}

// Judge gives a run's test a verdict, and returns the one that it had last, with these steps or earlier ones. Where a
// deleted run has left it showing one verdict with another reported, that is whichever differs from the new one. A run of
// earlier steps, or one that a newer one has overtaken, changes nothing and gets its own verdict back.
func (tx Tx) Judge(ctx context.Context, r Run, verdict State) (State, error) {
	before, err := one(ctx, tx.Queries, itself[State],
		`UPDATE tests SET verdict_number = $2 WHERE id = $1 AND verdict_number < $2 AND steps_version = $3
		RETURNING CASE WHEN verdict IN ('', $4) THEN reported ELSE verdict END`, r.TestID, r.Number, r.TestVersion, string(verdict))
	if errors.Is(err, ErrNotFound) {
		return verdict, nil
	} else if err != nil {
		return "", err
	}
	return before, tx.change(ctx, `UPDATE tests SET verdict = $2, reported = $2 WHERE id = $1`, r.TestID, string(verdict))
}

// Memory returns what the lock file of a run's test would hold. It is empty if the test has never passed at the run's address, or is gone.
func (q Queries) Memory(ctx context.Context, r Run) ([]byte, error) {
	memory, err := one(ctx, q, itself[[]byte], `SELECT memory FROM tests WHERE id = $1 AND url = $2`, r.TestID, r.URL)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return memory, err
}

// Remember replaces it.
func (q Queries) Remember(ctx context.Context, r Run, memory []byte) error {
	_, err := q.exec(ctx, `UPDATE tests SET memory = $3 WHERE id = $1 AND url = $2`, r.TestID, r.URL, memory)
	return err
}
