package lock

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// SessionPrefix starts the title under which a session's steps are remembered.
const SessionPrefix = "Steps: "

// maxFolders bounds the search for a lock that was left behind, in a very large repository.
const maxFolders = 5000

// Identity is what a test is known by, even under a new title or in a renamed file.
type Identity struct {
	File, Title string
	// Row is the end of the title that a row of data has added.
	Row string
	// Siblings holds the titles of all the tests in the file. If it is nil, no entry there is taken for the test's.
	Siblings []string
	// Sentences holds the steps, as Step.Step has them.
	Sentences []string
}

// place is where an entry stands.
type place struct{ path, title string }

// Recall returns what is remembered of a test, or nil. It must not be changed. A test that has no entry takes over
// one with its steps whose own test is gone. The error says that the lock is there, but cannot be read.
func (s *Store) Recall(test Identity) (*Test, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := Path(test.File)
	file := s.open(path)
	if err := s.unreadable[path]; err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", path, err)
	}
	known := file.Tests[test.Title]
	if known != nil && (len(known.Steps) == 0 || known.stepsAmong(setOf(test.Sentences)) > 0) {
		return known, nil
	}
	var gone, retitled []place
	siblings := setOf(test.Siblings)
	for title := range file.Tests {
		if siblings[title] {
			retitled = append(retitled, place{path, title})
		} else if test.Siblings != nil {
			gone = append(gone, place{path, title})
		}
	}
	former, found := s.likeliest(test, gone)
	if !found && !s.held && known == nil {
		former, found = s.likeliest(test, s.inOtherLocks(test))
	}
	// The entry under its title is another test's, so they may have swapped titles.
	if !found && known != nil {
		if former, found = s.likeliest(test, retitled); found {
			s.lent[former] = true
		}
	}
	if !found {
		return known, nil
	}
	s.renamed[place{path, test.Title}] = former
	return s.files[former.path].Tests[former.title], nil
}

func setOf(texts []string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// inOtherLocks returns the entries whose file is gone, and those of the test's title whose file no longer has it.
func (s *Store) inOtherLocks(test Identity) []place {
	own, _ := filepath.Abs(Path(test.File))
	return slices.DeleteFunc(slices.Clone(s.ofProject(filepath.Dir(own))), func(p place) bool {
		testFile := s.owners[p.path]
		if p.path == own || testFile == "" {
			return p.path == own
		} else if p.title != test.Title || s.Permit != nil && s.Permit(testFile) != nil {
			return true
		}
		text, err := os.ReadFile(testFile)
		if err != nil || bytes.Contains(text, []byte(strings.TrimSpace(strings.TrimSuffix(test.Title, test.Row)))) {
			return true
		}
		s.lent[p] = true
		return false
	})
}

// likeliest returns the entry that has the most of a test's steps, and among equals the nearest name.
func (s *Store) likeliest(test Identity, candidates []place) (place, bool) {
	sentences, shared := setOf(test.Sentences), map[place]int{}
	for _, c := range candidates {
		if strings.HasSuffix(c.title, test.Row) && strings.HasPrefix(c.title, SessionPrefix) == strings.HasPrefix(test.Title, SessionPrefix) {
			if count := s.files[c.path].Tests[c.title].stepsAmong(sentences); count > 0 {
				shared[c] = count
			}
		}
	}
	if len(shared) == 0 {
		return place{}, false
	}
	distance := func(c place) int {
		return levenshtein.ComputeDistance(c.title, test.Title) + levenshtein.ComputeDistance(filepath.Base(c.path), filepath.Base(Path(test.File)))
	}
	return slices.MinFunc(slices.Collect(maps.Keys(shared)), func(a, b place) int {
		return cmp.Or(shared[b]-shared[a], distance(a)-distance(b), cmp.Compare(a.path, b.path), cmp.Compare(a.title, b.title))
	}), true
}

// stepsAmong counts the entry's steps that are among the sentences. It returns 0 for another test's entry: one that
// lacks over a quarter of them, or the last, since many tests begin alike.
func (t *Test) stepsAmong(sentences map[string]bool) int {
	found, missing, translated, hasLast := 0, 0, 0, false
	for _, s := range t.Steps {
		switch {
		case sentences[s.Step]:
			found, translated, hasLast = found+1, len(s.Translation), true
		case translated > 0:
			translated--
		default:
			missing, hasLast = missing+1, false
		}
	}
	if !hasLast || 3*missing > found {
		return 0
	}
	return found
}

// ofProject returns the entries of all the project's locks.
func (s *Store) ofProject(folder string) []place {
	root := projectOf(folder)
	if entries, searched := s.entries[root]; searched {
		return entries
	}
	var entries []place
	for folders, i := []string{root}, 0; i < min(len(folders), maxFolders); i++ {
		listing, _ := os.ReadDir(folders[i])
		for _, entry := range listing {
			switch name, path := entry.Name(), filepath.Join(folders[i], entry.Name()); {
			case entry.IsDir() && name[0] != '.' && name != "node_modules":
				folders = append(folders, path)
			case entry.Type().IsRegular() && filepath.Ext(name) == ".lock" && (s.Permit == nil || s.Permit(path) == nil):
				if file, _, err := read(path); err == nil {
					s.files[path] = cmp.Or(s.files[path], file)
					if beside := testFileOf(name, listing); beside != "" {
						s.owners[path] = filepath.Join(folders[i], beside)
					}
					for title := range s.files[path].Tests {
						entries = append(entries, place{path, title})
					}
				}
			}
		}
	}
	s.entries[root] = entries
	return entries
}

func testFileOf(lockName string, listing []fs.DirEntry) string {
	for _, other := range listing {
		if extension := filepath.Ext(other.Name()); extension != "" && extension != ".lock" && Path(other.Name()) == lockName {
			return other.Name()
		}
	}
	return ""
}

// projectOf returns the nearest folder with settings or a repository, or else the folder itself.
func projectOf(folder string) string {
	folder, _ = filepath.Abs(folder)
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, sign := range []string{"plainstep.yaml", "plainstep.yml", ".git"} {
			if _, err := os.Stat(filepath.Join(dir, sign)); err == nil {
				return dir
			}
		}
	}
	return folder
}

// takeIn adds passing runs to a lock. Each starts from the entry that it had under its former name.
func (s *Store) takeIn(file *File, testFile string) {
	path := Path(testFile)
	for title, run := range s.passed[testFile] {
		old := file.Tests[title]
		if former, renamed := s.renamed[place{path, title}]; renamed {
			old = s.files[former.path].Tests[former.title]
			if former.path == path && !s.lent[former] {
				delete(file.Tests, former.title)
			}
		}
		file.Tests[title] = merged(old, run)
	}
}

// clearFormer takes the entries that a file's tests have brought along out of the locks that were left behind.
func (s *Store) clearFormer(testFile string) error {
	moved := map[string][]string{}
	for title := range s.passed[testFile] {
		if former, renamed := s.renamed[place{Path(testFile), title}]; renamed && former.path != Path(testFile) && !s.lent[former] {
			moved[former.path] = append(moved[former.path], former.title)
		}
	}
	var failures error
	for path, titles := range moved {
		failures = errors.Join(failures, update(path, func(file *File) {
			for _, title := range titles {
				delete(file.Tests, title)
			}
		}))
	}
	return failures
}
