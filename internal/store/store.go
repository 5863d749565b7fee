// Package store keeps a dashboard's runs, tests and settings, in SQLite or PostgreSQL. The same SQL serves both.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // It registers its driver.
)

// FileName is the name of the SQLite database in a data folder.
const FileName = "plainstep.db"

const maxConnections = 8

// ErrNotFound says that there is no such run, test, file or secret.
var ErrNotFound = errors.New("not found")

// Store is an open database. It is safe for concurrent use.
type Store struct {
	Queries
	reader, writer *sql.DB
	// folder is held by the one process that uses an SQLite database.
	folder *flock.Flock
}

// Queries is all that can be asked of a Store or a Tx.
type Queries struct {
	read, write querier
	// now is the SQL for the time in milliseconds. Machines disagree about the time, so the database tells it.
	now string
	// vault seals the steps of saved tests. It is set once the key has been given.
	vault *atomic.Pointer[Vault]
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Tx is a transaction. Nothing may be asked of its Store until it has ended.
type Tx struct {
	Queries
	// SQL lets the queue take part.
	SQL *sql.Tx
}

// OpenFolder opens the SQLite database in dir, which is made if need be, and brings it up to date.
func OpenFolder(ctx context.Context, dir string) (*Store, error) {
	file, err := filepath.Abs(filepath.Join(dir, FileName))
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	s := &Store{folder: flock.New(file + ".lock")}
	if alone, err := s.folder.TryLock(); err != nil {
		return nil, err
	} else if !alone {
		return nil, fmt.Errorf("another plainstep is using %s", dir)
	}
	// SQLite would let others read the file, and gives its journal the same permissions.
	if created, err := os.OpenFile(file, os.O_CREATE|os.O_RDONLY, 0o600); err == nil {
		_ = created.Close()
	}
	address := "file:" + (&url.URL{Path: filepath.ToSlash(file)}).EscapedPath() + "?_pragma=busy_timeout(10000)&_time_format=sqlite"
	// Opening only looks the driver up, so it cannot fail.
	s.writer, _ = sql.Open("sqlite", address+"&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)&_txlock=immediate")
	s.reader, _ = sql.Open("sqlite", address+"&_pragma=query_only(1)")
	s.writer.SetMaxOpenConns(1)
	return s.start(ctx, "CAST(unixepoch('subsec') * 1000 AS INTEGER)")
}

// OpenPostgres opens the PostgreSQL database at an address, and brings it up to date.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres") {
		// The address may hold a password, so it is not repeated.
		return nil, errors.New("the database's address is not of the form postgres://USER:PASSWORD@HOST/NAME")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	db := stdlib.OpenDB(*config)
	return (&Store{reader: db, writer: db}).start(ctx, "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)")
}

func (s *Store) start(ctx context.Context, now string) (*Store, error) {
	s.reader.SetMaxOpenConns(maxConnections)
	s.reader.SetMaxIdleConns(maxConnections)
	s.Queries = Queries{read: s.reader, write: s.writer, now: now, vault: new(atomic.Pointer[Vault])}
	if err := s.migrate(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("can't open the database: %w", err)
	}
	return s, nil
}

// Close ends the use of the database.
func (s *Store) Close() {
	_ = s.reader.Close()
	_ = s.writer.Close()
	if s.folder != nil {
		_ = s.folder.Close()
	}
}

// Alone says that no other process can be using the database.
func (s *Store) Alone() bool { return s.folder != nil }

// Ping reports a database that does not answer.
func (s *Store) Ping(ctx context.Context) error { return s.reader.PingContext(ctx) }

// Driver returns the queue's way into the database.
func (s *Store) Driver() riverdriver.Driver[*sql.Tx] {
	if s.Alone() {
		return riversqlite.New(s.writer)
	}
	return riverdatabasesql.New(s.writer)
}

// Atomically keeps all that do changes, or none of it if do fails.
func (s *Store) Atomically(ctx context.Context, do func(Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(Tx{Queries{read: tx, write: tx, now: s.now, vault: s.vault}, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// exec runs a statement, and returns how many rows it changed.
func (q Queries) exec(ctx context.Context, query string, args ...any) (int64, error) {
	done, err := q.write.ExecContext(ctx, strings.ReplaceAll(query, "{now}", q.now), storable(args)...)
	if err != nil {
		return 0, err
	}
	return done.RowsAffected()
}

// change runs a statement that must find a row.
func (q Queries) change(ctx context.Context, query string, args ...any) error {
	changed, err := q.exec(ctx, query, args...)
	if err == nil && changed == 0 {
		return ErrNotFound
	}
	return err
}

// list runs a query, and reads each row into the fields of a new T.
func list[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) ([]T, error) {
	db := q.write
	if strings.HasPrefix(query, "SELECT") {
		db = q.read
	}
	rows, err := db.QueryContext(ctx, strings.ReplaceAll(query, "{now}", q.now), storable(args)...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func one[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) (row T, err error) {
	all, err := list(ctx, q, fields, query, args...)
	if err != nil {
		return row, err
	} else if len(all) == 0 {
		return row, ErrNotFound
	}
	return all[0], nil
}

// itself reads a row of one column.
func itself[T any](value *T) []any { return []any{value} }

// storable replaces what PostgreSQL would refuse in a text, and SQLite cut short.
func storable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text, string(utf8.RuneError)), "\x00", string(utf8.RuneError))
		}
	}
	return args
}

// Time is a moment that is stored in milliseconds. It is zero for what has not happened.
type Time struct{ time.Time }

// Scan reads a column.
func (t *Time) Scan(column any) error {
	if ms, _ := column.(int64); ms != 0 {
		t.Time = time.UnixMilli(ms).UTC()
	}
	return nil
}

func (t Time) column() int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }
