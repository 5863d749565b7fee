package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// rememberPage keeps the page's address or title.
func (c *current) rememberPage(ctx context.Context) error {
	return c.wait(ctx, waiting{rest: true}, func(now moment) error {
		value := now.page.URL
		if c.Verb == step.RememberTitle {
			value = now.page.Title
		}
		if value == "" {
			return notYet(result.Mismatch, "the page has no title to remember")
		}
		if step.IsSecretName(c.Extra) {
			c.secrets.Add(value)
		}
		c.remembered[c.Extra] = value
		c.note("%s is %s", c.Extra, c.quote(value))
		return nil
	})
}

func (c *current) addressStarts(_ context.Context, page *dom.Snapshot) verdict {
	want := c.Value
	if !strings.HasPrefix(strings.ToLower(want), "http") {
		whole, err := c.address(want)
		if err != nil {
			return verdict{problem: err}
		}
		want = whole.String()
	}
	return c.addressEnd(page, want, func(address, want string) bool {
		rest, found := strings.CutPrefix(address, want)
		return found && !joinsDigits(want, rest)
	})
}

func (c *current) addressEnds(_ context.Context, page *dom.Snapshot) verdict {
	return c.addressEnd(page, c.Value, func(address, want string) bool {
		rest, found := strings.CutSuffix(address, want)
		return found && !joinsDigits(rest, want)
	})
}

func (c *current) addressEnd(page *dom.Snapshot, want string, fits func(address, want string) bool) verdict {
	if c.Value == "" {
		return verdict{problem: badStep("the text to look for is empty")}
	}
	holds := slices.ContainsFunc([]string{page.URL, strings.ReplaceAll(page.URL, "+", " ")}, func(address string) bool {
		return fits(unescaped(address), unescaped(want))
	})
	return verdict{holds: holds, says: "the URL is", actual: page.URL}
}

// joinsDigits reports whether the cut between two texts runs through a number: /orders/12 does not start with /orders/1.
func joinsDigits(left, right string) bool {
	const digits = "0123456789"
	return strings.TrimRight(left, digits) != left && strings.TrimLeft(right, digits) != right
}
