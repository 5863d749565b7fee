package testfile

import (
	"fmt"
	"slices"

	"github.com/plainstep/plainstep/internal/diag"
)

// asideDocument is a file that is not part of the run. Its mistakes matter only if its steps are used.
type asideDocument struct {
	*document
	mistakes []*diag.Diagnostic
}

// reusable finds the steps that are called name at place: in the same file, else in the run's files, else in their neighbours.
func (l *loader) reusable(name string, place diag.Place) *body {
	var names []string
	search := func(docs []*document) (found []*body) {
		for _, doc := range docs {
			for _, b := range doc.reusable {
				names = append(names, b.name)
				if nameKey(b.name) == nameKey(name) {
					found = append(found, b)
				}
			}
		}
		return found
	}
	found := search(l.own(place.File))
	if len(found) == 0 {
		found = search(l.named)
	}
	if len(found) == 0 && !l.inMemory {
		for _, other := range l.openNeighbours(place.File) {
			if more := search([]*document{other.document}); len(more) > 0 {
				found = append(found, more...)
				l.add(other.mistakes...)
			}
		}
	}
	switch len(found) {
	case 1:
		return found[0]
	case 0:
		suggestion := didYouMean(name, names)
		if suggestion == "" {
			suggestion = fmt.Sprintf(`Write them under the heading "## Steps: %s".`, name)
		}
		l.at(place, fmt.Sprintf("no steps are called %q", name), suggestion)
	default:
		first, second := found[0].place, found[1].place
		l.at(place, fmt.Sprintf("the steps %q are defined twice: at %s:%d and at %s:%d", name, first.File, first.Line, second.File, second.Line), "Rename one of them.")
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
	var docs []*asideDocument
	for _, path := range l.neighbours(file) {
		key := absolute(path)
		if l.aside[key] == nil {
			quiet := &loader{opts: l.opts}
			other := &asideDocument{document: &document{}}
			if src, mistake := l.opts.read(path); mistake == nil {
				other.document = quiet.parse(src)
				other.mistakes = quiet.list
			}
			l.aside[key] = other
		}
		if !slices.Contains(docs, l.aside[key]) {
			docs = append(docs, l.aside[key])
		}
	}
	return docs
}
