package match

import (
	"testing"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// FuzzDrawing stands for a page whose SVG is damaged, or made to do harm.
func FuzzDrawing(f *testing.F) {
	f.Add("M4 6h16M4 12h16v2zm1 1c1 2 3 4 5 6s1 2 3 4q1 2 3 4t1 1a1.5 1.5 0 11-3 0O1 1 2")
	f.Add("M0 0L1e308 1e308l1e308 1e308a1e-320 1e308 0 01 1 1")
	f.Fuzz(func(t *testing.T, data string) {
		if name := nearestShape(data); name != "" && lexicon.English().Looks[lexicon.Key(name)] == nil {
			t.Fatalf("%q is no known picture", name)
		}
	})
}
