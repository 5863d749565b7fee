package runner

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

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

func unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

// addressContains does not let a number match a part of a longer one: /orders/1 is not in /orders/12.
func addressContains(address, want string) bool {
	for _, form := range []string{address, unescaped(address), unescaped(strings.ReplaceAll(address, "+", " "))} {
		for at := 0; want != "" && at <= len(form)-len(want); at++ {
			if rest, found := strings.CutPrefix(form[at:], want); found && !joinsDigits(form[:at], want) && !joinsDigits(want, rest) {
				return true
			}
		}
	}
	return false
}

func (c *current) isAt(_ context.Context, page *dom.Snapshot) verdict {
	wanted, err := c.address(c.Value)
	if err != nil {
		return verdict{problem: err}
	}
	if wanted.Path == "" {
		wanted.Path = "/"
	}
	plain := func(address string) string { return strings.TrimRight(unescaped(address), "?#") }
	return verdict{holds: plain(wanted.String()) == plain(page.URL), says: "the URL is", actual: page.URL}
}
