package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

const (
	// afterglow is how long a page may still be answering a gesture.
	afterglow = 350 * time.Millisecond
	// nearby is how far, in pixels, a menu may lie from what opens it.
	nearby = 24
	// mostSightings bounds what a trail keeps.
	mostSightings = 200
)

// trail is where the pointer has been since the last gesture, and how the page looked meanwhile.
type trail struct {
	since     time.Time
	sightings []sighting
}

// sighting is the page at rest, or else the pointer coming onto an element.
type sighting struct {
	page    *dom.Snapshot
	entered browser.Gesture
}

func (t *trail) begin(g browser.Gesture) { t.since, t.sightings = g.At, nil }

func (t *trail) enter(g browser.Gesture) { t.add(sighting{entered: g}) }

func (t *trail) look(page *dom.Snapshot, quiet bool) {
	if quiet && time.Since(t.since) > afterglow && !slices.ContainsFunc(t.sightings, func(s sighting) bool { return s.page == page }) {
		t.add(sighting{page: page})
	}
}

func (t *trail) add(s sighting) {
	t.sightings = append(t.sightings[max(0, len(t.sightings)+1-mostSightings):], s)
}

// hoversFor returns the steps that bring an element up, if the pointer has done that on its way there.
func (t *trail) hoversFor(n *dom.Node) (sentences []string) {
	const deepestMenu = 3
	for range deepestMenu {
		trigger := t.triggerOf(n)
		sentence := sentenceFor("Hover over %s", trigger, match.Click)
		if sentence == "" {
			break
		}
		sentences, n = slices.Insert(sentences, 0, sentence), trigger
	}
	return sentences
}

// triggerOf returns what the pointer was on when an element came up, if the two belong together. It is of the same page.
func (t *trail) triggerOf(n *dom.Node) *dom.Node {
	at := slices.IndexFunc(t.sightings, func(s sighting) bool { return s.page != nil && s.page.SameDocument(n.Page()) })
	for i := at + 1; at >= 0 && i < len(t.sightings); i++ {
		// What has come up by itself was there before the pointer came near.
		if page := t.sightings[i].page; page != nil && n.NewSince(page) {
			at = i
		}
	}
	if at < 0 || !n.NewSince(t.sightings[at].page) {
		return nil
	}
	without, revealed := t.sightings[at].page, n
	// A page may draw an element anew as the pointer passes.
	if twin := without.Successor(n); twin != nil && twin.Shown() {
		return nil
	}
	for !revealed.Floating() && revealed.Parent != nil && revealed.Parent.NewSince(without) {
		revealed = revealed.Parent
	}
	if revealed.IsRecord() || revealed.IsCell() || revealed.Closest((*dom.Node).IsNotice) != nil || revealed.Parent == nil {
		return nil
	}
	record := revealed.Closest(func(outer *dom.Node) bool { return outer.IsRecord() || outer.IsCard() })
	for _, s := range slices.Backward(t.sightings) {
		if s.page != nil {
			continue
		}
		switch over := s.entered.Element(n.Page()); {
		case over == nil || revealed.Contains(over):
		case record.Contains(over) && firstText(record) != nil && !revealed.Contains(firstText(record)):
			return cmp.Or(append(subjectsOf(firstText(record)), nil)[0], firstText(record))
		case over.Box.Distance(revealed.Box) <= nearby && !over.Contains(revealed.Parent.Parent) && len(subjectsOf(over)) > 0:
			return subjectsOf(over)[0]
		}
	}
	return nil
}
