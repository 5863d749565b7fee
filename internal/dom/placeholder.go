package dom

import (
	"regexp"
	"slices"
	"strings"
)

const longestNotice = 90

var (
	emptyNotice = regexp.MustCompile(`(?i)^\W*((sorry|oops)\W+)?(` +
		`(no|0) (\w+ ){0,2}(\w+s|data|people|activity|history|match|result|record)\b|nothing(\W*$| (?-i:[a-z]))|none\W*$|no .*\b(yet|found|available)\b|` +
		`there(('s| is| are) (currently )?(no|nothing)\b| (isn't|aren't) any)|you('ve| have) (got )?no\b|you (don't|do not|haven't|have not) .*\b(any|yet)|` +
		`(we )?(couldn't|could not|didn't|did not) find|.*\b(is|are|looks) (currently |still )?empty\b|empty\W*$|.*all caught up|.*(did not|didn't) match any)`)
	outageNotice  = regexp.MustCompile(`(?i)\b(connection|network|internet|access|permissions?|response|server)\b`)
	loadingNotice = regexp.MustCompile(`(?i)^\W*((loading|please wait|one moment|just a moment|\w+ing(\.\.\.)) *\W*$|loading (your|the|data|content|\w+s\b)|loading\b.{0,40}(please wait|%)\W*$|` +
		`(please wait|(load|sav|fetch|search|validat|process|check|updat|upload|download|send|submitt|refresh|connect|reconnect|sync|generat|calculat|prepar|work|delet|creat|` +
		`sign|logg|redirect|verify|import|export|retriev|gett|runn|apply|add|remov|post|publish|contact|wait|plac|look|count)ing)\b.{0,40}\.\.\.$)`)
)

// SaysEmpty reports whether the region has a line such as "No results" or "Your cart is empty".
func (r Region) SaysEmpty() bool {
	return slices.ContainsFunc(r.Text().Lines(), SoundsEmpty)
}

// SoundsEmpty reports whether a line says that there is nothing.
func SoundsEmpty(line string) bool {
	return len(line) < longestNotice && emptyNotice.MatchString(line) && !outageNotice.MatchString(line)
}

// SoundsPending reports whether a text says that work is under way, as "Saving…" does.
func SoundsPending(text string) bool {
	return len(text) < longestNotice && loadingNotice.MatchString(Normalize(text))
}

// standsInForRecords reports whether the element only keeps the place of records that are absent or still to come.
func (n *Node) standsInForRecords() bool {
	if !n.HasText() {
		return n.isSkeleton() || !slices.ContainsFunc(n.Subtree(), func(d *Node) bool {
			return d.Picture() && !d.isSpinner() || d.Widget() || d.Tag == "canvas" || d.Tag == "video" || d.Hollow() && d.Role == "list"
		})
	}
	if n.endRun-n.firstRun > 4 {
		return false
	}
	// Among others, "No peanuts" is an item like them.
	lines := n.Blocks()
	if SoundsPending(n.PlainText()) {
		return true
	}
	if n.Repeated() && !n.HasClassWord("empty") && n.Parent.siblingsHoldText(n) || slices.ContainsFunc(n.Descendants(), (*Node).FormControl) {
		return false
	}
	filled := slices.DeleteFunc(n.Cells(), func(cell *Node) bool { return !cell.HasText() })
	return len(filled) < 2 && slices.ContainsFunc(lines[:min(len(lines), 2)], func(line string) bool { return SoundsEmpty(line) && (line == lines[0] || line[0] != '0') }) &&
		(len(lines) == 1 || !n.namedAsRecord() && !slices.ContainsFunc(n.Descendants(), (*Node).hasRecordRole))
}

// siblingsHoldText reports whether a child other than this one, and like it, shows text outside of column headers.
func (n *Node) siblingsHoldText(child *Node) bool {
	return slices.ContainsFunc(n.Children, func(other *Node) bool {
		return other != child && other.Like(child) && other.HasText() && other.Tag != "p" && !other.hasChild("th") && !other.HasClassWord("head", "header")
	})
}

func (n *Node) isSkeleton() bool {
	return n.HasClassWord("skeleton", "shimmer") || n.Tag != "input" && n.HasStateClass("placeholder", "glow", "wave", "pulse") && n.Box.Width > smallestBone ||
		n.flags&flagAnimated != 0 && n.Box.Width > smallestBone && n.Box.Width > 2*n.Box.Height && !n.Picture()
}

// smallestBone is the least width of a skeleton. A pulsing dot says that something is live, not that it is coming.
const smallestBone = 32

func (n *Node) isSpinner() bool {
	indeterminate := n.Role == "progressbar" && !n.HasAttr("aria-valuenow") && (n.Tag != "progress" || n.Value == "0")
	named := n.HasClassWord("spinner", "loader", "spin") || n.HasStateClass("loading") || SoundsPending(n.AriaName())
	moves := slices.ContainsFunc(n.Subtree(), func(d *Node) bool { return d.flags&flagAnimated != 0 })
	ring := n.flags&flagAnimated != 0 && n.flags&flagBordered != 0 && n.flags&flagFilled == 0
	return indeterminate || ring || named && (moves || n.Picture() || n.Boxed()) && !n.Widget()
}

// IsPlaceholder reports whether the element says that something is on its way: a spinner, a skeleton, or "Loading…".
func (n *Node) IsPlaceholder() bool {
	if !n.Visible || n.end-n.Index > longestCaption {
		return false
	}
	if !n.HasText() {
		return n.isSkeleton() || n.isSpinner()
	}
	if n.endRun-n.firstRun > 2 || n.Closest(func(a *Node) bool {
		return a.Editable || a.Role == "link" || a.Tag == "select" || strings.HasPrefix(a.Role, "menuitem")
	}) != nil {
		return false
	}
	// A button such as "Sharing…" opens a dialog, unless it has been switched off for the time being.
	if button := n.Closest((*Node).Widget); button != nil && !button.IsDisabled() {
		return false
	}
	return SoundsPending(n.PlainText())
}

// PlaceholdersSince returns the outermost placeholders of the page. A small spinner that already turned in an earlier
// snapshot, which may be nil, is not about what has been done since.
func (s *Snapshot) PlaceholdersSince(earlier *Snapshot) []*Node {
	return slices.DeleteFunc(s.Root.outermost((*Node).IsPlaceholder), func(n *Node) bool {
		return n.Behind || s.SameDocument(earlier) && !n.NewSince(earlier) && !n.HasText() && n.Box.Width < smallestBone
	})
}

// InView reports whether some of the element lies in the window.
func (n *Node) InView() bool { return n.Box.Bottom() > 0 && n.Box.Y < n.page.Viewport.Height }

// Blank reports whether the element shows a person nothing at all.
func (n *Node) Blank() bool {
	return !n.HasText() && !slices.ContainsFunc(n.Subtree(), func(d *Node) bool {
		return d.Visible && (d.Picture() || d.Widget() || d.Tag == "canvas" || d.Tag == "video" || d.Tag == "embed" || d.Tag == "object")
	})
}

// Dormant returns an element out of view that is transparent and holds these lower-case words. Pages fade such
// elements in once they are scrolled to.
func (s *Snapshot) Dormant(words []string) *Node {
	for i := 0; i < len(s.Nodes) && len(words) > 0; i++ {
		n := s.Nodes[i]
		if n.flags&flagTransparent == 0 || n.Visible {
			continue
		}
		text := strings.ToLower(n.HiddenText())
		if !n.Floating() && !n.InView() && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			return n
		}
		i = n.end - 1
	}
	return nil
}
