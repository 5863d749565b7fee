package icon_test

import (
	"testing"

	"github.com/plainstep/plainstep/internal/icon"
	"github.com/plainstep/plainstep/internal/lexicon"
)

func TestSketchesAreNamedAndScribblesAreNot(t *testing.T) {
	for outline, want := range map[string]string{
		"M12 4V20M4 12H20":                              "plus",
		"M50 50L190 190M190 50L50 190":                  "x",
		"M3 6H21M3 12H21M3 18H21":                       "hamburger",
		"M9 5L16 12L9 19":                               "right arrow",
		"M16 5L9 12L16 19":                              "left arrow",
		"M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15 15l6 6": "magnifying glass",
		"M2 2h20L2 22h20":                               "",
		"M1 1":                                          "",
		"":                                              "",
	} {
		if got := icon.Recognise(outline); got != want {
			t.Errorf("%q is %q, not %q", outline, got, want)
		}
	}
}

// FuzzDrawing stands for a page whose SVG is damaged, or made to do harm.
func FuzzDrawing(f *testing.F) {
	f.Add("M4 6h16M4 12h16v2zm1 1c1 2 3 4 5 6s1 2 3 4q1 2 3 4t1 1a1.5 1.5 0 11-3 0")
	f.Add("M0 0L1e308 1e308l1e308 1e308a1e-320 1e308 0 01 1 1")
	f.Fuzz(func(t *testing.T, data string) {
		if name := icon.Recognise(data); name != "" && lexicon.English().Looks[lexicon.Key(name)] == nil {
			t.Fatalf("%q is no known picture", name)
		}
	})
}
