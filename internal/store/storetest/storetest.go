// Package storetest gives tests an empty database of each kind.
package storetest

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/store"
)

const urlVariable = "PLAINSTEP_TEST_DATABASE"

// Main runs a package's tests with a PostgreSQL server: that of PLAINSTEP_TEST_DATABASE, or else a throwaway one.
// With neither, the tests fail.
func Main(m *testing.M) int {
	if os.Getenv(urlVariable) == "" {
		server, err := StartPostgres()
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		defer server.Stop()
		_ = os.Setenv(urlVariable, server.URL)
	}
	return m.Run()
}

// PostgresURL returns the address of an empty schema that lasts as long as the test.
func PostgresURL(t *testing.T) string {
	t.Helper()
	db, err := sql.Open("pgx", os.Getenv(urlVariable))
	schema := "test_" + strings.ToLower(rand.Text())
	if err == nil {
		_, err = db.Exec("CREATE SCHEMA " + schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = db.Exec("DROP SCHEMA " + schema + " CASCADE")
		_ = db.Close()
	})
	address, _ := url.Parse(os.Getenv(urlVariable)) // It has just been connected to.
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Each runs a test on SQLite, and again on PostgreSQL.
func Each(t *testing.T, test func(t *testing.T, s *store.Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) {
		s, err := store.OpenPostgres(t.Context(), PostgresURL(t))
		test(t, opened(t, s, err))
	})
}

// SQLite returns an empty SQLite database.
func SQLite(t *testing.T) *store.Store {
	t.Helper()
	s, err := store.OpenFolder(t.Context(), t.TempDir())
	return opened(t, s, err)
}

func opened(t *testing.T, s *store.Store, err error) *store.Store {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}
