package picture_test

import (
	"image"
	"image/color"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/picture"
)

// row draws a line of pixels: paper, faint, grey, dark, ink, and ? for a hole.
func row(pixels string) *image.RGBA {
	drawn := image.NewRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, mark := range pixels {
		if shade, shown := map[rune]uint8{' ': 255, '.': 245, '-': 180, '+': 75, '#': 0}[mark]; shown {
			drawn.Set(x, 0, color.Gray{Y: shade})
		}
	}
	return drawn
}

func TestWhatCountsAsAChange(t *testing.T) {
	for name, c := range map[string]struct {
		expected, actual string
		changed          bool
	}{
		"an edge drawn a fraction off":    {"  ####  ", "  +###- ", false},
		"a line drawn a fraction off":     {"   #    ", "   +-   ", false},
		"a line that moved by a pixel":    {"   #    ", "    #   ", true},
		"a line in a lighter colour":      {"   #    ", "   +    ", true},
		"a faint box that moved":          {"....    ", "    ....", true},
		"a wider picture":                 {"  # ", "  #  ", true},
		"a hole that grew over paper":     {"#??    #", "#????  #", false},
		"a hole that shrank":              {"#????  #", "#??    #", false},
		"a hole that grew over a letter":  {"#??  # #", "#??????#", true},
		"a hole that is no longer wanted": {"#??    #", "#      #", true},
		"a hole that is new":              {"#      #", "#??    #", true},
	} {
		if got := picture.Compare(row(c.expected), row(c.actual)).Pixels; len(got) > 0 != c.changed {
			t.Errorf("%s: these differ: %v", name, got)
		}
	}
}

func TestANameStaysInItsFolder(t *testing.T) {
	for name, want := range map[string]string{
		"Côte d'Ivoire": "côte-d-ivoire", "../../etc/x": "etc-x", `C:\x`: "c-x", "nul": "nul", "..": "", strings.Repeat("a", 71): "",
	} {
		got, err := picture.Path(filepath.Join("e2e", "shop.md"), name, "9x9")
		if want == "" && err == nil || want != "" && got != filepath.Join("e2e", "shop.pictures", want+"-"+runtime.GOOS+"-9x9.png") {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}
