package runner

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/target"
)

const (
	// A shorter value is met by chance, and a longer one is often cut short on the page.
	shortestFollowed, longestFollowed = 3, 40
	mostFollowed                      = 16
	// recordReach is how many steps may lie between the choice of a record and the write that is about it.
	recordReach = 5
)

// datum is a value that the test entered, or the name of a record that it acted on.
type datum struct {
	// text is as the page has it, and key as the lock has it.
	text, key string
	words     []lexicon.Word
	// at is the place of its step in the record.
	at             int
	isRecord, sent bool
}

// trail follows the test's data into its writes and back onto the page, so that a loss can be told from a change of wording.
type trail []*datum

// noteData takes up what an action is about to enter, or the record that it is about.
func (r *stepRun) noteData(node *dom.Node) {
	traits := act.TraitsOf(r.Step)
	switch {
	case traits.Passive || node.Secret || r.secret:
	case traits.Types || traits.Purpose == match.Choose:
		if !isSearchField(node) {
			r.follow(r.Value, false)
		}
	default:
		r.follow(r.recordName(node), true)
	}
}

func isSearchField(n *dom.Node) bool {
	return n.Role == "searchbox" || slices.ContainsFunc(lexicon.Split(n.Name()+" "+n.Attr("name")), func(w lexicon.Word) bool {
		return slices.Contains([]string{"search", "filter", "find", "query", "q"}, w.Stem)
	})
}

// recordName returns the name by which the step calls the record of its element, or else the record's first words.
func (r *stepRun) recordName(node *dom.Node) string {
	for _, part := range r.Subject.Plainly()[min(1, len(r.Subject.Plainly())):] {
		if phrase := part.Likeliest(); (phrase.Kind == "" || phrase.Kind.IsUnit()) && (part.Link <= target.Under || node.Closest((*dom.Node).IsRecord) != nil) {
			if name := cmp.Or(phrase.Holds, phrase.Name); name != nil {
				return name.Text
			}
		}
	}
	record := node.Closest((*dom.Node).IsRecord)
	if record == nil || record.PlainText() == node.PlainText() {
		return ""
	}
	lines := record.Blocks()
	return append(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !lexicon.HasLetters(line) }), "")[0]
}

func (l *Live) follow(text string, isRecord bool) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	for len([]rune(text)) > longestFollowed && strings.LastIndex(text, " ") > longestFollowed/4 {
		text = text[:strings.LastIndex(text, " ")]
	}
	if len([]rune(text)) < shortestFollowed || l.Mask(text) != text {
		return
	}
	fresh := &datum{text: text, key: l.generalize(text), words: lexicon.Split(text), at: len(l.record.Steps), isRecord: isRecord}
	if known := slices.IndexFunc(l.trail, func(d *datum) bool { return d.key == fresh.key }); known >= 0 {
		fresh.sent, l.trail[known] = l.trail[known].sent, fresh
	} else {
		l.trail = append(l.trail[max(0, len(l.trail)+1-mostFollowed):], fresh)
	}
}

// carriedBy returns the data that went out in a write. A body that the browser holds back is taken to have all that was
// entered since the last write.
func (l *Live) carriedBy(x browser.Exchange) (keys []string) {
	sent := x.URL + " " + x.Body
	if plain, err := url.QueryUnescape(sent); err == nil {
		sent = plain
	}
	words := lexicon.Split(strings.NewReplacer(`\n`, " ", `\t`, " ", `\u003e`, " ").Replace(sent))
	for _, d := range l.trail {
		isNew := d.at > l.lastWrite
		if lexicon.Index(words, d.words, lexicon.Word.SameText) >= 0 || isNew && (d.isRecord && l.action.index-d.at <= recordReach || !d.isRecord && x.BodyHeld) {
			d.sent, keys = true, append(keys, d.key)
		}
	}
	return keys
}

// noteWhereabouts says which of the data that has been sent the page shows. A notice that only echoes it does not count,
// and nor does a field that the test itself has filled.
func (l *Live) noteWhereabouts(effects *result.Effects) {
	page := l.seen
	if page == nil || page.Partial || page.Root == nil || !slices.ContainsFunc(l.trail, func(d *datum) bool { return d.sent }) {
		return
	}
	var values []string
	passedOver := make([]bool, len(page.Nodes))
	for _, n := range page.Nodes {
		passedOver[n.Index] = n.Parent != nil && passedOver[n.Parent.Index] || n.IsNotice() || n.Editable && (l.touched[n.Ref] || isSearchField(n))
		if n.Editable && n.Visible && !passedOver[n.Index] {
			values = append(values, n.Value)
		}
	}
	written := page.Root.TextWhere(func(n *dom.Node) bool { return !passedOver[n.Index] })
	text := dom.NewText(strings.ToLower(written.String() + " " + strings.Join(values, " ")))
	for _, d := range l.trail {
		if d.sent && text.Contains(strings.ToLower(d.text)) {
			effects.Shown = append(effects.Shown, d.key)
		} else if d.sent {
			effects.Absent = append(effects.Absent, d.key)
		}
	}
}
