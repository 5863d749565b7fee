package record

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
)

// longestShortcut is the most letters in a row of which a shortcut is made, as in "g" and then "i".
const longestShortcut = 2

var letterKey = regexp.MustCompile(`^Press (.|Space)$`)

func (m move) isLetter() bool { return m.kind == browser.Keyed && letterKey.MatchString(m.sentence) }

// dropStrayTyping leaves out letters that have missed their field and done nothing. They may well be a password.
func (r *Recorder) dropStrayTyping() {
	last := r.intents[len(r.intents)-1]
	var run []*intent
	for _, each := range slices.Backward(r.intents) {
		if each.control != nil || len(each.moves) != 1 || !each.moves[0].isLetter() || !each.before.LooksLike(last.before) {
			break
		}
		run = append(run, each)
	}
	if len(run) <= longestShortcut {
		return
	}
	for _, each := range run {
		each.closed, each.settled = true, nil
	}
	if len(run) == longestShortcut+1 {
		r.doubt("what was typed went into no field, and is not recorded")
	}
}
