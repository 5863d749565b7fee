package dom

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Copy is the markup of a document, told by how it differs from an earlier copy. It is not masked.
type Copy struct {
	// Head and Tail count the UTF-16 units at each end that are those of Earlier. Markup stands between them.
	Head, Tail int
	Markup     string
	Earlier    *Copy
	// Rules holds the style rules that scripts have added, each after the name of its sheet: "style N" for the Nth empty
	// style element, "html" for the document's adopted sheets, and a tag for those of its shadow roots.
	Rules [][2]string

	whole []uint16
}

// After makes a copy whole that has come as a difference from another.
func (c *Copy) After(earlier *Copy) *Copy {
	if earlier != nil {
		c.Rules = append(earlier.Rules, c.Rules...) //nolint:gocritic // The earlier copy keeps its own length.
	}
	if c.Head+c.Tail > 0 {
		c.Earlier = earlier
	}
	return c
}

// HTML returns the document.
func (c *Copy) HTML() string {
	var chain []*Copy
	var units []uint16
	for at := c; at != nil && units == nil; at = at.Earlier {
		if units = at.whole; units == nil {
			chain = append(chain, at)
		}
	}
	for _, next := range slices.Backward(chain) {
		if next.Head+next.Tail > len(units) {
			return ""
		}
		units = slices.Concat(units[:next.Head], utf16.Encode([]rune(next.Markup)), units[len(units)-next.Tail:])
	}
	c.whole = units
	return string(utf16.Decode(units))
}

// Scrolled returns how far an element's content has been scrolled.
func (n *Node) Scrolled() (left, top int) {
	first := func(key string) int {
		figure, _, _ := strings.Cut(n.Attr(key), " ")
		offset, _ := strconv.Atoi(figure)
		return offset
	}
	return first(":sideways"), first(":scroll")
}

// BaseURL returns the address against which the frame's links are read.
func (f Frame) BaseURL() string {
	head, _, _ := strings.Cut(f.Facts, "\n")
	return append(strings.Split(head, "\t"), "", "", "", "")[4]
}
