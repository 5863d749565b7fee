package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// FileName is the name of a test's record in its folder.
const FileName = "razo-steps.json"

// TraceName is the name of a failed try's trace in its folder.
const TraceName = "trace.html"

// DefaultDir is where results go unless the user says otherwise.
const DefaultDir = "test-results"

const (
	// ledgerName lists every file that runs have written, so that the next run removes those and nothing else.
	ledgerName   = ".plainstep-files"
	ledgerHeader = "plainstep files 1"
	lockName     = ".plainstep-lock"
	// partial ends the name of a file while it is being written.
	partial = ".partial"
)

// Store is a results folder that is open for one run. It is safe for concurrent use.
type Store struct {
	dir    string
	root   *os.Root
	lock   *flock.Flock
	ledger *os.File
}

// Open prepares dir for a run, and removes what earlier runs wrote there.
// If another run is using the folder, nothing is removed, and the two write side by side.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, lock: flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o644))}
	if err := s.open(); err != nil {
		s.Close()
		return nil, fmt.Errorf("can't write results to %s: %w", dir, err)
	}
	return s, nil
}

func (s *Store) open() (err error) {
	if err = os.MkdirAll(s.dir, 0o755); err != nil { //nolint:gosec // Results are for others to read, and hold no secret.
		return err
	}
	if s.root, err = os.OpenRoot(s.dir); err != nil {
		return err
	}
	alone, err := s.lock.TryLock()
	if err != nil {
		return err
	}
	if alone {
		if err = errors.Join(s.clear(), s.lock.Unlock()); err != nil {
			return err
		}
	}
	if err = s.lock.RLock(); err != nil {
		return err
	}
	s.ledger, err = s.root.OpenFile(ledgerName, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	return err
}

func (s *Store) clear() error {
	ledger, err := s.root.ReadFile(ledgerName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := strings.Split(string(ledger), "\n")
	// A kill may have cut the last line short, and then it names another file.
	lines = lines[:len(lines)-1]
	if len(lines) > 0 && lines[0] != ledgerHeader {
		return errors.New("a newer plainstep wrote this folder; remove it, or choose another with --out")
	}
	for _, name := range lines[min(1, len(lines)):] {
		if err := s.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// The folder stays if the user has put something in it.
		_ = s.root.Remove(path.Dir(name))
	}
	return s.root.WriteFile(ledgerName, []byte(ledgerHeader+"\n"), 0o644)
}

// Close ends the run's use of the folder.
func (s *Store) Close() {
	if s.ledger != nil {
		_ = s.ledger.Close()
	}
	if s.root != nil {
		_ = s.root.Close()
	}
	_ = s.lock.Close()
}

// Dir returns the folder as the user named it.
func (s *Store) Dir() string { return s.dir }

// Save writes a test's record and its attachments into a folder of their own, and returns that folder's path.
// Mark, if not empty, tells the folder from those of tests with a like name.
func (s *Store) Save(t *Test, mark string) (string, error) {
	record, err := encode(t)
	if err != nil {
		return "", err
	}
	// The record goes last, so that whoever finds it also finds the files that it names.
	names := append(slices.Sorted(maps.Keys(t.Attachments)), FileName)
	contents := map[string][]byte{FileName: record}
	maps.Copy(contents, t.Attachments)
	for n := 1; ; n++ {
		folder := FolderName(t.File, t.Test) + unlessEmpty(mark) + numbered(n)
		if t.Retry > 0 {
			folder += "-retry" + strconv.Itoa(t.Retry)
		}
		if err := s.write(folder, names, contents); !errors.Is(err, fs.ErrExist) {
			return filepath.Join(s.dir, folder), s.failed(err)
		}
	}
}

// WriteFile adds a file for the whole run, such as a report, and returns its path.
// If the name is taken by the user or by another run, it is numbered.
func (s *Store) WriteFile(name string, content []byte) (string, error) {
	extension := path.Ext(name)
	for n := 1; ; n++ {
		free := strings.TrimSuffix(name, extension) + numbered(n) + extension
		if err := s.write(".", []string{free}, map[string][]byte{free: content}); !errors.Is(err, fs.ErrExist) {
			return filepath.Join(s.dir, free), s.failed(err)
		}
	}
}

func (s *Store) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("can't write results to %s: %w", s.dir, err)
}

// write stores files in a folder, each whole or not at all. It returns fs.ErrExist if any of them is there already.
func (s *Store) write(folder string, names []string, contents map[string][]byte) error {
	if err := s.root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// Creating the last file's draft claims the folder against other workers and other runs.
	claim := path.Join(folder, names[len(names)-1]+partial)
	if err := s.note(claim); err != nil {
		return err
	}
	draft, err := s.root.OpenFile(claim, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if err = draft.Close(); err == nil {
		err = s.fill(folder, names, contents)
	}
	if err != nil {
		_ = s.root.Remove(claim)
	}
	return err
}

func (s *Store) fill(folder string, names []string, contents map[string][]byte) error {
	for _, name := range names {
		if _, err := s.root.Lstat(path.Join(folder, name)); err == nil {
			return fs.ErrExist
		}
	}
	for _, name := range names {
		file := path.Join(folder, name)
		if err := s.note(file+partial, file); err != nil {
			return err
		}
		if err := s.root.WriteFile(file+partial, contents[name], 0o644); err != nil {
			_ = s.root.Remove(file + partial)
			return err
		}
		if err := s.root.Rename(file+partial, file); err != nil {
			return err
		}
	}
	return nil
}

// note enters files in the ledger before they exist, so that a run which is killed leaves nothing unlisted.
func (s *Store) note(names ...string) error {
	_, err := s.ledger.WriteString(strings.Join(names, "\n") + "\n")
	return err
}

func encode(t *Test) ([]byte, error) {
	record := *t
	if record.Steps == nil {
		record.Steps = []Step{}
	}
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(record)
	return buffer.Bytes(), err
}

func numbered(n int) string {
	if n == 1 {
		return ""
	}
	return "-" + strconv.Itoa(n)
}

func unlessEmpty(mark string) string {
	if mark == "" {
		return ""
	}
	return "-" + mark
}
