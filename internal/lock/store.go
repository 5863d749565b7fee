package lock

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"go.yaml.in/yaml/v4"
)

const (
	header = "# Written by plainstep when a test passes. Commit it; there is no need to edit it.\n"
	// MaxBytes is the size above which a lock file is not read.
	MaxBytes = 32 << 20
)

var (
	ownKeys    = regexp.MustCompile(`(?m)^tests:`)
	errNewer   = errors.New("a newer plainstep wrote it")
	errForeign = errors.New("it is not plainstep's")
)

// Path returns the lock file of a test file: shop.lock for shop.md, and shop.feature.lock for shop.feature, which may stand beside it.
func Path(testFile string) string {
	if strings.EqualFold(filepath.Ext(testFile), ".feature") {
		return testFile + ".lock"
	}
	return strings.TrimSuffix(testFile, filepath.Ext(testFile)) + ".lock"
}

// Store reads lock files as they are needed, and holds what passing tests have to add until Save. It is safe for
// concurrent use, and several processes may save to the same files.
type Store struct {
	// Permit, if set, is asked before a lock is read that stands beside no test file.
	Permit func(path string) error

	mu         sync.Mutex
	held       bool
	files      map[string]*File
	unreadable map[string]error
	passed     map[string]map[string]*Test
	// renamed holds where each renamed test's entry was found, and lent those that a test may read but not take away.
	renamed map[place]place
	lent    map[place]bool
	// entries holds those of each project that has been searched, and owners the test file beside each of its locks.
	entries  map[string][]place
	owners   map[string]string
	problems []string
}

// NewStore returns a store that has read nothing yet.
func NewStore() *Store {
	return &Store{
		files: map[string]*File{}, unreadable: map[string]error{}, passed: map[string]map[string]*Test{},
		renamed: map[place]place{}, lent: map[place]bool{}, entries: map[string][]place{}, owners: map[string]string{},
	}
}

// Test returns what is remembered under a title, or nil. It must not be changed.
func (s *Store) Test(testFile, title string) *Test {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open(Path(testFile)).Tests[title]
}

func (s *Store) open(path string) *File {
	if s.files[path] != nil {
		return s.files[path]
	}
	file, data, err := read(path)
	switch {
	case errors.Is(err, errForeign):
		s.problems = append(s.problems, fmt.Sprintf("%s is ignored: %v", path, err))
	case err != nil:
		s.unreadable[path] = err
		s.problems = append(s.problems, fmt.Sprintf("%s cannot be used: %v", path, err))
	case mergeMarker.Match(data):
		s.problems = append(s.problems, path+" had merge markers, so both sides were read; a pass without --frozen joins them")
	}
	s.files[path] = file
	return file
}

// Record notes a test's passing run.
func (s *Store) Record(testFile, title string, run *Test) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.passed[testFile] == nil {
		s.passed[testFile] = map[string]*Test{}
	}
	s.passed[testFile][title] = run
}

// Save writes the files that have changed, and returns every problem that the store has met. titles lists all the tests
// that a file has now, so that others are forgotten; where it returns nil, none is.
func (s *Store) Save(titles func(testFile string) []string) (problems []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, testFile := range slices.Sorted(maps.Keys(s.passed)) {
		err := update(Path(testFile), func(file *File) {
			s.takeIn(file, testFile)
			for _, title := range file.forgetAllBut(s.withAwaited(testFile, titles(testFile))) {
				s.problems = append(s.problems, fmt.Sprintf("%s has forgotten %q, which is no longer in %s", Path(testFile), title, testFile))
			}
		})
		if err != nil {
			s.problems = append(s.problems, fmt.Sprintf("%s was not written: %v", Path(testFile), err))
		} else if err := s.clearFormer(testFile); err != nil {
			s.problems = append(s.problems, fmt.Sprintf("the former lock of %s is still there: %v", testFile, err))
		}
	}
	clear(s.passed)
	clear(s.files)
	clear(s.unreadable)
	clear(s.renamed)
	clear(s.lent)
	clear(s.entries)
	clear(s.owners)
	problems, s.problems = s.problems, nil
	return problems
}

// withAwaited adds the titles of the tests that have moved out of a file, and have not passed in their new one yet.
func (s *Store) withAwaited(testFile string, titles []string) []string {
	own, _ := filepath.Abs(Path(testFile))
	for now, former := range s.renamed {
		arrived := false
		for file, passed := range s.passed {
			arrived = arrived || Path(file) == now.path && passed[now.title] != nil
		}
		if titles != nil && former.path == own && now.path != Path(testFile) && !arrived {
			titles = append(slices.Clip(titles), former.title)
		}
	}
	return titles
}

// read returns an empty file along with any error. The bytes are nil if there were none, or they could not be read.
func read(path string) (*File, []byte, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return emptyFile(Version), nil, nil
	} else if err == nil && info.Size() > MaxBytes {
		return emptyFile(Version), nil, errors.New("it is larger than the limit of 32 MB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return emptyFile(Version), nil, err
	} else if len(data) == 0 {
		return emptyFile(Version), nil, errors.New("it is empty")
	}
	file, err := decode(data)
	return file, data, err
}

// decode returns an empty file along with any error.
func decode(data []byte) (*File, error) {
	// Other tools have files named *.lock too.
	ours := bytes.Contains(data, []byte("Written by plainstep")) || ownKeys.Match(data)
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return emptyFile(Version), nil
	case !ours:
		return emptyFile(Version), errForeign
	case mergeMarker.Match(data):
		return decodeConflict(data)
	}
	return decodeWhole(data)
}

func decodeWhole(data []byte) (*File, error) {
	var file File
	err := yaml.Unmarshal(data, &file)
	switch {
	case file.Version > Version:
		return emptyFile(file.Version), errNewer
	case err != nil || file.Version < 1 || file.Tests == nil || !file.whole():
		return emptyFile(Version), errors.New("it is damaged")
	}
	return &file, nil
}

func emptyFile(version int) *File { return &File{Version: version, Tests: map[string]*Test{}} }

func (f *File) whole() bool {
	for _, test := range f.Tests {
		if test == nil || slices.Contains(test.Steps, nil) {
			return false
		}
	}
	return true
}

// forgetAllBut drops the entries of tests that are gone. It waits while a test has none: that may be one of them under
// a new title, which has failed or was not run.
func (f *File) forgetAllBut(titles []string) (forgotten []string) {
	waits := slices.ContainsFunc(titles, func(title string) bool { return f.Tests[title] == nil && !strings.HasPrefix(title, SessionPrefix) })
	kept := setOf(titles)
	for _, title := range slices.Sorted(maps.Keys(f.Tests)) {
		if titles != nil && !waits && !kept[title] {
			forgotten = append(forgotten, title)
			delete(f.Tests, title)
		}
	}
	return forgotten
}

// text encodes a test at a time, since the encoder holds a whole document in memory, at many times its size.
func (f *File) text() ([]byte, error) {
	text := bytes.NewBufferString(header)
	fmt.Fprintf(text, "version: %d\n", f.Version)
	const key = "tests:\n"
	text.WriteString(key)
	for _, title := range slices.Sorted(maps.Keys(f.Tests)) {
		var one bytes.Buffer
		encoder := yaml.NewEncoder(&one)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(map[string]any{"tests": map[string]*Test{title: f.Tests[title]}}), encoder.Close()); err != nil {
			return nil, err
		}
		text.Write(bytes.TrimPrefix(one.Bytes(), []byte(key)))
	}
	return text.Bytes(), nil
}

// update reads the file again under a lock, so that what another shard has saved meanwhile is kept. A file that
// is left with no test is removed.
func update(path string, change func(*File)) error {
	release, err := exclude(path)
	if err != nil {
		return err
	}
	defer release()
	file, before, err := read(path)
	if err != nil {
		return fmt.Errorf("%w; delete it to start afresh", err)
	}
	if change(file); len(file.Tests) == 0 {
		if before == nil {
			return nil
		}
		return os.Remove(path)
	}
	after, err := file.text()
	if err != nil {
		return err
	}
	// A checkout may have turned its line ends into CRLF.
	if bytes.Equal(bytes.ReplaceAll(before, []byte("\r\n"), []byte("\n")), after) {
		return nil
	}
	if err := atomic.WriteFile(path, bytes.NewReader(after)); err != nil || before != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}

// exclude keeps other processes from the file, and adds no file to the project.
func exclude(path string) (release func(), err error) {
	guard := flock.New(filepath.Dir(path), flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // A folder cannot be locked there.
		guard = flock.New(filepath.Join(os.TempDir(), "plainstep-locks.guard"))
	}
	return func() { _ = guard.Close() }, guard.Lock()
}
