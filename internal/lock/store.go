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
	mergeMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}|={7})( |\r?$)`)
	errNewer    = errors.New("a newer plainstep wrote it")
)

// Path returns the lock file of a test file: shop.lock for shop.md.
func Path(testFile string) string {
	return strings.TrimSuffix(testFile, filepath.Ext(testFile)) + ".lock"
}

// Store reads lock files as they are needed, and holds what passing tests have to add until Save. It is safe for
// concurrent use, and several processes may save to the same files.
type Store struct {
	mu       sync.Mutex
	files    map[string]*File
	passed   map[string]map[string]*Test
	problems []string
}

// NewStore returns a store that has read nothing yet.
func NewStore() *Store {
	return &Store{files: map[string]*File{}, passed: map[string]map[string]*Test{}}
}

// Test returns what is remembered of a test, or nil. It must not be changed.
func (s *Store) Test(testFile, title string) *Test {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := Path(testFile)
	if s.files[path] == nil {
		file, _, err := read(path)
		if err != nil {
			s.problems = append(s.problems, fmt.Sprintf("%s is ignored: %v", path, err))
		}
		s.files[path] = file
	}
	return s.files[path].Tests[title]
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
		if err := update(Path(testFile), s.passed[testFile], titles(testFile)); err != nil {
			s.problems = append(s.problems, fmt.Sprintf("%s was not written: %v", Path(testFile), err))
		}
	}
	clear(s.passed)
	clear(s.files)
	problems, s.problems = s.problems, nil
	return problems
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
	}
	file, err := decode(data)
	return file, data, err
}

// decode returns an empty file along with any error.
func decode(data []byte) (*File, error) {
	if mergeMarker.Match(data) {
		return emptyFile(Version), errors.New("it has merge markers; the next passing run rewrites it")
	}
	var file File
	err := yaml.Unmarshal(data, &file)
	switch {
	case file.Version > Version:
		return emptyFile(file.Version), errNewer
	case err != nil || file.Version < 1 || file.Tests == nil || !file.whole():
		return emptyFile(Version), errors.New("it is damaged, or is not plainstep's")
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

func (f *File) takeIn(passed map[string]*Test) {
	for title, run := range passed {
		f.Tests[title] = merged(f.Tests[title], run)
	}
}

// text encodes a test at a time, since the encoder holds a whole document in memory, at many times its size.
func (f *File) text() ([]byte, error) {
	text := bytes.NewBufferString(header)
	fmt.Fprintf(text, "version: %d\n", f.Version)
	if len(f.Tests) == 0 {
		text.WriteString("tests: {}\n")
		return text.Bytes(), nil
	}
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

// update reads the file again under a lock, so that what another shard has saved meanwhile is kept.
func update(path string, passed map[string]*Test, titles []string) error {
	release, err := exclude(path)
	if err != nil {
		return err
	}
	defer release()
	file, before, err := read(path)
	// Other tools have files named *.lock too.
	ours := bytes.Contains(before, []byte("plainstep")) || bytes.Contains(before, []byte("tests:")) || before != nil && len(bytes.TrimSpace(before)) == 0
	if errors.Is(err, errNewer) || err != nil && !ours {
		return fmt.Errorf("%w; delete it to start afresh", err)
	}
	file.takeIn(passed)
	if titles != nil {
		maps.DeleteFunc(file.Tests, func(title string, _ *Test) bool { return !slices.Contains(titles, title) })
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
