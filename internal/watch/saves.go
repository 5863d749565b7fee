package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/plainstep/plainstep/internal/testfile"
)

const (
	// One save is several events. It has ended after this much quiet, or is taken as it is after the longer time.
	quiet, longestSave = 20 * time.Millisecond, 200 * time.Millisecond
)

// Saves tells of changes to files. It watches their folders, since many editors save by renaming a new file over the old.
type Saves struct {
	watcher *fsnotify.Watcher
	used    map[string]bool
}

// Open starts to watch nothing. The result must be closed.
func Open() (*Saves, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("files can't be watched: %w", err)
	}
	return &Saves{watcher: watcher, used: map[string]bool{}}, nil
}

// Close ends the watching.
func (s *Saves) Close() { _ = s.watcher.Close() }

// Add watches files, and folders with all those in which tests are looked for.
func (s *Saves) Add(paths ...string) error {
	for _, path := range paths {
		folders := testfile.Folders(path)
		if len(folders) == 0 {
			// A link changes when it is replaced, and when what it leads to does.
			for _, file := range []string{filepath.Join(testfile.RealPath(filepath.Dir(path)), filepath.Base(path)), testfile.RealPath(path)} {
				s.used[file], folders = true, append(folders, filepath.Dir(file))
			}
		}
		for _, folder := range folders {
			if err := s.watcher.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s can't be watched: %w", folder, err)
			}
		}
	}
	return nil
}

// Await returns once a test may have changed since the last call, or ctx has ended.
func (s *Saves) Await(ctx context.Context) {
	var ended, overdue <-chan time.Time
	for {
		select {
		case event := <-s.watcher.Events:
			// An app may write to its log or its database all the time.
			if !s.used[event.Name] && !testfile.IsTestName(event.Name) && event.Op&(fsnotify.Create|fsnotify.Rename|fsnotify.Remove) == 0 {
				continue
			}
		case <-s.watcher.Errors: //nolint:errcheck // Events were lost, and any of them may have been a save.
		case <-ended:
			return
		case <-overdue:
			return
		case <-ctx.Done():
			return
		}
		if ended = time.After(quiet); overdue == nil {
			overdue = time.After(longestSave)
		}
	}
}
