package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
)

const spelledOut = `Type "plain-words" into Password`

// onDisk returns the bytes of the files that hold steps.
func onDisk(t *testing.T, s *store.Store) (data []byte) {
	check(s.Atomically(t.Context(), func(tx store.Tx) error {
		if !s.Alone() {
			must(tx.SQL.Exec(`CHECKPOINT`))
			return tx.SQL.QueryRow(`SELECT string_agg(pg_read_binary_file(pg_relation_filepath(file)), '') FROM pg_class, unnest(ARRAY[oid, reltoastrelid]) file
				WHERE oid IN ('tests'::regclass, 'run_contents'::regclass)`).Scan(&data)
		}
		var file string
		check(tx.SQL.QueryRow(`SELECT file FROM pragma_database_list`).Scan(&file))
		for _, name := range must(filepath.Glob(file + "*")) {
			data = append(data, must(os.ReadFile(name))...)
		}
		return nil
	}))
	return data
}

func TestASavedTestIsStoredEncrypted(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(s.Vault(ctx, anyKey))
		test := must(s.AddTest(ctx, store.Test{Plan: store.Plan{Name: "Readable", Steps: spelledOut}}))
		test.Steps += "\nClick Sign in"
		must(s.UpdateTest(ctx, test))
		if data := onDisk(t, s); bytes.Contains(data, []byte("plain-words")) || !bytes.Contains(data, []byte("Readable")) {
			t.Error("the files hold the steps, or not the test")
		}
		if got := must(s.Test(ctx, test.ID)).Steps; got != test.Steps {
			t.Errorf("got %q", got)
		}
	})
}

func TestOldStepsAreEncryptedAndLeaveNoCopy(t *testing.T) {
	eachReopened(t, func(t *testing.T, open func() (*store.Store, error)) {
		ctx, s := t.Context(), must(open())
		run, long := addRun(t, s), strings.Repeat(spelledOut+"\n", 500)
		insert := func(id, steps string) string {
			return `INSERT INTO tests (id, name, url, steps, chaos, a11y, schedule, due_at, version) VALUES ('` + id + `', '', '', '` + steps + `', FALSE, FALSE, '', 0, 7)`
		}
		rollBack(t, s, 2)
		execute(t, s, insert("short", spelledOut), insert("long", long), insert("deleted", long), `DELETE FROM tests WHERE id = 'deleted'`,
			`UPDATE run_contents SET sealed_steps = NULL, steps = '`+spelledOut+`'`)
		s.Close()

		// A start with the wrong key must leave the work for the next one.
		s = must(open())
		if _, err := s.Vault(ctx, store.NewKey()); err == nil || !bytes.Contains(onDisk(t, s), []byte("plain-words")) {
			t.Fatalf("the old database is not as planned: %v", err)
		}
		s.Close()

		s = must(open())
		defer s.Close()
		vault := must(s.Vault(ctx, anyKey))
		if bytes.Contains(onDisk(t, s), []byte("plain-words")) {
			t.Error("a copy is left in the files")
		}
		short := must(s.Test(ctx, "short"))
		if short.Steps != spelledOut || short.Version != 7 || must(s.Test(ctx, "long")).Steps != long || must(vault.Steps(ctx, run.ID)) != spelledOut {
			t.Errorf("steps were lost: %+v", short)
		}
	})
}

func TestASavedTestOutlastsALostKeyWithoutItsSteps(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(s.Vault(ctx, anyKey))
		test := must(s.AddTest(ctx, store.Test{Plan: store.Plan{Name: "Sign in", Steps: spelledOut}}))
		check(s.ForgetKey(ctx))
		must(s.Vault(ctx, store.NewKey()))
		if left := must(s.Test(ctx, test.ID)); left.Name != "Sign in" || left.Steps != "" {
			t.Errorf("got %+v", left)
		}
		if written := must(s.UpdateTest(ctx, test)); written.Steps != spelledOut {
			t.Errorf("written anew, it is %+v", written)
		}
	})
}
