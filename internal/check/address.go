package check

import (
	"net/url"
	"regexp"
	"strings"
)

func (c Case) atAddress(truth Truth) Verdict { return c.compared(truth, "the URL is", c.Page.URL) }

// isAt is unknown for the same page with a query, a fragment or a closing slash that the step does not give.
func isAt(c Case) Verdict {
	wanted, err := c.address(c.Value)
	if err != nil {
		return mistaken(err)
	}
	if wanted.Path == "" {
		wanted.Path = "/"
	}
	plain := func(address string) string { return strings.TrimRight(unescaped(address), "?#") }
	want, address := plain(wanted.String()), plain(c.Page.URL)
	rest, within := strings.CutPrefix(address, strings.TrimSuffix(want, "/"))
	rest = strings.TrimPrefix(rest, "/")
	switch {
	case want == address:
		return c.atAddress(Holds)
	case within && (rest == "" || rest[0] == '?' || rest[0] == '#' && !strings.HasPrefix(rest, "#/") && !strings.HasPrefix(rest, "#!")):
		v := c.atAddress(Unknown)
		v.Reason.Suggestion = `that is the same page; give its whole address, or write: Expect the URL to start with "…", or to contain "…"`
		return v
	}
	return c.atAddress(Fails)
}

func addressStarts(c Case) Verdict {
	want := c.Value
	if !strings.HasPrefix(strings.ToLower(want), "http") {
		whole, err := c.address(want)
		if err != nil {
			return mistaken(err)
		}
		want = whole.String()
	}
	return c.atAddress(inAnyForm(c.Page.URL, want, func(address, want string) bool {
		rest, found := strings.CutPrefix(address, want)
		return found && !joinsDigits(want, rest)
	}))
}

func addressEnds(c Case) Verdict {
	return c.outsideQuery(func(address, want string) bool {
		rest, found := strings.CutSuffix(address, want)
		return found && !joinsDigits(rest, want)
	})
}

// addressContains does not let a number match a part of a longer one: /orders/1 is not in /orders/12.
func addressContains(c Case) Verdict {
	return c.outsideQuery(func(address, want string) bool {
		for at := 0; at <= len(address)-len(want); at++ {
			if rest, found := strings.CutPrefix(address[at:], want); found && !joinsDigits(address[:at], want) && !joinsDigits(want, rest) {
				return true
			}
		}
		return false
	})
}

func addressMatches(c Case) Verdict {
	pattern, err := regexp.Compile(c.Value)
	if err != nil {
		return mistaken(err)
	}
	return c.outsideQuery(func(address, _ string) bool {
		local := origin.ReplaceAllString(address, "")
		path, _, _ := strings.Cut(local, "?")
		return pattern.MatchString(address) || pattern.MatchString(local) || pattern.MatchString(path)
	})
}

var origin = regexp.MustCompile(`^\w+://[^/]*`)

// pathInQuery matches a parameter whose value is an address, as in /login?next=/orders.
var pathInQuery = regexp.MustCompile(`(?i)[?&]((next|redirect\w*|return\w*|continue|goto|callback\w*)=|[^=&#]+=(/|%2f|https?(:|%3a)))[^&#]*`)

func withoutValue(parameter string) string { return parameter[:strings.Index(parameter, "=")+1] }

// outsideQuery does not take a page that is only to be returned to for the page itself.
func (c Case) outsideQuery(fits func(address, want string) bool) Verdict {
	truth := inAnyForm(c.Page.URL, c.Value, fits)
	if truth == Holds && !strings.ContainsAny(c.Value, "=?&") && inAnyForm(pathInQuery.ReplaceAllStringFunc(c.Page.URL, withoutValue), c.Value, fits) != Holds {
		v := c.atAddress(Unknown)
		v.Reason.Suggestion = `that text is only in a parameter; if that is meant, give the parameter's name too, as in "next=/orders"`
		return v
	}
	return c.atAddress(truth)
}

func inAnyForm(address, want string, fits func(address, want string) bool) Truth {
	return truthOf(fits(address, want) || fits(unescaped(address), unescaped(want)) || fits(unescaped(strings.ReplaceAll(address, "+", " ")), unescaped(want)))
}

// joinsDigits reports whether the cut between two texts runs through a number: /orders/12 does not start with /orders/1.
func joinsDigits(left, right string) bool {
	const digits = "0123456789"
	return strings.TrimRight(left, digits) != left && strings.TrimLeft(right, digits+"abcdef") != right
}

func unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
