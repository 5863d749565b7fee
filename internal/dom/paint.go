package dom

import "github.com/lucasb-eyer/go-colorful"

// Paint is the colours of one element. A snapshot does not hold them, since few steps ask.
type Paint struct {
	Patches []Patch
	Border  *Colour
	// Filtered says that a filter alters the colours, and Changing that a transition does.
	Filtered, Changing bool
}

// Patch is a piece of an element's text, a shape of its drawing, or else the element itself.
type Patch struct {
	// Size is its number of characters.
	Size int
	Ink  *Colour
	// Ground holds what lies behind it: several colours under a gradient, and none under a picture.
	Ground []Colour
	// Own says that the ground is that of the element's own box. GroundHeight is the height of the box whose ground it is.
	Own          bool
	GroundHeight float64
}

// Colour is red, green and blue, each up to 255.
type Colour [3]float64

// Names returns what people call a colour, the likeliest first. One that lies between two, such as amber, has both.
func (c Colour) Names() (names []string) {
	hue, saturation, lightness := colorful.Color{R: c[0] / 255, G: c[1] / 255, B: c[2] / 255}.Hsl()
	chroma := max(c[0], c[1], c[2]) - min(c[0], c[1], c[2])
	call := func(name string, fits bool) {
		if fits {
			names = append(names, name)
		}
	}
	within := func(from, to float64) bool { return from <= hue && hue < to }
	// The greys of many designs lean to blue. A pale wash has little colour in all, but much for its lightness.
	slate := within(195, 250) && saturation < 0.5 && chroma < 45
	if chroma < 10 || saturation < 0.18 || slate || lightness < 0.5 && chroma < 28 {
		call("black", lightness < 0.24)
		call("white", lightness > 0.95)
		call("grey", 0.16 < lightness && lightness < 0.98)
		return names
	}
	isBrown := within(12, 48) && (lightness < 0.33 || lightness < 0.55 && saturation < 0.6)
	isRed := hue >= 338 || hue < 17
	call("brown", isBrown || within(0, 12) && lightness < 0.45 && saturation < 0.62)
	call("red", isRed && !isBrown)
	call("orange", within(14, 44) && !isBrown)
	call("yellow", within(40, 70) && !isBrown)
	call("green", within(66, 185))
	call("blue", within(174, 256))
	call("purple", within(246, 315) || within(315, 338) && lightness < 0.35)
	call("pink", within(298, 345) && lightness >= 0.35 || isRed && lightness > 0.78)
	return names
}
