package generate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
)

// record is a kind of record that tests can make. Each test that needs one makes its own.
type record struct {
	noun string
	// mark is the text by which it is known, with ${unique} in it unless it is borrowed.
	mark string
	// borrowed says that it is a line in a basket or the like, which has the name of something that was there before.
	// alone says that nothing else was in there.
	borrowed, alone bool
	// setup makes one from a fresh start, and ends on the first of homes. Each of those routes loads a page that shows it.
	setup []string
	homes [][]string
	// sections holds its further pages.
	sections []section
	// hasPage says that the first home is all about it.
	hasPage bool
	// removal, if set, deletes it.
	removal *removal
	parent  *record
	// formerly is the record as it was before a command put it away, or nil.
	formerly  *record
	frame     appmap.Frame
	footprint footprint
}

// section is a page of a record, with the name of the link to it.
type section struct {
	label string
	route []string
}

// spot is a state of the app, by the route to it. The first base steps lead to its page, and the rest open things there.
type spot struct {
	route []string
	base  int
}

func pageAt(route []string) spot { return spot{route, len(route)} }

func (r *record) depth() int {
	if r == nil {
		return 0
	}
	return 1 + r.parent.depth()
}

// shared reports whether tests of the record change something that other tests use too.
func (r *record) shared() bool { return r != nil && (r.borrowed || r.parent.shared()) }

// lists returns the homes that show the record among others.
func (r *record) lists() [][]string {
	if r.hasPage {
		return r.homes[1:]
	}
	return r.homes
}

// owned tells what belongs to the record, as a draft has made it and under its present name.
func (r *record) owned(d *draft, mark string) appmap.Own {
	return appmap.Own{Mark: d.expand(mark), Noun: r.noun, Older: d.app.pages, Frame: r.frame, Borrowed: r.shared()}
}

// adopt makes a record the draft's own. The page is its first home.
func (d *draft) adopt(r *record) {
	d.own = r.owned(d, r.mark)
	if r.hasPage || r.alone {
		d.own.Page = d.Page.URL
		d.AllowUnder(d.Page.URL)
	}
}

var errNoRecord = errors.New("its record could not be made again")

// setUp makes the task's record.
func (d *draft) setUp(ctx context.Context) error {
	if err := d.replay(ctx, d.on.setup); err != nil {
		return errors.Join(errNoRecord, err)
	}
	d.TakeWrites()
	d.steps = slices.Clone(d.on.setup)
	d.adopt(d.on)
	return nil
}

// reach goes from a record's first home to a spot, and returns the spot's page as it was before anything was opened.
func (d *draft) reach(ctx context.Context, r *record, at spot) (base *dom.Snapshot, err error) {
	if home := r.homes[0]; at.base >= len(home) && slices.Equal(at.route[:len(home)], home) {
		err = d.do(ctx, at.route[len(home):at.base]...)
	} else {
		err = d.load(ctx, at.route[:at.base])
	}
	if base = d.Page; err == nil {
		err = d.do(ctx, at.route[at.base:]...)
	}
	return base, err
}

// withMark returns steps for a record that has been renamed, unless the new name is empty.
func withMark(steps []string, old, renamed string) (changed []string) {
	for _, sentence := range steps {
		if renamed != "" {
			sentence = strings.ReplaceAll(sentence, old, renamed)
		}
		changed = append(changed, sentence)
	}
	return changed
}
