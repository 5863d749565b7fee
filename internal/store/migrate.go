package store

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations
var migrations embed.FS

// migrationLock is the number of the PostgreSQL advisory lock that processes which start together take turns by.
const migrationLock = 0x706c61696e

// ErrNewer says that the database has a version that this program does not know.
var ErrNewer = errors.New("a newer plainstep has used it; upgrade this one")

func (s *Store) migrate(ctx context.Context) error {
	dialect, dir := goose.DialectSQLite3, "migrations/sqlite"
	if !s.Alone() {
		dialect, dir = goose.DialectPostgres, "migrations/postgres"
		turn, err := s.writer.Conn(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = turn.Close() }()
		if _, err := turn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
			return err
		}
		defer func() { _, _ = turn.ExecContext(ctx, "SELECT pg_advisory_unlock($1)", migrationLock) }()
	}
	files, _ := fs.Sub(migrations, dir) // The name is a valid one.
	own, err := goose.NewProvider(dialect, s.writer, files, goose.WithTableName("plainstep_version"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	if current, known, err := own.GetVersions(ctx); err != nil {
		return err
	} else if current > known {
		return ErrNewer
	}
	if _, err := own.Up(ctx); err != nil {
		return err
	}
	queue, err := rivermigrate.New(s.Driver(), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
