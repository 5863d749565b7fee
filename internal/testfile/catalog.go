package testfile

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/secret"
)

// heading is the name of some reusable steps.
type heading struct {
	name, key string
	place     diag.Place
	// pattern is nil if the steps take no values.
	pattern *pattern
}

func newHeading(name string, place diag.Place) (h heading, wrong string) {
	h = heading{name: name, key: nameKey(name), place: place}
	if h.pattern, wrong = parsePattern(name); h.pattern != nil {
		h.key = h.pattern.key()
	}
	return h, wrong
}

// catalog holds the names that the files of a folder can run, each once.
type catalog struct {
	byKey    map[string]heading
	patterns []heading
}

func (c catalog) with(headings []heading) catalog {
	more := catalog{byKey: map[string]heading{}, patterns: slices.Clip(c.patterns)}
	maps.Copy(more.byKey, c.byKey)
	for _, h := range headings {
		if _, known := more.byKey[h.key]; known {
			continue
		}
		if more.byKey[h.key] = h; h.pattern != nil {
			more.patterns = append(more.patterns, h)
		}
	}
	return more
}

// library knows the names of reusable steps before any step is read, since a sentence may be one of them.
type library struct {
	// finder lists files, and is nil for a text in memory.
	finder *loader
	// common holds the names in the run's files and in the project's.
	common   catalog
	byFolder map[string]catalog
	byFile   map[string][]heading
	// secrets holds what sentences give under a secret name, for masking the lines that mistakes quote.
	secrets secret.Set
}

func newLibrary(finder *loader, files []string) *library {
	lib := &library{finder: finder, byFolder: map[string]catalog{}, byFile: map[string][]heading{}}
	lib.common = lib.common.with(lib.headingsIn(slices.Concat(files, finder.suiteFiles())))
	return lib
}

// catalogFor returns the names that a file can run. The library may be nil.
func (lib *library) catalogFor(file string) catalog {
	if lib == nil {
		return catalog{}
	} else if lib.finder == nil {
		return lib.common
	}
	folder := filepath.Dir(file)
	if _, listed := lib.byFolder[folder]; !listed {
		lib.byFolder[folder] = lib.common.with(lib.headingsIn(lib.finder.filesBeside(file)))
	}
	return lib.byFolder[folder]
}

func (lib *library) headingsIn(files []string) (all []heading) {
	for _, file := range files {
		key := absolute(file)
		if _, read := lib.byFile[key]; !read && !IsFeatureFile(file) {
			// A file that can't be read is reported if it is a part of the run.
			src, _ := lib.finder.opts.read(file)
			lib.byFile[key] = headingsOf(src)
		}
		all = append(all, lib.byFile[key]...)
	}
	return all
}

// mayNameSteps spares most lines and files a closer look.
var mayNameSteps = regexp.MustCompile(`(?i)steps\s*\\?:`)

func headingsOf(src Source) (headings []heading) {
	if !slices.ContainsFunc(src.Lines, func(line string) bool { return strings.Contains(line, ":") && mayNameSteps.MatchString(line) }) {
		return nil
	}
	var quiet mistakes
	front := findFrontMatter(src.withoutInvisibleMargins(), &quiet)
	for _, s := range scan(src.withSoftBreaks(front).withoutInvisibleMargins(), front, &quiet) {
		if found := reusableHeading.FindStringSubmatch(s.title); found != nil && len(headings) < MaxHeadings {
			h, _ := newHeading(found[1], s.place)
			headings = append(headings, h)
		}
	}
	return headings
}
