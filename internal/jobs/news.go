package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/plainstep/plainstep/internal/store"
)

const (
	// The queue waits longer after each try, which spreads these over about an hour and a quarter.
	webhookTries = 8
	// turnPause is how long a message waits before it looks again whether those ahead of it have gone.
	turnPause = time.Second
	// deadAfter is how long a call may be under way before its worker is taken for dead.
	deadAfter = 6 * webhookLimit
)

// Event is what a webhook is sent.
type Event struct {
	// Event is "test.failed", "test.error", "test.recovered" or "ping".
	Event string `json:"event"`
	// Text is a line for a chat.
	Text    string    `json:"text"`
	TestID  string    `json:"test,omitempty"`
	Name    string    `json:"name,omitempty"`
	RunID   string    `json:"run,omitempty"`
	Number  int64     `json:"number,omitempty"`
	Started time.Time `json:"startedAt,omitzero"`
	Link    string    `json:"link,omitempty"`
	Message string    `json:"message,omitempty"`
}

// Kind names the job.
func (Event) Kind() string { return "webhook" }

// judge gives a saved test the verdict of a run that has ended, and queues a message if that is news. A first pass is none.
func (q *Queue) judge(ctx context.Context, tx store.Tx, run store.Run) error {
	verdict, event, happened := run.State, "test.recovered", "passes again"
	switch {
	case run.TestID == "" || run.State == store.Cancelled || run.State == store.Skipped:
		return nil
	case run.State == store.Failed:
		event, happened = "test.failed", "failed"
	case run.State != store.Passed:
		verdict, event, happened = store.Broken, "test.error", "could not be run"
	}
	before, err := tx.Judge(ctx, run, verdict)
	if err != nil || before == verdict || before == "" && verdict == store.Passed {
		return err
	}
	if before == store.Broken && verdict == store.Passed {
		happened = "can be run, and passes" // It may never have passed before.
	}
	text := fmt.Sprintf("%s %s (run #%d, %s). %s", run.Name, happened, run.Number, run.StartedAt.Format("2 Jan 15:04 UTC"), run.Message)
	return q.announce(ctx, tx, Event{
		Event: event, Text: strings.TrimSpace(text), TestID: run.TestID, Name: run.Name, RunID: run.ID, Number: run.Number, Started: run.StartedAt.Time, Message: run.Message,
	})
}

// announce queues a message. Those of its test that wait for another try get it now, since they hold this one up.
func (q *Queue) announce(ctx context.Context, tx store.Tx, event Event) error {
	waiting, err := q.inserter.JobListTx(ctx, tx.SQL, oldestMessageOf(event.TestID))
	if err == nil && len(waiting.Jobs) > 0 {
		_, err = q.inserter.JobRetryTx(ctx, tx.SQL, waiting.Jobs[0].ID)
	}
	if err == nil {
		_, err = q.inserter.InsertTx(ctx, tx.SQL, event, &river.InsertOpts{Queue: webhookQueue, MaxAttempts: webhookTries})
	}
	return err
}

// oldestMessageOf finds the first of a test's messages that has neither arrived nor been given up.
func oldestMessageOf(testID string) *river.JobListParams {
	return river.NewJobListParams().Kinds(Event{}.Kind()).Where("args ->> 'test' = @test", river.NamedArgs{"test": testID}).
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled).
		OrderBy(river.JobListOrderByID, river.SortOrderAsc).First(1)
}

// deliver sends each test's messages in the order of their runs.
func (q *Queue) deliver(ctx context.Context, job *river.Job[Event]) error {
	oldest, err := q.inserter.JobList(ctx, oldestMessageOf(job.Args.TestID))
	if err != nil {
		return err
	}
	if len(oldest.Jobs) > 0 && oldest.Jobs[0].ID < job.ID {
		if ahead := oldest.Jobs[0]; ahead.State == rivertype.JobStateRunning && time.Since(*ahead.AttemptedAt) > deadAfter {
			// The queue would wait more than an hour before it tried that one again.
			if _, err := q.inserter.JobCancel(ctx, ahead.ID); err != nil {
				return err
			}
		} else {
			return river.JobSnooze(turnPause)
		}
	}
	delivery, err := q.Send(ctx, job.Args)
	if delivery.Problem != "" {
		return errors.New(delivery.Problem)
	}
	return unlessGone(err)
}
