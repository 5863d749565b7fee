package testfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
)

// find returns the test files that a path stands for: itself, or those in its folder, in the order of their names.
func (l *loader) find(root string) []string {
	if mistake := l.opts.forbids(root); mistake != nil {
		l.add(mistake)
		return nil
	}
	info, err := os.Stat(root)
	if err != nil {
		l.add(unreadable(root, err))
		return nil
	}
	if !info.IsDir() {
		return []string{root}
	}
	var files []string
	// The closing separator makes the walk enter a root that is a link.
	start := root + string(filepath.Separator)
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path != start && entry.IsDir() && isSkippedFolder(path):
			return filepath.SkipDir
		case err != nil:
			l.add(unreadable(path, err))
		case entry.IsDir():
		case isTestFile(entry.Name()):
			files = append(files, path)
		case isMisnamed(entry.Name()):
			l.at(diag.Place{File: path}, "this looks like a test file, but its name does not end in .md", "Rename it so that it does.")
		}
		return nil
	})
	return files
}

func isTestFile(name string) bool {
	name = strings.ToLower(name)
	aside := slices.ContainsFunc([]string{".", "readme", "changelog"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	return !aside && (filepath.Ext(name) == ".md" || filepath.Ext(name) == ".markdown")
}

// slip is an ending that an editor has added, or that a finger has missed.
var slip = regexp.MustCompile(`(?i)(\.md(\.txt|\.rtf|[ .]+)|,md|\.(dm|mdd|markdown\.txt))$`)

func isMisnamed(name string) bool {
	return slip.MatchString(name) && isTestFile(slip.ReplaceAllString(name, ".md"))
}

// isSkippedFolder recognises results and workspaces by what they hold, since users choose their names.
func isSkippedFolder(path string) bool {
	holds := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	}
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == result.DefaultDir ||
		holds(result.FileName) || holds("index.md") && holds("crawls")
}

// neighbours returns the files that may hold reusable steps for a file, although they were not named for this run.
func (l *loader) neighbours(file string) []string {
	var files []string
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if !entry.IsDir() && isTestFile(entry.Name()) {
			files = append(files, filepath.Join(filepath.Dir(file), entry.Name()))
		}
	}
	quiet := loader{}
	for _, path := range l.opts.Suite {
		files = append(files, quiet.find(path)...)
	}
	return files
}
