package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

const pageExtension = ".json.gz"

var loopback = regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+`)

// labelOf names an element in a file of cases. In a frame, the frame's number comes first.
func labelOf(n *dom.Node) string { return n.Ref.Frame + strconv.Itoa(n.Ref.ID) }

func writePage(file string, page *dom.Snapshot) error {
	names := map[string]string{}
	var frames []dom.Frame
	for i, f := range page.Frames() {
		if i > 0 {
			names[f.ID] = strconv.Itoa(i) + "."
		}
		frames = append(frames, dom.Frame{
			ID: names[f.ID], Owner: dom.Ref{Frame: names[f.Owner.Frame], ID: f.Owner.ID}, Facts: loopback.ReplaceAllString(f.Facts, "app.test"),
		})
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(frames), packer.Close(), os.MkdirAll(filepath.Dir(file), 0o750)); err != nil {
		return err
	}
	return os.WriteFile(file, packed.Bytes(), 0o600)
}

func readFrames(file string) (frames []dom.Frame, err error) {
	packed, err := os.ReadFile(file) //nolint:gosec // The developer names the file.
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&frames)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return frames, nil
}

func readPage(file string) (*dom.Snapshot, error) {
	frames, err := readFrames(file)
	if err != nil {
		return nil, err
	}
	return widget.Assemble(frames)
}
