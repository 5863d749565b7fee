package check

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/response"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// The checks of what is not on the page: a response, the page's requests, mail and the clipboard.

// settled makes a verdict one that waiting will not change.
func settled(v Verdict) Verdict {
	v.Reason.Retryable = false
	return v
}

// onField makes the check of one value of the response. Without the value, nothing is known.
func onField(judge func(Case, response.Value) (Truth, *failure.Failure)) func(Case) Verdict {
	return func(c Case) Verdict {
		value, missing := c.Response.Field(c.Extra, c.Voice)
		if missing != nil {
			return Verdict{Reason: missing}
		}
		truth, doubt := judge(c, value)
		if doubt != nil {
			return Verdict{Reason: doubt}
		}
		return settled(c.compared(truth, c.Quote(c.Extra)+" in the response is", value.Text()))
	}
}

// compareExactly compares two numbers in full, since an id may have more digits than a float.
func compareExactly(a, b string) (order int, ok bool) {
	const longest = 100
	if len(a)+len(b) > longest || strings.ContainsAny(a+b, "/_xXpP") || strings.ContainsAny(a+b, "eE") && len(a)+len(b) > longest/4 {
		return 0, false
	}
	x, _, firstErr := big.ParseFloat(a, 10, 4*longest, big.ToNearestEven)
	y, _, secondErr := big.ParseFloat(b, 10, 4*longest, big.ToNearestEven)
	if firstErr != nil || secondErr != nil {
		return 0, false
	}
	return x.Cmp(y), true
}

func equalsValue(value response.Value, want string) bool {
	order, numbers := compareExactly(value.Raw, want)
	return value.Text() == want || numbers && order == 0 || value.Get("@ugly").Raw == response.Compact(want) && (value.IsArray() || value.IsObject())
}

func fieldIs(c Case, value response.Value) (Truth, *failure.Failure) {
	if c.Compare == step.Equal {
		// A list or an object is never a name, so to deny that says nothing.
		if (value.IsArray() || value.IsObject()) && !strings.ContainsAny(c.Value, "[{") {
			return Unknown, failure.Final(result.Unsure, "%s in the response holds several values", c.Quote(c.Extra)).Suggesting("give the path of one, or check that it contains one")
		}
		return truthOf(equalsValue(value, c.Value)), nil
	}
	order, numbers := compareExactly(value.Text(), c.Value)
	if !numbers {
		return Unknown, failure.Final(result.Unsure, "%s in the response is %s, which can't be compared with %s", c.Quote(c.Extra), c.Quote(value.Text()), c.Value)
	}
	return truthOf(map[step.Comparison]bool{step.AtLeast: order >= 0, step.AtMost: order <= 0, step.Greater: order > 0, step.Less: order < 0}[c.Compare]), nil
}

func fieldContains(c Case, value response.Value) (Truth, *failure.Failure) {
	return truthOf(value.Holds(func(part response.Value, isItem bool) bool {
		return equalsValue(part, c.Value) || !isItem && dom.NewText(part.Text()).Contains(c.Value)
	})), nil
}

func fieldExists(c Case) Verdict {
	value, missing := c.Response.Field(c.Extra, c.Voice)
	switch {
	case missing == nil:
		return settled(c.compared(Holds, c.Quote(c.Extra)+" in the response is", value.Text()))
	case value.LacksOnlyLast && (c.Response.Status < 400 || !c.Negated):
		return Verdict{Truth: Fails, Reason: missing}
	}
	return Verdict{Reason: missing}
}

func responseHasStatus(c Case) Verdict {
	status := strconv.Itoa(c.Response.Status)
	return settled(c.compared(truthOf(status == c.Value), c.Response.Request+" answered", status))
}

func responseContains(c Case) Verdict {
	text := dom.NewText(c.Response.Body + " " + c.Response.Strings())
	return settled(c.compared(truthOf(text.Contains(c.Value)), c.Response.Request+" answered", dom.Normalize(c.Response.Body[:min(len(c.Response.Body), 1<<16)])))
}

// Sent is a request of the page's. Stopped says why no server can have had it, or is "".
type Sent struct{ Method, URL, Stopped string }

func wasSent(c Case) Verdict {
	isMeant := c.RequestMatcher()
	count, stopped := 0, ""
	for _, s := range c.Sent {
		if isMeant(s.Method, s.URL) {
			if stopped = cmp.Or(stopped, s.Stopped); s.Stopped == "" {
				count++
			}
		}
	}
	often := strconv.Itoa(count)
	holds, excludes := cmp.Or(c.Extra, often) == often && (count > 0 || c.Extra == "0"), c.Negated || c.Extra != ""
	switch {
	case c.SentOverflowed && excludes:
		return settled(unknown("check earlier in the test", "the page has made more requests than are kept"))
	case count == 0 && stopped != "":
		return unknown("to keep it from the server and still check it, use Mock", "the page tried to send it, and it never left: %s", stopped)
	case excludes && holds != c.Negated && !c.IsOverdue:
		return unknown("raise the timeout", "a request may still be sent")
	}
	reason := failure.NotYet(result.Mismatch, "the page has sent %s to %s %d times", c.Method, c.Value, count)
	if reason.Retryable = !c.Negated; count == 0 {
		reason.Message = fmt.Sprintf("the page has sent no %s to %s", c.Method, c.Value)
		reason.Elaborate = func(f *failure.Failure) {
			for _, s := range slices.Backward(c.Sent) {
				if (s.Method == c.Method || isMeant(c.Method, s.URL)) && len(f.Notes) < failure.MaxCandidates {
					f.Notes = append(f.Notes, "it has sent "+s.Method+" "+c.Clip(s.URL, failure.MaxText))
				}
			}
		}
	}
	return Verdict{Truth: truthOf(holds), Reason: reason}
}

func hasMail(c Case) Verdict {
	found, err := c.Mail()
	if c.Negated {
		found.Fitting = append(found.PassedOver, found.Fitting...)
	}
	switch {
	case err != nil:
		return mistaken(err)
	case len(found.Fitting) > 0:
		return settled(c.compared(Holds, "an email has come to "+c.Value+", with the subject", mail.WithoutCodes(found.Fitting[len(found.Fitting)-1].Subject)))
	case c.Negated && !c.IsOverdue:
		return unknown("raise the timeout", "an email may still come")
	}
	return Verdict{Truth: Fails, Reason: c.NoMail(c.Value, c.Extra, found)}
}

func clipboardIs(c Case) Verdict {
	return c.compared(truthOf(strings.TrimSpace(c.Clipboard) == strings.TrimSpace(c.Value)), "the clipboard holds", c.Clipboard)
}

func clipboardContains(c Case) Verdict {
	return c.compared(truthOf(dom.NewText(c.Clipboard).Contains(c.Value)), "the clipboard holds", c.Clipboard)
}
