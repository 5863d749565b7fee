package runner

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// shortcut finds an element in a long list without reading the rows that cannot hold it.
type shortcut struct {
	words []string
	query match.Query
}

// findShortcut returns nil unless the step needs nothing of the page but its own element, and describes it by words alone.
func (r *stepRun) findShortcut() *shortcut {
	if !act.TraitsOf(r.Step).Local || r.Whole != nil || r.isFoundByMarkup() || r.runner.options.Resolve.Mode == resolve.ModelFirst || r.hasProvisionalCheck() {
		return nil
	}
	name := wordsOfRow(r.Subject)
	if name == nil {
		return nil
	}
	return &shortcut{query: r.query(), words: plainWords(name.Text)}
}

// plainWords returns the words of a text that a page can only spell in one way, in lower case.
func plainWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(strings.ToLower(text)), func(word string) bool { return !asciiWord.MatchString(word) })
}

// wordsOfAll returns, for each check, words that the page's text must have for it. It is nil if one of them has none.
func wordsOfAll(checks []step.Bound) (groups [][]string) {
	for _, s := range checks {
		words := plainWords(strings.Join(s.Subject.Quoted, " "))
		if s.Verb == step.AssertPageText {
			words = plainWords(s.Value)
		} else if s.Verb != step.AssertVisible || s.Negated {
			return nil
		}
		if groups = append(groups, words); len(words) == 0 {
			return nil
		}
	}
	return groups
}

// passesInPart passes a check on a long page that is at rest, if the rows that have its words are enough to show that it holds.
func (c *checking) passesInPart(ctx context.Context) bool {
	words := plainWords(c.Value)
	if name := wordsOfRow(c.Subject); name != nil {
		words = plainWords(name.Text)
	} else if c.Verb != step.AssertPageText {
		return false
	}
	tab := c.session.Tab
	if len(words) == 0 || c.Verb == step.AssertPageText && c.Extra != "" || check.NeedsRest(c.Step) || c.isFoundByMarkup() || c.runner.options.Resolve.Mode == resolve.ModelFirst || !tab.IsLong(ctx) || tab.Unfinished() {
		return false
	}
	if work, err := tab.Work(ctx, browser.BeforeVerdict); err != nil || work.Pending() || tab.Ticking(ctx) > 0 {
		return false
	}
	page, err := tab.LookFor(ctx, words)
	if err != nil || !page.Partial || c.Control != nil && !isNamedExactly(page, c.query()) {
		return false
	}
	claim, err := c.caseOf(ctx, look{page: page, atRest: true})
	verdict := check.Judge(claim)
	if err != nil || verdict.Truth != check.Holds || claim.Found != nil && (claim.Found.Quality != match.Exact || claim.Found.Node == nil) {
		return false
	}
	c.seen, c.node = page, cmp.Or(c.node, verdict.Node)
	c.pass(claim, verdict, false)
	return true
}

var asciiWord = regexp.MustCompile(`^[a-z0-9]+$`)

// wordsOfRow returns what the element's row must hold: the element's own name, or the row's. Order, place and looks are
// not written in a row's markup.
func wordsOfRow(d target.Description) *target.Name {
	parts, head := d.Plainly(), d.Head()
	ordered := func(ph target.Phrase) bool { return ph.Order != 0 || ph.Modifiers > 0 }
	if len(parts) == 0 || len(parts) > 2 || len(parts) == 1 && len(d.Readings) > 1 || slices.ContainsFunc(parts[0].Phrases, ordered) ||
		head.Holds != nil || !head.Kind.OneOf("", "button", "link", "field", "checkbox") {
		return nil
	}
	if len(parts) == 1 {
		return head.Name
	}
	row := parts[1].Likeliest()
	if name := cmp.Or(row.Holds, row.Name); row.Kind == "row" && !ordered(row) && parts[1].Link <= target.BelongsTo && name != nil && name.Quoted {
		return name
	}
	return nil
}

// look returns a partial snapshot only if the description names one of its elements exactly. With no shortcut, it
// takes a whole one.
func (s *shortcut) look(ctx context.Context, tab *browser.Tab) (*dom.Snapshot, error) {
	if s != nil {
		page, err := tab.LookFor(ctx, s.words)
		if err != nil || !page.Partial {
			return page, err
		}
		if isNamedExactly(page, s.query) {
			return page, nil
		}
	}
	return tab.Look(ctx)
}

func isNamedExactly(page *dom.Snapshot, query match.Query) bool {
	found := match.Find(page, query)
	return found.Node != nil && found.Quality == match.Exact
}
