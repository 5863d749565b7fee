package widget

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// recogniseSlider finds the track of a thumb. A slider that is drawn as stars is a rating.
func recogniseSlider(thumb *dom.Node) bool {
	if thumb.Role != "slider" || first(thumb.Subtree(), recogniseRating) != nil {
		return thumb.Family == dom.Rating
	}
	if thumb.Tag == "input" && !inSight(thumb) {
		thumb.Handle = thumb.Parent.Closest(func(a *dom.Node) bool { return inSight(a) || a.Box.Width > largestIcon })
		if thumb.Handle != nil && !thumb.Handle.Visible {
			thumb.Handle = nil
		}
	}
	if !thumb.Shown() {
		return false
	}
	thumb.Family, thumb.Value = dom.Slider, cmp.Or(thumb.Value, thumb.Attr("aria-valuetext"), thumb.Parent.Attr("aria-valuetext"))
	thumb.FieldBox = cmp.Or(thumb.Handle, thumb).Closest(func(a *dom.Node) bool { return a.Parent == nil || max(a.Box.Width, a.Box.Height) > 1.5*largestIcon })
	// A thumb may ride on a rail that is shifted out of the track, or on the filled part of it.
	for up := thumb.FieldBox.Parent; up != nil && (thumb.FieldBox.Floating() || !thumb.FieldBox.Visible); up = up.Parent {
		thumb.FieldBox = up
	}
	return true
}

var amount = regexp.MustCompile(`^[^\d-]{0,3}(-?\d[\d,]*(?:\.\d+)?)(?: ?[^\d\s]+(?: of \d+)?)?$`)

// Amount reads a number that may have a unit, as "$250" and "4 stars" have.
func Amount(text string) (float64, bool) {
	found := amount.FindStringSubmatch(strings.TrimSpace(text))
	if found == nil {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(found[1], ",", ""), 64)
	return number, err == nil
}

// Amounts reads one number, or the two ends of a range, as in "20 to 80". It is nil for any other text.
func Amounts(text string) (numbers []float64) {
	for _, piece := range betweenAmounts.Split(text, 2) {
		number, is := Amount(piece)
		if !is {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

var betweenAmounts = regexp.MustCompile(` (to|and) | ?[–~] ?|\b ?- ?|, `)

// Thumbs returns the thumbs on a slider's track, the lowest first.
func Thumbs(slider *dom.Node) []*dom.Node {
	if slider.Family != dom.Slider {
		return []*dom.Node{slider}
	}
	thumbs := where(slider.FieldBox.Subtree(), func(n *dom.Node) bool { return n.Family == dom.Slider })
	slices.SortStableFunc(thumbs, func(a, b *dom.Node) int { return cmp.Compare(position(a), position(b)) })
	return thumbs
}

// StandsAt reports whether a thumb is at a number, or its slider's two thumbs at two.
func StandsAt(slider *dom.Node, numbers []float64) bool {
	if len(numbers) == 1 {
		return isAt(slider, numbers[0])
	}
	return slices.EqualFunc(Thumbs(slider), numbers, isAt)
}

// Slide moves each thumb, in the order in which neither stops the other.
func (o *Operator) Slide(slider *dom.Node, numbers []float64) {
	thumbs := Thumbs(slider)
	switch {
	case len(numbers) == 1:
		o.slide(slider, numbers[0])
	case len(thumbs) != len(numbers):
		o.stuck(BadValue, "%s takes one number", o.hands.Label(slider))
	case numbers[0] > position(thumbs[1]):
		o.slide(thumbs[1], numbers[1])
		o.slide(o.now(thumbs[0]), numbers[0])
	default:
		o.slide(thumbs[0], numbers[0])
		o.slide(o.now(thumbs[1]), numbers[1])
	}
}

// isAt reports whether a slider or a rating stands at a number.
func isAt(n *dom.Node, want float64) bool {
	at, known := Amount(n.Value)
	return known && math.Abs(at-want) < 1e-6
}

// scale is the range of a slider.
type scale struct{ least, most, step float64 }

func scaleOf(thumb *dom.Node) scale {
	number := func(otherwise float64, attributes ...string) float64 {
		for _, attribute := range attributes {
			if value, err := strconv.ParseFloat(thumb.Attr(attribute), 64); err == nil {
				return value
			}
		}
		return otherwise
	}
	return scale{number(0, "min", "aria-valuemin"), number(100, "max", "aria-valuemax"), number(0, "step")}
}

// slide brings a slider to a value. It drags the thumb, since some sliders take a value only when they are let go.
func (o *Operator) slide(thumb *dom.Node, want float64) {
	s := scaleOf(thumb)
	steps := (want - s.least) / s.step
	switch {
	case isAt(thumb, want):
		o.note(NoteAlready)
		return
	case want < s.least || want > s.most || s.step > 0 && math.Abs(steps-math.Round(steps)) > 1e-6:
		o.stuck(BadValue, "%s cannot be set to that: it goes from %v to %v in steps of %v", o.hands.Label(thumb), s.least, s.most, cmp.Or(s.step, 1))
		return
	}
	arrived := func(page *dom.Snapshot) bool { return isAt(latest(page, thumb), want) }
	if o.dragThumb(thumb, s, want); !o.waitsFor(AtRest, arrived) {
		o.nudge(thumb, want)
	}
	if !o.sees(arrived) {
		o.stuck(Unresponsive, "%s cannot be moved to %v", o.hands.Label(thumb), want)
	}
}

func position(thumb *dom.Node) float64 {
	at, _ := Amount(thumb.Value)
	return at
}

// dragThumb corrects its aim by what the slider shows, and lets go once.
func (o *Operator) dragThumb(thumb *dom.Node, s scale, want float64) {
	const mostCorrections = 8
	track, handle := thumb.FieldBox.Box, cmp.Or(thumb.Handle, thumb)
	upright := track.Height > track.Width || thumb.Attr("aria-orientation") == "vertical"
	perUnit, share := track.Width/(s.most-s.least), (position(thumb)-s.least)/(s.most-s.least)
	var spot *dom.Spot
	if upright {
		perUnit = -track.Height / (s.most - s.least)
	}
	// Where the thumb is no element of its own, its place follows from the value.
	if share = 0.02 + 0.96*share; handle == thumb.FieldBox && upright {
		spot = &dom.Spot{0.5, 1 - share}
	} else if handle == thumb.FieldBox {
		spot = &dom.Spot{share, 0.5}
	}
	var x, y float64
	o.tries("dragged its thumb")
	o.do(func() (err error) {
		x, y, err = o.hands.Grab(handle, spot)
		return err
	})
	if !o.ok() {
		return
	}
	along := map[bool]*float64{true: &y, false: &x}[upright]
	at, stalls := position(thumb), 0
	for range mostCorrections {
		*along += (want - at) * perUnit
		o.do(func() error { return o.hands.Move(x, y) })
		was := at
		o.sees(func(page *dom.Snapshot) bool { return position(latest(page, thumb)) != was })
		if at = position(o.now(thumb)); at == was {
			stalls++
		} else if (want-at)*(want-was) < 0 {
			perUnit *= 0.7 // It went too far.
		}
		if isAt(o.now(thumb), want) || stalls > 2 || !o.ok() {
			break
		}
	}
	o.Err = cmp.Or(o.Err, o.hands.Release())
}

// nudge goes the rest of the way with the arrow keys.
func (o *Operator) nudge(thumb *dom.Node, want float64) {
	const mostPresses = 500
	o.tries("pressed the arrow keys")
	o.focus(o.now(thumb))
	for at, step, presses := position(o.now(thumb)), 0.0, 0; o.ok() && !isAt(o.now(thumb), want) && presses < mostPresses; {
		burst := 1
		if step > 0 {
			burst = max(1, min(int(math.Abs(want-at)/step+1e-6), mostPresses-presses))
		}
		for range burst {
			o.press(map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[at < want])
		}
		was := at
		o.sees(func(page *dom.Snapshot) bool { return position(latest(page, thumb)) != was })
		if at, presses = position(o.now(thumb)), presses+burst; math.Abs(want-at) >= math.Abs(want-was) {
			return
		}
		step = max(step, math.Abs(at-was)/float64(burst))
	}
}
