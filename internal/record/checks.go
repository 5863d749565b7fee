package record

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

const (
	mostOffers = 3
	// longestChecked bounds, in bytes, a text that a check says whole.
	longestChecked = 120
)

// lasts reports whether a text is one that a later run will show too, and that may stand in a file.
func lasts(text string, mask func(string) string) bool {
	return text != "" && len(text) <= longestChecked && !lock.Volatile(text) && mask(text) == text
}

func shown(text string) string { return "Expect the page to show " + step.Quote(text) }

// checkOf returns the check that an element is as it is now, or "".
func checkOf(n *dom.Node, mask func(string) string) string {
	if control := controlAt(n); control != nil && !control.Secret && mask(control.Held()) == control.Held() {
		return sentenceFor("Expect %s "+stateOf(control), control, match.ReadField)
	} else if control != nil {
		return sentenceFor("Expect %s not to be empty", control, match.ReadField)
	}
	subject := append(subjectsOf(n), n)[0]
	switch text := append(subject.Blocks(), "")[0]; {
	case subject.IsDisabled():
		return sentenceFor("Expect %s to be disabled", subject, match.Read)
	case subject.Role == "button" || text == "":
		return sentenceFor("Expect %s to be visible", subject, match.Read)
	case !lasts(text, mask):
		return ""
	}
	text := subject.Blocks()[0]
	// A text in a table is checked in its own row.
	if row := subject.Closest((*dom.Node).IsDataRow); row != nil {
		for _, cell := range row.Cells() {
			if name := append(cell.Blocks(), "")[0]; name != text && lexicon.HasLetters(name) && lasts(name, mask) && row.Page().Text().Count(name) == 1 {
				return "Expect the row containing " + step.Quote(name) + " to contain " + step.Quote(text)
			}
		}
	}
	if caption := strings.TrimRight(subject.Caption(), ": "); !lexicon.HasLetters(text) && lasts(caption, mask) {
		if found := match.Find(n.Page(), match.Query{Target: step.Describe(step.Quote(caption), nil), Purpose: match.Read, Want: match.Value}); subject.Contains(found.Node) || found.Node.Contains(subject) {
			return "Expect " + step.Quote(caption) + " to have text " + step.Quote(text)
		}
	}
	return shown(text)
}

// stateOf words what a control holds, for a format.
func stateOf(control *dom.Node) string {
	switch chosen := widget.Chosen(control).Labels; {
	case isToggle(control):
		return map[bool]string{true: "to be checked", false: "not to be checked"}[control.Tickedness() == dom.True]
	case control.Held() == "":
		return "to be empty"
	case (control.Family == dom.Dropdown || control.Tag == "select") && len(chosen) > 0:
		return "to have " + value(chosen[len(chosen)-1]) + " selected"
	}
	return "to have value " + value(control.Held())
}

// offers finds checks of what a write has changed.
type offers struct {
	// before is the page on which the last action began, and downloads how many there were by then.
	before    *dom.Snapshot
	downloads int
	wrote     bool
	// typed holds the texts that have been entered, and records the names of those that the last actions were about.
	typed, records []string
	// notices holds what has shown for a moment since, and taken the checks that have been added.
	notices, taken []string
}

func (o *offers) begin(subject *dom.Node, downloads int) {
	const reach = 3
	name := ""
	if record := subject.Closest(func(n *dom.Node) bool { return n.IsRecord() && len(n.Blocks()) > 1 }); record != nil && firstText(record) != nil {
		name = firstText(record).OwnText()
	}
	*o = offers{before: subject.Page(), downloads: downloads, typed: o.typed, records: append(o.records[max(0, len(o.records)+1-reach):], name)}
}

func (o *offers) noteTyped(texts []string) { o.typed = append(o.typed, texts...) }

// on returns the checks that hold on a page and did not before, the most telling first.
func (o *offers) on(page *dom.Snapshot, downloads []browser.Download, mask func(string) string) (checks []string) {
	if o.before == nil || page == nil {
		return nil
	}
	isNew := func(text string) bool {
		return lasts(text, mask) && page.Text().Contains(text) && !o.before.Text().Contains(text)
	}
	if len(downloads) > o.downloads && lasts(downloads[o.downloads].Name, mask) {
		checks = append(checks, "Verify that a file named "+step.Quote(downloads[o.downloads].Name)+" is downloaded")
	}
	for _, text := range slices.Backward(o.typed) {
		if isNew(text) && lexicon.HasLetters(text) && !slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool { return n.Editable && n.Value == text }) {
			checks, o.wrote = append(checks, shown(text)), true
			break
		}
	}
	if o.wrote {
		checks = append(checks, o.changes(page, isNew, mask)...)
	}
	var fresh []string
	for _, check := range checks {
		if len(fresh) < mostOffers && !slices.Contains(o.taken, check) && !slices.Contains(fresh, check) {
			fresh = append(fresh, check)
		}
	}
	return fresh
}

func (o *offers) changes(page *dom.Snapshot, isNew func(string) bool, mask func(string) string) (checks []string) {
	for _, name := range o.records {
		if lasts(name, mask) && page.URL == o.before.URL && page.Text().String() != "" && o.before.Text().Contains(name) && !page.Text().Contains(name) {
			checks = append(checks, "Expect the page not to show "+step.Quote(name))
		}
	}
	var titles []string
	for _, n := range page.Nodes {
		if !n.Visible || !n.IsNotice() && !n.IsTitle() {
			continue
		}
		switch text := append(n.Blocks(), "")[0]; {
		case !isNew(text):
		case n.IsTitle():
			titles = append(titles, shown(text))
		case !slices.Contains(o.notices, shown(text)):
			o.notices = append(o.notices, shown(text))
		}
	}
	checks = slices.Concat(checks, o.notices, titles)
	for _, line := range page.LinesNotIn(o.before) {
		if len(checks) == 0 && lexicon.HasLetters(line) && isNew(line) {
			checks = append(checks, shown(line))
		}
	}
	return checks
}
