package act

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/plainstep/plainstep/internal/failure"
)

// attachMadeUp attaches a file that is made for the step, so that its name can be the test's own.
func attachMadeUp(ctx context.Context, a *Action) error {
	if name := a.Value; !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return failure.BadStep("%q is a path, and a made-up file has only a name", name)
	}
	content, err := madeUpContent(a.Value)
	if err != nil {
		return err
	}
	file, err := a.Context.WriteFile(a.Value, content)
	if err != nil {
		return err
	}
	return attachFile(ctx, a, file)
}

// madeUpContent differs from name to name, since some apps refuse a file that they have already.
func madeUpContent(name string) ([]byte, error) {
	const side = 256
	picture, digest := image.NewRGBA(image.Rect(0, 0, side, side)), sha256.Sum256([]byte(name))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(color.RGBA{digest[0], digest[1], digest[2], 255}), image.Point{}, draw.Src)
	var content bytes.Buffer
	var err error
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		err = png.Encode(&content, picture)
	case ".jpg", ".jpeg":
		err = jpeg.Encode(&content, picture, nil)
	case ".gif":
		err = gif.Encode(&content, picture, nil)
	case ".txt", ".md", ".csv":
		fmt.Fprintln(&content, name)
	default:
		return nil, failure.BadStep("a made-up file ends in .txt, .md, .csv, .png, .jpg or .gif, and %q does not", name)
	}
	return content.Bytes(), err
}
