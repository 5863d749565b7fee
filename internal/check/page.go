package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

var (
	titleSeparator = regexp.MustCompile(`\s+[-–—|·•:»›/]+\s+|:\s+`)
	// nameFrill is what a heading adds to the name of its page: "Your cart (2)".
	nameFrill = regexp.MustCompile(`^(your|my|the) |\s*\(\d+\)$| page$`)
	nonLetter = regexp.MustCompile(`[^\pL\pN]+`)
)

func pageKey(name string) string {
	return nonLetter.ReplaceAllString(nameFrill.ReplaceAllString(strings.ToLower(dom.Normalize(name)), ""), "")
}

// isPageNamed takes the page's word for what it is. A link or a lesser heading of that name may stand on any page.
func isPageNamed(c Case) Verdict {
	want := pageKey(c.Value)
	if want == "" || c.Page.Root.Blank() {
		return unknown("check for something that the page should show", "nothing tells that this is the %s page", c.Quote(c.Value))
	}
	names, said := []string{c.Page.Title, ownPartOfTitle(c.Page)}, c.Page.Title
	if heading := mainHeading(c.Page); heading != nil {
		names, said = append(names, heading.PlainText()), heading.PlainText()
	}
	if slices.ContainsFunc(names, func(name string) bool { return pageKey(name) == want }) {
		return c.compared(Holds, "the page is called", said)
	}
	v := c.compared(Unknown, "the page is called", said)
	v.Reason.Suggestion = "if that is the page, call it by its heading or its title, or check its URL"
	return v
}

// ownPartOfTitle returns the end of a title that names the page, since the other names the site on every page.
// That is the first, unless the site's banner shows it.
func ownPartOfTitle(page *dom.Snapshot) string {
	parts := titleSeparator.Split(page.Title, -1)
	first, last := parts[0], parts[len(parts)-1]
	isBrand := func(n *dom.Node) bool {
		return n.Visible && (n.Role == "heading" || n.HasClassWord("brand", "logo")) && pageKey(n.PlainText()) == pageKey(first) &&
			n.Closest(func(a *dom.Node) bool { return a.Role == "banner" || a.Role == "navigation" }) != nil
	}
	if slices.ContainsFunc(page.Nodes, isBrand) {
		return last
	}
	return first
}

// mainHeading returns the first heading of the highest rank, outside the page's banner, navigation and dialogs.
func mainHeading(page *dom.Snapshot) (main *dom.Node) {
	isFrame := func(n *dom.Node) bool {
		return n.Role == "navigation" || n.Role == "complementary" || n.Role == "contentinfo" || n.Role == "link" || n.IsDialog()
	}
	rank := func(n *dom.Node) string {
		if n.Closest(func(a *dom.Node) bool { return a.Role == "banner" }) != nil {
			return "h3" // It is mostly the name of the site.
		}
		return n.Tag
	}
	for _, n := range page.Nodes {
		if (n.Tag == "h1" || n.Tag == "h2") && n.Visible && n.HasText() && n.Closest(isFrame) == nil && (main == nil || rank(n) < rank(main)) {
			main = n
		}
	}
	return main
}

func hasStatus(c Case) Verdict {
	if c.ScriptWrote {
		return settled(unknown("check what the page shows of it, or make the request with Send", "the last action's request was a script's, and the page's own status tells nothing of that"))
	}
	if c.HTTP == 0 {
		return unknown("check for what the page shows", "the page did not come with an HTTP status")
	}
	return c.compared(truthOf(strconv.Itoa(c.HTTP) == c.Value), "the page came with status", strconv.Itoa(c.HTTP))
}
