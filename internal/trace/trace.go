// Package trace makes the page on which a person steps through a failed test. The page is one file, holds no secret and
// none of the app's scripts, and needs no network. It is made from saved data alone.
package trace

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/widget"
)

// Take is what was seen around one step. Either page is nil if it was not looked at, or was too large to copy.
type Take struct {
	// Before is the page on which the step looked for its element, and After the one that it saw last.
	Before, After   []dom.Frame
	IsCheck, Failed bool
	// Acted is when the page was ready for it.
	Acted   time.Time
	Element dom.Ref
	// Query is nil unless the element was sought by a description.
	Query *match.Query
}

// Remark is something that the page logged, and that is no error.
type Remark struct {
	Text string
	Time time.Time
}

// Source is what a trace is made from. None of it need be masked.
type Source struct {
	Record *result.Test
	// Takes has one entry for each step of the record.
	Takes   []Take
	Remarks []Remark
	// Secrets learns those that the pages tell of.
	Secrets *secret.Set
	// HidesValue reports whether a field holds a secret, and HidesPictures whether a page may show one in a picture.
	HidesValue    func(*dom.Node) bool
	HidesPictures func(*dom.Snapshot) bool
	// Load returns a style sheet, an image or a font, or nil.
	Load func(address string, mostBytes int) []byte
}

// stepView is one step as the page shows it.
type stepView struct {
	result.Step
	Number  int
	Element string
	Rivals  []rivalView
	Console []line
}

type rivalView struct{ Label, Why string }

type line struct {
	Text    string
	IsError bool
	at      time.Time
}

// sight is a state of the page with the step's elements in it. The viewer's script reads it, and so the rest.
type sight struct {
	State   int    `json:"state"`
	Element *spot  `json:"element,omitempty"`
	Rivals  []spot `json:"rivals,omitempty"`
}

type sights struct {
	Before *sight `json:"before,omitempty"`
	After  *sight `json:"after,omitempty"`
}

// builder puts a trace together.
type builder struct {
	Source
	assets assets
	// pages holds the snapshots by the first of their frames, and numbers the place of each in states.
	pages   map[*dom.Frame]*dom.Snapshot
	numbers map[*dom.Snapshot]int
	states  []state
	// documents holds the cleaned markup of each frame, once.
	documents []string
}

// Page returns the trace of a test.
func Page(source Source) ([]byte, error) {
	b := &builder{Source: source, pages: map[*dom.Frame]*dom.Snapshot{}, numbers: map[*dom.Snapshot]int{}}
	b.assets = assets{load: source.Load, tokens: map[string]string{}, room: mostAssetBytes}
	b.Takes = withAfters(source.Takes)
	for _, take := range b.Takes {
		b.learn(take.Before)
		b.learn(take.After)
	}
	for _, remark := range b.Remarks {
		b.Secrets.Learn(remark.Text)
	}
	record := b.Record.Clone()
	b.Secrets.MaskAll(record)
	steps, seen := make([]stepView, len(b.Takes)), make([]sights, len(b.Takes))
	for i, take := range b.Takes {
		steps[i] = stepView{Step: record.Steps[i], Number: i + 1}
		seen[i] = b.see(take, &steps[i])
	}
	b.addConsole(steps, record.Signals)
	return render(redact.TitleBy(b.Secrets, record.Test), steps, record.NotRun, map[string]any{
		"steps": seen, "states": b.states, "documents": b.documents, "assets": b.assets.inlined,
	})
}

// withAfters shows an action's outcome as the next step found it, since that has waited for the page's work to end.
func withAfters(takes []Take) []Take {
	takes = slices.Clone(takes)
	for i := range takes {
		take := &takes[i]
		if take.IsCheck && take.Before == nil {
			take.Before, take.After = take.After, nil
		}
		if i > 0 && take.Before == nil && takes[i-1].IsCheck {
			take.Before = takes[i-1].Before
		}
		if i > 0 && take.Before != nil && !takes[i-1].IsCheck && !takes[i-1].Failed {
			takes[i-1].After = take.Before
		}
	}
	return takes
}

// learn makes a page again from its frames, and takes note of the secrets that it tells of.
func (b *builder) learn(frames []dom.Frame) {
	if frames == nil || b.pages[&frames[0]] != nil {
		return
	}
	if page, err := widget.Assemble(frames); err == nil && page.Root != nil {
		b.pages[&frames[0]] = page
		b.Secrets.LearnPage(page.Root)
	}
}

func (b *builder) pageOf(frames []dom.Frame) *dom.Snapshot {
	if frames == nil {
		return nil
	}
	return b.pages[&frames[0]]
}

// see returns the pages of a step, and names its elements.
func (b *builder) see(take Take, view *stepView) sights {
	before, voice := b.pageOf(take.Before), failure.Voice{Secrets: b.Secrets}
	seen := sights{Before: b.sightOf(before, take.Element), After: b.sightOf(b.pageOf(take.After), take.Element)}
	if before == nil {
		return seen
	}
	chosen := before.Find(take.Element)
	if chosen != nil {
		view.Element = label(voice, chosen)
	}
	if take.Query != nil {
		for _, rival := range match.Rivals(before, *take.Query, chosen) {
			view.Rivals = append(view.Rivals, rivalView{label(voice, rival.Node), rival.Why})
			seen.Before.Rivals = append(seen.Before.Rivals, b.spotOf(cmp.Or(rival.Node.Handle, rival.Node)))
		}
	}
	return seen
}

// label tells namesakes apart by their records.
func label(voice failure.Voice, n *dom.Node) string {
	if record := n.Closest((*dom.Node).IsRecord); record != nil && record.HasText() && record.Blocks()[0] != n.Name() {
		return fmt.Sprintf("%s in %q", voice.Label(n), voice.Clip(record.Blocks()[0], failure.MaxName))
	}
	return voice.Label(n)
}

func (b *builder) sightOf(page *dom.Snapshot, element dom.Ref) *sight {
	if page == nil {
		return nil
	}
	if _, known := b.numbers[page]; !known {
		b.numbers[page], b.states = len(b.states), append(b.states, b.stateOf(page))
	}
	s := &sight{State: b.numbers[page]}
	if n := page.Find(element); n != nil {
		s.Element = new(b.spotOf(cmp.Or(n.Handle, n)))
	}
	return s
}

// addConsole gives each line to the action that came last before it, as the record does with requests.
func (b *builder) addConsole(steps []stepView, signals []result.Signal) {
	var lines []line
	for _, remark := range b.Remarks {
		lines = append(lines, line{Text: failure.Voice{Secrets: b.Secrets}.Clip(remark.Text, 2*failure.MaxText), at: remark.Time})
	}
	for _, signal := range signals {
		if signal.Method == "" {
			lines = append(lines, line{signal.Text, true, signal.Timestamp})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return a.at.Compare(b.at) })
	for _, each := range lines {
		owner := 0
		for i, take := range b.Takes {
			if !take.IsCheck && !take.Acted.After(each.at) {
				owner = i
			}
		}
		steps[owner].Console = append(steps[owner].Console, each)
	}
}
