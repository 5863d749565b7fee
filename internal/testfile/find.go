package testfile

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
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
	return l.search(root).files
}

// Folders returns the real paths of a folder and of those in it where tests are looked for. It returns none for a file.
func Folders(root string) []string {
	if !leadsToFolder(root) {
		return nil
	}
	return slices.Collect(maps.Keys(new(loader).search(root).entered))
}

// IsTestName says whether a file's name is that of a test file.
func IsTestName(path string) bool { return isTestFile(filepath.Base(path)) || IsFeatureFile(path) }

func (l *loader) search(root string) *walk {
	w := &walk{loader: l, root: RealPath(root), entered: map[string]bool{}}
	// Linked folders come last, so that a folder with two names is read under its own.
	for w.linked = []string{root}; len(w.linked) > 0; w.linked = w.linked[1:] {
		w.enter(w.linked[0])
	}
	return w
}

// walk is the search of one folder, and of those that its links lead to.
type walk struct {
	*loader
	root          string
	entered       map[string]bool
	linked, files []string
}

func (w *walk) enter(folder string) {
	actual := RealPath(folder)
	if w.entered[actual] {
		return
	}
	w.entered[actual] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.add(unreadable(folder, err))
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch isFolder := entry.IsDir() || !entry.Type().IsRegular() && leadsToFolder(path); {
		case isFolder && isSkippedFolder(path):
		case entry.IsDir():
			w.enter(path)
		case isFolder:
			w.follow(path)
		case isTestFile(entry.Name()) && !w.isAboutTheProject(path), IsFeatureFile(path) && !strings.HasPrefix(entry.Name(), "."):
			w.files = append(w.files, path)
		case misnamedFeature.MatchString(entry.Name()):
			w.at(diag.Place{File: path}, "this looks like a test file, but its name does not end in .feature", "Rename it so that it does.")
		case isMisnamed(entry.Name()) && !projectFile.MatchString(entry.Name()):
			w.at(diag.Place{File: path}, "this looks like a test file, but its name does not end in .md", "Rename it so that it does.")
		}
	}
}

func (w *walk) follow(link string) {
	const separator = string(filepath.Separator)
	if strings.HasPrefix(w.root, strings.TrimSuffix(RealPath(link), separator)+separator) {
		return // It leads back up, to more than was asked for.
	}
	if mistake := w.opts.forbids(link); mistake != nil {
		w.add(mistake)
		return
	}
	w.linked = append(w.linked, link)
}

func leadsToFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// RealPath returns the absolute path to which a path leads, as far as it exists.
func RealPath(path string) string {
	if actual, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return actual
	}
	return absolute(path)
}

func isTestFile(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return !strings.HasPrefix(name, ".") && (extension == ".md" || extension == ".markdown")
}

var (
	projectFile = regexp.MustCompile(`(?i)^(readme|changelog)`)
	readme      = regexp.MustCompile(`(?i)^readme(\.[a-z]{2}([-_][a-z]+)?)?\.[a-z]+$`)
	// customaryName is written as a project's own documents are.
	customaryName = regexp.MustCompile(`^(README|CHANGELOG|(?i:changelog)[\d._v-]*\.[A-Za-z]+$)`)
)

// isAboutTheProject tells a README or a changelog from the test of a page that has such a name, by what it holds.
func (l *loader) isAboutTheProject(path string) bool {
	name := filepath.Base(path)
	if !projectFile.MatchString(name) || readme.MatchString(name) {
		return readme.MatchString(name)
	}
	src, mistake := l.opts.read(path)
	if mistake != nil {
		return customaryName.MatchString(name)
	}
	quiet := &loader{opts: Options{FreeForm: true}, inMemory: true}
	doc := quiet.parse(src)
	steps := slices.Concat(doc.before, doc.after)
	for _, b := range slices.Concat(doc.tests, doc.reusable) {
		steps = append(steps, b.steps...)
	}
	all := len(steps)
	understood := len(slices.DeleteFunc(steps, func(s step.Step) bool { return likenessOf(s.Text, true) < likeSummary }))
	return understood == 0 || customaryName.MatchString(name) && 2*understood <= all
}

// slip is an ending that an editor has added, or that a finger has missed.
var slip = regexp.MustCompile(`(?i)(\.md(\.txt|\.rtf|[ .]+)|,md|\.(dm|mdd|markdown\.txt))$`)

var misnamedFeature = regexp.MustCompile(`(?i)^[^.].*\.feature(\.txt|\.rtf|[ .]+)$`)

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
	return append(l.filesBeside(file), l.suiteFiles()...)
}

func (l *loader) filesBeside(file string) (files []string) {
	entries, _ := os.ReadDir(filepath.Dir(file))
	for _, entry := range entries {
		if path := filepath.Join(filepath.Dir(file), entry.Name()); !entry.IsDir() && isTestFile(entry.Name()) && !l.isAboutTheProject(path) {
			files = append(files, path)
		}
	}
	return files
}

func (l *loader) suiteFiles() []string {
	if l.suite == nil {
		quiet := loader{opts: l.opts}
		for _, path := range l.opts.Suite {
			l.suite = append(l.suite, slices.DeleteFunc(quiet.find(path), IsFeatureFile)...)
		}
	}
	return l.suite
}
