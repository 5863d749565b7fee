package report

import (
	"path/filepath"

	"github.com/plainstep/plainstep/internal/result"
)

// linkPictures returns a step's pictures with addresses in place of their names, or nil if there is none to show.
func linkPictures(p *result.Pictures, link func(name string) string) *result.Pictures {
	if p == nil || link(p.Actual) == "" {
		return nil
	}
	return &result.Pictures{Baseline: p.Baseline, Expected: link(p.Expected), Actual: link(p.Actual), Difference: link(p.Difference)}
}

// pictureLines names the file that says most of a failed check of a picture.
func pictureLines(dir string, p *result.Pictures) []string {
	switch {
	case p == nil:
		return nil
	case p.Difference != "":
		return []string{"difference: " + filepath.Join(dir, p.Difference)}
	}
	return []string{"picture: " + filepath.Join(dir, p.Actual)}
}
