package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	// A description that is only a name, or that names its row, says what words the row must hold.
	onlyAName = regexp.MustCompile(`(?i)^(?:the )?(?:(?:button|link|field|checkbox) )?("[^"\\]+"|[\p{L}\d ]+?)(?: (?:button|link|field|checkbox))?$`)
	namedRow  = regexp.MustCompile(`(?i) (?:in|of) (?:the )?row (?:containing |with )?("[^"\\]+")$`)
	// Order, place and looks are not written in a row's markup.
	notAName   = regexp.MustCompile(`(?i)\b(first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last|\d+(st|nd|rd|th)|top|bottom|next|previous|below|above|under|left|right|beside|near|in|on|of|for|from|with|row|item|icon)\b`)
	quotedPart = regexp.MustCompile(`"[^"]*"`)
	asciiWord  = regexp.MustCompile(`^[a-z0-9]+$`)
)

// shortcut finds an element in a long list without reading the rows that cannot hold it.
type shortcut struct {
	words []string
	query match.Query
}

// findShortcut returns nil unless the step needs nothing of the page but its own element, and describes it by words alone.
func (c *current) findShortcut() *shortcut {
	simple := []step.Verb{step.Click, step.DoubleClick, step.RightClick, step.Hover, step.Fill, step.Clear, step.Check, step.Uncheck, step.ScrollTo}
	if !slices.Contains(simple, c.Verb) || c.Whole != nil || c.Control != nil || c.runner.options.Resolve.Mode == resolve.ModelFirst {
		return nil
	}
	rest, parts := c.Target, onlyAName.FindStringSubmatch(c.Target)
	if row := namedRow.FindStringSubmatch(c.Target); row != nil {
		rest, parts = strings.TrimSuffix(c.Target, row[0]), row
	}
	if parts == nil || notAName.MatchString(quotedPart.ReplaceAllString(rest, "")) {
		return nil
	}
	s := &shortcut{query: c.query(c.Target, c.purpose())}
	for word := range strings.FieldsSeq(strings.ToLower(c.expandQuietly(strings.Trim(parts[1], `"`)))) {
		if asciiWord.MatchString(word) {
			s.words = append(s.words, word)
		}
	}
	return s
}

// look returns a partial snapshot only if the description names one of its elements exactly. With no shortcut, it
// takes a whole one.
func (s *shortcut) look(ctx context.Context, tab *browser.Tab) (*dom.Snapshot, error) {
	if s != nil {
		page, err := tab.LookFor(ctx, s.words)
		if err != nil || !page.Partial {
			return page, err
		}
		if found := match.Find(page, s.query); found.Node != nil && found.Quality == match.Exact {
			return page, nil
		}
	}
	return tab.Look(ctx)
}
