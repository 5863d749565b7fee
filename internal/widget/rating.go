package widget

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// recogniseRating finds a row of like stars that can be pressed. The control is the row, or the slider or radio group around it.
func recogniseRating(row *dom.Node) bool {
	const fewest, most = 3, 10
	if len(row.Children) < fewest || len(row.Children) > 3*most || row.Box.Height > 2*largestIcon || row.Family != dom.NoFamily {
		return false
	}
	stars := where(row.Children, func(n *dom.Node) bool {
		return n.Visible && n.Box.Width > smallestControl && n.Box.Width <= largestIcon && !hasWord(n.PlainText()) && (n.HasText() || slices.ContainsFunc(n.Subtree(), (*dom.Node).Picture))
	})
	if len(stars) < fewest || len(stars) > most || slices.ContainsFunc(stars, func(n *dom.Node) bool {
		return n.Tag != stars[0].Tag || math.Abs(n.Box.Y-stars[0].Box.Y) > 4 || n.Closest(func(a *dom.Node) bool { return a.Family == dom.Rating }) != nil
	}) {
		return false
	}
	control := row
	for up, level := row, 0; up != nil && level < 4; up, level = up.Parent, level+1 {
		if up.Role == "slider" || up.Role == "radiogroup" {
			control = up
			break
		}
	}
	called := speaksOf(control, "star", "stars", "rating", "rate") || strings.ContainsAny(row.PlainText(), "★☆⭐")
	if control.Role != "slider" && (!called || !slices.ContainsFunc(control.Subtree(), (*dom.Node).Interactive)) {
		return false
	}
	slices.SortStableFunc(stars, leftToRight)
	control.Family, control.Parts, control.FieldBox = dom.Rating, stars, control
	if control.Role != "slider" {
		control.Value = strconv.FormatFloat(litStars(control), 'f', -1, 64)
	}
	return true
}

// litStars goes by the radio buttons if there are any, and otherwise by how the stars look.
func litStars(rating *dom.Node) float64 {
	stars := rating.Parts
	radios := where(rating.Descendants(), func(n *dom.Node) bool { return n.Role == "radio" })
	for i, radio := range slices.Backward(radios) {
		if radio.Checked != dom.True {
			continue
		}
		if value, err := strconv.ParseFloat(radio.Attr("value"), 64); err == nil && value <= float64(len(stars)) {
			return value
		} else if at := placeAmong(stars, radio); at >= 0 && len(radios) < 2*len(stars) {
			return float64(at + 1)
		} else if len(radios)%len(stars) == 0 {
			return float64((i+1)*len(stars)) / float64(len(radios))
		}
		return 0
	}
	if len(radios) > 0 {
		return 0
	}
	marked := func(n *dom.Node) bool {
		return n.Visible && (n.Checked == dom.True || n.HasStateClass("active", "filled", "full", "on", "checked", "selected"))
	}
	// Every star may have a filled picture, which only its own mark lights.
	for _, isLit := range []func(*dom.Node) bool{marked, func(star *dom.Node) bool { return slices.ContainsFunc(star.Descendants(), marked) }} {
		if lit := where(stars, isLit); len(lit) > 0 {
			return float64(len(lit))
		}
	}
	return float64(len(where(stars, func(star *dom.Node) bool {
		return !star.Pale() && star.PlainText() != "☆" && !speaksOf(star, "outline", "empty", "border", "regular")
	})))
}

// Rate presses a star, or the left half of one.
func (o *Operator) Rate(rating *dom.Node, want float64) {
	switch {
	case isAt(rating, want):
		o.note(NoteAlready) // Another press would take the rating away.
	case want <= 0 || want > float64(len(rating.Parts)):
		o.stuck(BadValue, "%s goes from 1 to %d", o.hands.Label(rating), len(rating.Parts))
	default:
		whole := math.Ceil(want)
		// The stars light up under the pointer, and may be drawn anew, so it is the row that is pressed.
		star, row := rating.Parts[int(whole)-1].Box, rating.Box
		_, y := star.Middle()
		o.tries("clicked the star")
		o.clickWith(rating, Click{At: &dom.Spot{(star.X + star.Width*(0.7-0.85*(whole-want)) - row.X) / row.Width, (y - row.Y) / row.Height}})
		o.do(func() error { return o.hands.Leave() })
	}
}
