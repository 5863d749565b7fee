package record

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// open returns the intent that later gestures may still belong to, or nil.
func (r *Recorder) open() *intent {
	if n := len(r.intents); n > 0 && !r.intents[n-1].closed {
		return r.intents[n-1]
	}
	return nil
}

// closeIntent settles the sentences of the open intent. next is the element of the step that follows, or nil.
func (r *Recorder) closeIntent(next *dom.Node) {
	if open := r.open(); open != nil {
		open.nameSecrets(r.draft.NameSecret)
		open.close(next)
		r.left = open
		r.offers.noteTyped(open.typedTexts())
	}
}

// say adds a step that no later gesture can change.
func (r *Recorder) say(sentence string) {
	r.closeIntent(nil)
	r.intents = append(r.intents, &intent{closed: true, settled: []string{sentence}})
}

func (r *Recorder) addCheck(sentence string) {
	if sentence == "" {
		r.bar.Note = "There is nothing lasting to check in that."
		return
	}
	r.say(sentence)
	r.offers.taken = append(r.offers.taken, sentence)
}

// undo takes the last step back. The page stays as it is.
func (r *Recorder) undo() {
	r.closeIntent(nil)
	for _, each := range slices.Backward(r.intents) {
		if n := len(each.settled); n > 0 {
			r.bar.Note, each.settled = "Taken back. The page stays as it is.", each.settled[:n-1]
			return
		}
	}
}

// use records a press, a key or the start of typing.
func (r *Recorder) use(g browser.Gesture, node *dom.Node) {
	if open := r.open(); open != nil && open.takes(g, node) {
		if open.add(g, node); g.Kind == browser.Keyed && strings.HasSuffix(g.Value, "Enter") {
			open.nameSecrets(r.draft.NameSecret)
			r.offers.noteTyped(open.typedTexts())
			r.beginOffers(node)
		}
		return
	}
	next := newIntent(g, node)
	if previous := r.open(); next.isBlank() && previous != nil && previous.leavesQuietly() {
		r.closeIntent(nil)
		return
	}
	if g.Kind == browser.Keyed && strings.HasSuffix(g.Value, "Tab") {
		r.closeIntent(node) // Of several Tabs, the last will tell.
	}
	r.closeIntent(next.subject)
	if g.Kind == browser.Pressed && next.subject != nil {
		next.hovers = r.pointer.hoversFor(next.subject)
	}
	r.beginOffers(node)
	if r.intents = append(r.intents, next); next.isNameless() {
		r.doubt("an element that no words single out was clicked, and that is not recorded")
	}
	r.dropStrayTyping()
}

func (r *Recorder) beginOffers(node *dom.Node) {
	r.offers.begin(node, len(r.draft.Context().Downloads()))
}

// joinClicks makes one double-click of the last two clicks. tag is that of the element on which it has landed.
func (r *Recorder) joinClicks(tag string) {
	open := r.open()
	if hasChosen := open != nil && open.control != nil && open.control.Tag == "select" && open.wholeSentences() != nil; hasChosen && tag != "option" {
		// The step would land on the chosen option.
		r.doubt("a double-click missed the options of a list, and is not recorded")
	} else if hasChosen {
		r.say(sentenceFor("Double-click %s", open.control, match.Click))
	} else if n := len(r.intents); n >= 2 && r.intents[n-1].isClick() && r.intents[n-2].isClick() {
		first := r.intents[n-2]
		first.settled = append(slices.Clone(first.hovers), sentenceFor("Double-click %s", first.subject, match.Click))
		r.intents = r.intents[:n-1]
	}
}

// attach takes the place of the click that has opened the file chooser.
func (r *Recorder) attach(input *dom.Node, paths []string) {
	var opener *dom.Node
	if open := r.open(); open != nil && (open.isClick() || open.control != nil && open.control.InputType() == "file") {
		opener, r.intents = open.subject, r.intents[:len(r.intents)-1]
	}
	if input.InputType() != "file" {
		input = nil // It is hidden, and has no label.
	}
	for _, path := range paths {
		if here, err := os.Getwd(); err == nil {
			if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
				path = relative
			}
		}
		format := "Attach " + value(filepath.ToSlash(path)) + " to %s"
		if sentence := cmp.Or(sentenceFor(format, input, match.Attach), sentenceFor(format, opener, match.Attach)); sentence != "" {
			r.say(sentence)
		}
	}
}
