package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
)

const (
	// noise is how far a channel may be off anywhere, out of 255. Gradients and shadows are rounded in more than one way.
	noise = 4
	// reach is how many pixels around one tell whether it lies on an edge.
	reach = 2
)

// Difference is how a picture differs from its baseline.
type Difference struct {
	// Pixels holds the places that have changed, and Area is the box around them.
	Pixels []image.Point
	Area   image.Rectangle
}

// Compare finds the pixels that have changed. Where only one of the pictures reaches, all have.
func Compare(expected, actual *image.RGBA) (d Difference) {
	if expected.Rect == actual.Rect && bytes.Equal(expected.Pix, actual.Pix) {
		return d
	}
	whole, common := expected.Rect.Union(actual.Rect), expected.Rect.Intersect(actual.Rect)
	for y := range whole.Dy() {
		for x := range whole.Dx() {
			if p := image.Pt(x, y); !p.In(common) || hasChanged(expected, actual, p) {
				d.Pixels, d.Area = append(d.Pixels, p), d.Area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return d
}

// Draw returns a pale copy of the picture, with what has changed in a strong colour. A wash around that shows
// even one pixel when the picture is scaled down.
func (d Difference) Draw(actual *image.RGBA) *image.RGBA {
	drawn := image.NewRGBA(actual.Rect.Union(d.Area))
	const washSide = 24
	washed := map[image.Point]bool{}
	for _, p := range d.Pixels {
		washed[p.Div(washSide)] = true
	}
	for y := range actual.Rect.Dy() {
		for x := range actual.Rect.Dx() {
			if c := actual.RGBAAt(x, y); c.A != 0 {
				pale := 255 - (255-color.GrayModel.Convert(c).(color.Gray).Y)/5
				drawn.SetRGBA(x, y, color.RGBA{pale, pale, pale, 255})
			}
		}
	}
	for cell := range washed {
		square := image.Rect(0, 0, washSide, washSide).Add(cell.Mul(washSide))
		draw.Draw(drawn, square, image.NewUniform(color.NRGBA{0xff, 0xc4, 0, 0x60}), image.Point{}, draw.Over)
	}
	for _, p := range d.Pixels {
		drawn.SetRGBA(p.X, p.Y, color.RGBA{0xe5, 0x19, 0x7f, 255})
	}
	return drawn
}

func hasChanged(expected, actual *image.RGBA, p image.Point) bool {
	was, is := expected.RGBAAt(p.X, p.Y), actual.RGBAAt(p.X, p.Y)
	switch {
	case was == is:
		return false
	case was.A == 0:
		return !isSlackOfHole(expected, actual, p)
	case is.A == 0:
		return !isSlackOfHole(actual, expected, p)
	}
	channel, gap := widestGap(was, is)
	return gap > noise && !isAntiAliasing(expected, actual, p, channel, gap)
}

func channels(c color.RGBA) [3]int { return [3]int{int(c.R), int(c.G), int(c.B)} }

func distance(a, b int) int { return max(a-b, b-a) }

func widestGap(a, b color.RGBA) (channel, gap int) {
	for i, value := range channels(a) {
		if each := distance(value, channels(b)[i]); each > gap {
			channel, gap = i, each
		}
	}
	return channel, gap
}

// isAntiAliasing reports whether a pixel differs only as it does when an edge is drawn a fraction of a pixel off: by no more
// than half the edge's contrast, and either to a shade between its neighbours' or with its ink gone to one of them.
// The stem of a letter in another colour has neither.
func isAntiAliasing(expected, actual *image.RGBA, p image.Point, channel, gap int) bool {
	valuesAt := func(x, y int) [2]int {
		return [2]int{channels(expected.RGBAAt(x, y))[channel], channels(actual.RGBAAt(x, y))[channel]}
	}
	own := valuesAt(p.X, p.Y)
	low, high, gained, lost := own, own, 0, 0
	for y := p.Y - reach; y <= p.Y+reach; y++ {
		for x := p.X - reach; x <= p.X+reach; x++ {
			if expected.RGBAAt(x, y).A == 0 || actual.RGBAAt(x, y).A == 0 {
				continue
			}
			values := valuesAt(x, y)
			for i, value := range values {
				low[i], high[i] = min(low[i], value), max(high[i], value)
			}
			gained, lost = gained+max(values[1]-values[0], 0), lost+max(values[0]-values[1], 0)
		}
	}
	contrast := max(high[0]-low[0], high[1]-low[1])
	isBetween := max(low[0], low[1])-noise <= min(own[0], own[1]) && max(own[0], own[1]) <= min(high[0], high[1])+noise
	// Any more, and a small 6 would pass for an 8.
	return gap <= contrast/2+noise && (isBetween || min(gained, lost) >= gap/4)
}

// isSlackOfHole reports whether a pixel is in a hole that the other picture has too, only narrower, with nothing but
// background beside it. An ignored date may grow, but not hide its neighbour, and an old hole excuses nothing.
func isSlackOfHole(holed, other *image.RGBA, p image.Point) bool {
	for _, step := range []int{-1, 1} {
		for x := p.X + step; image.Pt(x, p.Y).In(holed.Rect) && image.Pt(x, p.Y).In(other.Rect) && holed.RGBAAt(x, p.Y).A == 0; x += step {
			if other.RGBAAt(x, p.Y).A == 0 {
				return true
			} else if _, gap := widestGap(other.RGBAAt(x, p.Y), other.RGBAAt(x-step, p.Y)); gap > noise {
				break
			}
		}
	}
	return false
}
