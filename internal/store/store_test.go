package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

var anyKey = store.NewKey()

func addRun(t *testing.T, s *store.Store) (run store.Run) {
	vault := must(s.Vault(t.Context(), anyKey))
	check(s.Atomically(t.Context(), func(tx store.Tx) (err error) {
		run, err = tx.AddRun(t.Context(), store.Run{Plan: store.Plan{Name: "Odd \x00 \xff", Steps: "Go to /"}}, vault)
		return err
	}))
	return run
}

func TestARunStartsOnceAndEndsOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, run := t.Context(), addRun(t, s)
		var racers sync.WaitGroup
		var winners atomic.Int64
		var claim string
		for _, own := range []string{"a", "b", "c", "d"} {
			racers.Go(func() {
				if _, err := s.Claim(ctx, run.ID, "worker", own); err == nil && winners.Add(1) == 1 {
					claim = own
				}
			})
		}
		if racers.Wait(); winners.Load() != 1 {
			t.Fatalf("%d workers got the run", winners.Load())
		}
		must(s.Claim(ctx, run.ID, "worker", claim))
		if early, late := must(s.Interrupt(ctx, time.Minute, "")), must(s.Interrupt(ctx, 0, "")); len(early) != 0 || len(late) != 1 {
			t.Errorf("%d runs were interrupted early, and %d late", len(early), len(late))
		}
		if _, err := s.Finish(ctx, run.ID, claim, store.Ending{State: store.Passed}); !errors.Is(err, store.ErrNotFound) || must(s.Run(ctx, run.ID)).State != store.Interrupted {
			t.Errorf("an interrupted run was ended again: %v", err)
		}
	})
}

func TestPruningTakesOnlyOldRunsThatHaveEnded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, ended, waiting := t.Context(), addRun(t, s), addRun(t, s)
		must(s.Claim(ctx, ended.ID, "worker", "a"))
		check(s.Atomically(ctx, func(tx store.Tx) error {
			return tx.Progress(ctx, ended.ID, "a", []byte("{}"), map[string][]byte{"a.png": {0, 1}})
		}))
		must(s.Finish(ctx, ended.ID, "a", store.Ending{State: store.Passed}))
		if must(s.Prune(ctx, time.Hour, 10)) != 0 || len(must(s.Evidence(ctx, ended.ID, "a.png"))) != 2 {
			t.Error("a new run was pruned")
		}
		must(s.Prune(ctx, -time.Hour, 10))
		_, err := s.Evidence(ctx, ended.ID, "a.png")
		if left := must(s.Runs(ctx, store.Filter{Limit: 10})); len(left) != 1 || left[0].ID != waiting.ID || !errors.Is(err, store.ErrNotFound) {
			t.Errorf("left: %+v, evidence: %v", left, err)
		}
	})
}

func TestAnEditOfAnOlderVersionIsRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		must(s.Vault(t.Context(), anyKey))
		test := must(s.AddTest(t.Context(), store.Test{Plan: store.Plan{Steps: "Go to /"}}))
		test.Name = "Renamed"
		must(s.UpdateTest(t.Context(), test))
		if _, err := s.UpdateTest(t.Context(), test); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	})
}

func TestSecretsNeedTheKey(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, key := t.Context(), store.NewKey()
		check(must(s.Vault(ctx, key)).Put(ctx, "PASSWORD", "plain-words"))
		var sealed []byte
		check(s.Atomically(ctx, func(tx store.Tx) error { return tx.SQL.QueryRow(`SELECT sealed FROM secrets`).Scan(&sealed) }))
		if bytes.Contains(sealed, []byte("plain-words")) || must(must(s.Vault(ctx, key)).Get(ctx, "PASSWORD")) != "plain-words" {
			t.Error("the secret is not stored encrypted")
		}
		if _, err := s.Vault(ctx, store.NewKey()); !errors.Is(err, store.ErrWrongKey) {
			t.Errorf("another key got %v", err)
		}
		check(s.ForgetKey(ctx))
		if left := must(must(s.Vault(ctx, store.NewKey())).List(ctx)); len(left) != 0 {
			t.Errorf("left: %v", left)
		}
	})
}

func TestANewTokenEndsTheSessions(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		check(s.SetToken(ctx, "one"))
		session, expired := must(s.StartSession(ctx, 30*24*time.Hour)), must(s.StartSession(ctx, -time.Hour))
		check(s.SetToken(ctx, "one"))
		if !must(s.IsSession(ctx, session)) || must(s.IsSession(ctx, expired)) {
			t.Error("the wrong sessions last")
		}
		check(s.SetToken(ctx, "two"))
		if must(s.IsSession(ctx, session)) || must(s.IsToken(ctx, "one")) || !must(s.IsToken(ctx, "two")) {
			t.Error("the old token still counts")
		}
	})
}

// eachReopened runs a test with a function that opens one database again and again.
func eachReopened(t *testing.T, test func(t *testing.T, open func() (*store.Store, error))) {
	dir, address := t.TempDir(), storetest.PostgresURL(t)
	t.Run("sqlite", func(t *testing.T) {
		test(t, func() (*store.Store, error) { return store.OpenFolder(t.Context(), dir) })
	})
	t.Run("postgres", func(t *testing.T) {
		test(t, func() (*store.Store, error) { return store.OpenPostgres(t.Context(), address) })
	})
}

func execute(t *testing.T, s *store.Store, statements ...string) {
	for _, statement := range statements {
		check(s.Atomically(t.Context(), func(tx store.Tx) error {
			_, err := tx.SQL.Exec(statement)
			return err
		}))
	}
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	eachReopened(t, func(t *testing.T, open func() (*store.Store, error)) {
		s := must(open())
		execute(t, s, `INSERT INTO plainstep_version (version_id, is_applied) VALUES (9999, TRUE)`)
		s.Close()
		if _, err := open(); !errors.Is(err, store.ErrNewer) {
			t.Errorf("got %v", err)
		}
	})
}

func TestVersionOneOpensWithItsSteps(t *testing.T) {
	eachReopened(t, func(t *testing.T, open func() (*store.Store, error)) {
		s := must(open())
		old := addRun(t, s)
		rollBack(t, s, 1)
		execute(t, s, `UPDATE run_contents SET steps = 'Go to /old'`)
		s.Close()
		s = must(open())
		defer s.Close()
		vault := must(s.Vault(t.Context(), anyKey))
		if was, now := must(vault.Steps(t.Context(), old.ID)), must(vault.Steps(t.Context(), addRun(t, s).ID)); was != "Go to /old" || now != "Go to /" {
			t.Errorf("got %q and %q", was, now)
		}
	})
}

// rollBack gives a database the tables of an earlier version.
func rollBack(t *testing.T, s *store.Store, version int) {
	for _, undo := range [][]string{
		{`ALTER TABLE run_contents DROP COLUMN sealed_steps`},
		{`ALTER TABLE tests DROP COLUMN sealed_steps`},
		{`ALTER TABLE tests DROP COLUMN steps_version`, `ALTER TABLE tests DROP COLUMN reported`, `ALTER TABLE runs ADD COLUMN revision BIGINT NOT NULL DEFAULT 0`},
	}[version-1:] {
		execute(t, s, undo...)
	}
	execute(t, s, fmt.Sprint(`DELETE FROM plainstep_version WHERE version_id > `, version))
}

func TestAnOldVerdictStaysOnlyWithItsSteps(t *testing.T) {
	eachReopened(t, func(t *testing.T, open func() (*store.Store, error)) {
		ctx, s := t.Context(), must(open())
		run := addRun(t, s)
		same, edited := must(s.AddTest(ctx, store.Test{})), must(s.AddTest(ctx, store.Test{}))
		rollBack(t, s, 3)
		execute(t, s, `UPDATE runs SET test_version = 4`, fmt.Sprint(`UPDATE tests SET version = 4, verdict = 'failed', verdict_number = `, run.Number),
			`UPDATE tests SET version = 5 WHERE id = '`+edited.ID+`'`)
		s.Close()
		s = must(open())
		defer s.Close()
		must(s.Vault(ctx, anyKey))
		if same, edited = must(s.Test(ctx, same.ID)), must(s.Test(ctx, edited.ID)); same.Verdict != store.Failed || same.StepsVersion != 4 || edited.Verdict != "" {
			t.Errorf("got %+v and %+v", same, edited)
		}
		check(s.Atomically(ctx, func(tx store.Tx) error {
			before, err := tx.Judge(ctx, store.Run{TestID: edited.ID, TestVersion: 5, Number: run.Number + 1}, store.Passed)
			if before != store.Failed {
				t.Errorf("its next pass follows %q, and would be no news", before)
			}
			return err
		}))
	})
}

func TestATestGoesByTheRunsThatAreLeft(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		first, second := addRun(t, s), addRun(t, s)
		test := must(s.AddTest(ctx, store.Test{}))
		execute(t, s, `UPDATE runs SET state = 'failed', finished_at = 1, test_version = 1, test_id = '`+test.ID+`'`,
			`UPDATE runs SET state = 'passed' WHERE id = '`+second.ID+`'`, `UPDATE tests SET verdict = 'passed'`)
		check(s.DeleteRun(ctx, second.ID))
		afterOne := must(s.Test(ctx, test.ID)).Verdict
		check(s.DeleteRun(ctx, first.ID))
		if afterBoth := must(s.Test(ctx, test.ID)).Verdict; afterOne != store.Failed || afterBoth != "" {
			t.Errorf("got %q and %q", afterOne, afterBoth)
		}
	})
}
