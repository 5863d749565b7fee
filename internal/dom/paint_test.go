package dom_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/dom"
)

func TestColoursGoByTheirCommonNames(t *testing.T) {
	for want, list := range map[string]string{
		"red": "ff0000 dc3545 842029 dc143c 800000 ef4444 d32f2f", "red pink": "f8d7da ffc0cb", "pink": "ff69b4 ec4899",
		"orange": "ffa500 fd7e14 ea580c f59e0b", "orange yellow": "fbbf24", "yellow": "ffff00 ffc107 fff3cd",
		"green": "008000 198754 d1e7dd 22c55e", "green blue": "008080", "blue": "0000ff 0d6efd 000080 cfe2ff 87ceeb",
		"purple": "6f42c1 9333ea 800080", "brown": "8b4513 a0522d", "grey": "808080 64748b e2e8f0 6c757d efefef",
		"black": "000000 212529 0f172a", "black grey": "333333", "white": "ffffff", "white grey": "f5f5f5",
	} {
		for hex := range strings.FieldsSeq(list) {
			var r, g, b uint8
			_, _ = fmt.Sscanf(hex, "%2x%2x%2x", &r, &g, &b)
			if got := strings.Join(dom.Colour{float64(r), float64(g), float64(b)}.Names(), " "); got != want {
				t.Errorf("#%s is %q, want %q", hex, got, want)
			}
		}
	}
}
