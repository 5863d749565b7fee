// Package picture keeps the baselines of pages, and compares pictures with them.
// What a picture leaves out, because a step ignores it or it shows a secret, is a hole: its pixels are transparent.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/plainstep/plainstep/internal/dom"
)

// MaxSide is the most pixels that a picture has each way, which is about what a browser can draw at once.
const MaxSide = 16000

// Decode reads a PNG.
func Decode(data []byte) (*image.RGBA, error) {
	if size, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(size.Width, size.Height) > MaxSide {
		return nil, fmt.Errorf("it is larger than %d pixels", MaxSide)
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels, nil
}

// Encode writes a PNG.
func Encode(pixels *image.RGBA) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, pixels) // It fails only for a picture with no pixels, and none decodes to that.
	return encoded.Bytes()
}

// Paint fills boxes, with a pixel to spare, in a picture that shows a part of the page.
func Paint(pixels *image.RGBA, shown dom.Box, boxes []dom.Box, with image.Image) {
	scale := float64(pixels.Rect.Dx()) / shown.Width
	at := func(offset float64) int { return int(math.Round(offset * scale)) }
	for _, box := range boxes {
		if box.Width > 0 && box.Height > 0 {
			area := image.Rect(at(box.X-shown.X), at(box.Y-shown.Y), at(box.Right()-shown.X), at(box.Bottom()-shown.Y))
			draw.Draw(pixels, area.Inset(-1), with, image.Point{}, draw.Src)
		}
	}
}

// IsMostlyHoles reports whether too little is left of a picture for a match to mean anything.
func IsMostlyHoles(pixels *image.RGBA) bool {
	const leastShown = 0.1
	shown := 0
	for alpha := 3; alpha < len(pixels.Pix); alpha += 4 {
		if pixels.Pix[alpha] != 0 {
			shown++
		}
	}
	return float64(shown) < leastShown*float64(pixels.Rect.Dx()*pixels.Rect.Dy())
}
