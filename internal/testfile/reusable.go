package testfile

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/plainstep/plainstep/internal/diag"
)

// asideDocument is a file that is not part of the run. Its mistakes matter only if its steps are used.
type asideDocument struct {
	*document
	mistakes []*diag.Diagnostic
	warnings []string
}

// definition is what a search for reusable steps found, or else the advice for whoever asked.
type definition struct {
	found      []*body
	suggestion string
}

// define looks for the steps called name: in the same file, else in the run's files, else in their neighbours.
func (l *loader) define(name, file string) definition {
	var searched []*document
	key := nameKey(name)
	search := func(docs []*document) (found []*body) {
		searched = append(searched, docs...)
		for _, doc := range docs {
			found = append(found, doc.reusableByKey[key]...)
		}
		return found
	}
	found := search(l.own(file))
	if len(found) == 0 {
		found = search(l.named)
	}
	if len(found) == 0 && !l.inMemory {
		for _, other := range l.openNeighbours(file) {
			if more := search([]*document{other.document}); len(more) > 0 {
				found = append(found, more...)
				l.add(other.mistakes...)
				l.warn(other.warnings...)
			}
		}
	}
	if len(found) > 0 || l.full(file) {
		return definition{found: found}
	}
	var names []string
	for _, doc := range searched {
		for _, b := range doc.reusable {
			names = append(names, b.name)
		}
	}
	return definition{suggestion: cmp.Or(didYouMean(name, names), l.nearPattern(name, file), fmt.Sprintf(`Write them under the heading "## Steps: %s".`, name))}
}

// reusable returns the steps that are called name at place, or nil after reporting why there are none.
func (l *loader) reusable(name string, place diag.Place) *body {
	key := [2]string{place.File, name}
	known, searched := l.definitions[key]
	if !searched {
		known = l.define(name, place.File)
		l.definitions[key] = known
	}
	switch found := known.found; len(found) {
	case 1:
		return found[0]
	case 0:
		l.at(place, fmt.Sprintf("no steps are called %q", name), known.suggestion)
	default:
		first, second := found[0].place, found[1].place
		l.at(place, fmt.Sprintf("the steps %q are defined twice: at %s:%d and at %s:%d", found[0].name, first.File, first.Line, second.File, second.Line), "Rename one of them.")
	}
	return nil
}

// own returns the document of a file that has been read, as a list of one or none.
func (l *loader) own(file string) []*document {
	if l.inMemory {
		return l.named
	}
	key := absolute(file)
	if doc := l.read[key]; doc != nil {
		return []*document{doc}
	}
	if other := l.aside[key]; other != nil {
		return []*document{other.document}
	}
	return nil
}

func (l *loader) openNeighbours(file string) []*asideDocument {
	docs, opened := l.near[filepath.Dir(file)]
	if opened {
		return docs
	}
	listed := map[string]bool{}
	for _, path := range l.neighbours(file) {
		key := absolute(path)
		if l.aside[key] == nil {
			quiet := &loader{opts: l.opts, library: l.library}
			other := &asideDocument{document: &document{}}
			if src, mistake := l.opts.read(path); mistake == nil {
				other.document = quiet.parse(src)
				other.mistakes, other.warnings = quiet.list, quiet.warnings
			}
			l.aside[key] = other
		}
		if !listed[key] {
			docs, listed[key] = append(docs, l.aside[key]), true
		}
	}
	l.near[filepath.Dir(file)] = docs
	return docs
}
