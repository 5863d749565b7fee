package runner

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// maxComparedLines bounds the search for the line that is most like a missing text.
const maxComparedLines = 2000

// pageChecks holds the checks that are about no one element.
func pageChecks() map[step.Verb]func(*current, context.Context, *dom.Snapshot) verdict {
	return map[step.Verb]func(*current, context.Context, *dom.Snapshot) verdict{
		step.AssertPageText: (*current).showsText,
		step.AssertURL:      (*current).isAt,
		step.AssertURLContains: func(c *current, _ context.Context, page *dom.Snapshot) verdict {
			return verdict{holds: addressContains(page.URL, c.Value), says: "the URL is", actual: page.URL}
		},
		step.AssertTitle: func(c *current, _ context.Context, page *dom.Snapshot) verdict {
			return verdict{holds: dom.NewText(page.Title).Equals(c.Value), says: "the title is", actual: page.Title}
		},
		step.AssertTitleHas: func(c *current, _ context.Context, page *dom.Snapshot) verdict {
			return verdict{holds: dom.NewText(page.Title).Contains(c.Value), says: "the title is", actual: page.Title}
		},
		step.AssertURLStarts: (*current).addressStarts, step.AssertURLEnds: (*current).addressEnds,
		step.AssertCount: (*current).appears,
		step.AssertOrder: (*current).comesBefore,
	}
}

func (c *current) showsText(_ context.Context, page *dom.Snapshot) verdict {
	if strings.TrimSpace(c.Value) == "" {
		return verdict{problem: badStep("the text to look for is empty")}
	}
	v := verdict{holds: page.Text().Contains(c.Value)}
	if v.holds != c.Negated {
		return v
	}
	f := notYet(result.Mismatch, "the page does not show %s", c.quote(c.Value))
	if c.Negated {
		f.message = "the page still shows " + c.quote(c.Value)
	}
	f.elaborate = func(f *failure) {
		if f.actual = clip(c.Mask(c.likeliestLine(page)), maxTextRunes); f.actual == "" || c.Negated {
			return
		}
		if dom.NewText(strings.ToLower(f.actual)).Contains(strings.ToLower(c.Value)) {
			f.suggestion = "the page has it in another letter case"
		}
	}
	v.problem = f
	return v
}

// likeliestLine returns what the page shows in place of the expected text: a line much like it, or else the first one
// that the last action brought up.
func (c *current) likeliestLine(page *dom.Snapshot) string {
	want, best, bestScore := strings.ToLower(dom.Normalize(c.Value)), "", 0.5
	lines, fresh := page.Text().Lines(), appeared(c.before(), page)
	for _, line := range lines[:min(len(lines), maxComparedLines)] {
		lower := strings.ToLower(line)
		if strings.Contains(lower, want) {
			return line
		}
		// What was there before the action is not its answer, unless it differs only a little.
		if len(lower) > 4*len(want) || len(fresh) > 0 && !slices.Contains(fresh, line) && levenshtein.ComputeDistance(lower, want) > len(want)/4 {
			continue
		}
		if score := 1 - float64(levenshtein.ComputeDistance(lower, want))/float64(max(len(lower), len(want))); score > bestScore {
			best, bestScore = line, score
		}
	}
	if best == "" && len(fresh) > 0 && len(fresh) <= maxAppeared {
		return answerAmong(fresh, page)
	}
	return best
}

// answerAmong returns the first of the new lines that could be a message. The name of a control is none, and nor is a time that has moved on.
func answerAmong(fresh []string, page *dom.Snapshot) string {
	for _, line := range fresh {
		names := func(n *dom.Node) bool { return (n.Role == "link" || n.Role == "button") && n.Text().Equals(line) }
		if !timeAgo.MatchString(line) && !slices.ContainsFunc(page.Nodes, names) {
			return line
		}
	}
	return ""
}

var timeAgo = regexp.MustCompile(`(?i)\b(second|minute)s? ago\b`)

func (c *current) appears(ctx context.Context, page *dom.Snapshot) verdict {
	nodes, isSelector, err := c.selected(ctx, page, c.Target)
	if c.Control != nil {
		isSelector = true
		nodes, _, err = c.allGiven(ctx, page, c.Control, match.Read, true)
	}
	if err != nil {
		return verdict{problem: err}
	}
	if !isSelector {
		nodes = match.FindAll(page, c.query(c.Target, match.Read))
	}
	return c.compare(float64(len(nodes)), "the count is", strconv.Itoa(len(nodes)))
}

func (c *current) comesBefore(ctx context.Context, page *dom.Snapshot) verdict {
	text := page.Text()
	if c.Target != "" {
		found, err := c.find(ctx, page, c.Target, match.Read)
		if err != nil {
			return verdict{problem: err}
		} else if found.Node == nil {
			return verdict{problem: c.refusal(page, c.Target, match.Read, found)}
		}
		text = found.Node.Text()
	}
	first, second := text.Index(c.Value), text.Index(c.Extra)
	if first < 0 || second < 0 {
		missing := c.Value
		if first >= 0 {
			missing = c.Extra
		}
		return verdict{problem: notYet(result.Mismatch, "the page does not show %s", c.quote(missing))}
	}
	v := verdict{holds: first < second, says: "the first of the two is", actual: c.Extra}
	if v.holds {
		v.actual = c.Value
	}
	return v
}
