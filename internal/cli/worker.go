package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/store"
)

const (
	defaultDataDir = "plainstep-data"
	keyFileName    = "key"
)

// workerFlags are the flags that serve and worker share.
type workerFlags struct {
	data, database, browser string
	slots                   int
	settings                projectFlags
}

func (f *workerFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", defaultDataDir, "the `DIR` for the key of the secrets and, without --database, for everything else")
	flags.StringVar(&f.database, "database", "", "a PostgreSQL database to share, as `postgres://…`; also PLAINSTEP_DATABASE")
	flags.IntVar(&f.slots, "workers", runtime.GOMAXPROCS(0), "carry out `N` runs at once in this process")
	flags.StringVar(&f.browser, "browser", "", browserUsage)
	flags.StringVar(&f.settings.config, "config", "", configUsage)
	flags.StringVar(&f.settings.model, "model", "", "a model to ask when unsure, as `PROVIDER[:NAME]`; also PLAINSTEP_MODEL")
}

// read lays the environment under the flags, and checks them.
func (f *workerFlags) read(leastSlots int) error {
	f.database = cmp.Or(f.database, os.Getenv("PLAINSTEP_DATABASE"))
	if f.database != "" && !strings.HasPrefix(f.database, "postgres://") && !strings.HasPrefix(f.database, "postgresql://") {
		return errors.New("--database takes an address of the form postgres://USER:PASSWORD@HOST/NAME")
	}
	if f.database == "" {
		leastSlots = 1 // No other process could do the runs.
	}
	if f.slots < leastSlots || f.slots > config.MaxWorkers {
		return fmt.Errorf("--workers is a number from %d to %d", leastSlots, config.MaxWorkers)
	}
	return nil
}

func (f *workerFlags) openStore(ctx context.Context) (*store.Store, error) {
	if f.database != "" {
		return store.OpenPostgres(ctx, f.database)
	}
	return store.OpenFolder(ctx, f.data)
}

// key returns the key of the secrets. With create, it makes one if there is none.
func (f *workerFlags) key(create bool) (string, error) {
	if key := os.Getenv("PLAINSTEP_KEY"); key != "" {
		return key, nil
	}
	file := filepath.Join(f.data, keyFileName)
	key, err := os.ReadFile(file)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return string(key), err
	case !create:
		return "", fmt.Errorf("a worker needs the dashboard's key: set PLAINSTEP_KEY to what the file %q in its data folder holds", keyFileName)
	}
	made := store.NewKey() + "\n"
	if err := os.MkdirAll(f.data, 0o700); err != nil {
		return "", err
	}
	// The folder is often made inside a repository, where the key must not be committed.
	if entries, _ := os.ReadDir(f.data); !slices.ContainsFunc(entries, isUsers) {
		_ = draft.WriteNew(filepath.Join(f.data, ".gitignore"), "*\n")
	}
	return made, atomic.WriteFile(file, strings.NewReader(made))
}

func isUsers(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), store.FileName) }

// openWorker returns a worker for a database. Its Engine must be closed.
func (f *workerFlags) openWorker(cmd *cobra.Command, db *store.Store, key string) (worker jobs.Worker, err error) {
	vault, err := db.Vault(cmd.Context(), key)
	if errors.Is(err, store.ErrWrongKey) {
		return worker, fmt.Errorf("%w\nGive the right one in PLAINSTEP_KEY or as %s. If it is lost, \"plainstep serve --reset-key\" gives up the secrets and the steps of saved tests", err, filepath.Join(f.data, keyFileName))
	} else if err != nil {
		return worker, err
	}
	p, err := f.settings.openSound(nil)
	if err != nil {
		return worker, err
	} else if p.Browser = cmp.Or(f.browser, p.Browser); p.File != "" {
		say(cmd, "Runs have the settings of %s.", p.File)
	}
	worker = jobs.Worker{Slots: f.slots, Project: p, Engine: &project.Engine{}}
	if worker.Queue, err = jobs.New(db, vault, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))); err != nil {
		return worker, machineFault(err)
	}
	if f.slots > 0 {
		worker.Engine, err = jobs.Start(cmd.Context(), p, func(text string) { say(cmd, "%s", text) })
	}
	return worker, err
}

// work runs a worker until ctx ends.
func work(ctx context.Context, cmd *cobra.Command, worker jobs.Worker) error {
	defer context.AfterFunc(ctx, func() { say(cmd, "Stopping. Runs under way get %s to end.", jobs.StopGrace) })()
	if err := worker.Run(ctx); err != nil {
		return machineFault(err)
	}
	return nil
}

func workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:     "worker",
		Short:   "Carry out the runs of a dashboard on one more machine",
		Example: "  PLAINSTEP_KEY=… plainstep worker --database postgres://plainstep@db.example.com/plainstep",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.read(1); err != nil {
				return err
			} else if f.database == "" {
				return errors.New("a worker needs the dashboard's PostgreSQL database: give it with --database. On SQLite, serve does all the runs itself")
			}
			key, err := f.key(false)
			if err != nil {
				return err
			}
			db, err := f.openStore(cmd.Context())
			if err != nil {
				return machineFault(err)
			}
			defer db.Close()
			worker, err := f.openWorker(cmd, db, key)
			if err != nil {
				return err
			}
			defer worker.Engine.Close()
			say(cmd, "Ready for %s at once.", report.Count(f.slots, "run"))
			return work(cmd.Context(), cmd, worker)
		},
	}
	f.register(cmd)
	return cmd
}
