package appmap

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/secret"
)

// Front returns the part of a page that can be used: the open modal, or else all of it.
func Front(page *dom.Snapshot) *dom.Node { return cmp.Or(page.Modal(), page.Root) }

// Aside reports whether an element is part of what surrounds every page.
func Aside(n *dom.Node) bool {
	around := n.Closest(func(outer *dom.Node) bool {
		return outer.Role == "main" || outer.IsDialog() || slices.Contains([]string{"navigation", "banner", "complementary", "contentinfo", "menubar"}, outer.Role) ||
			outer.Tag != "body" && outer.Tag != "html" && outer.Box.Width < 420 && outer.HasClassWord("sidebar", "sidenav") || outer.HasClassWord("navbar") && outer.Box.Height < 200 ||
			outer.Parent != nil && outer.Parent.Tag == "body" && (outer.Tag == "footer" || outer.Tag == "header")
	})
	return around != nil && around.Role != "main" && !around.IsDialog()
}

// Signature is the same for pages that have the same kinds of control, whatever their data.
func Signature(page *dom.Snapshot) string {
	kinds := map[string]bool{}
	front := Front(page)
	for _, n := range front.Descendants() {
		switch {
		case !n.Shown() || n.Tag == "option":
		case n.Widget() && RecordOf(n) != nil, n.Href() != "" && n.Role == "link":
			kinds[n.ControlType()] = true
		case n.FormControl() && !n.Editable:
			kinds[n.ControlType()] = true // Its name may be its value.
		case n.Widget() && n.Parent.Closest((*dom.Node).FormControl) == nil || n.Role == "columnheader":
			kind := n.ControlType() + " " + withoutData(n.Name())
			if n.Role == "tab" && n.Selected == dom.True {
				kind += " *"
			}
			kinds[kind] = true
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(maps.Keys(kinds)), "\n")))
	return fmt.Sprintf("%x", sum[:6])
}

// Heading returns the page's own heading, or "".
func Heading(page *dom.Snapshot) string {
	if modal := page.Modal(); modal != nil && modal.Name() != "" {
		return modal.Name()
	}
	for _, tags := range [][]string{{"h1"}, {"h2", "h3"}} {
		for _, n := range page.Nodes {
			if slices.Contains(tags, n.Tag) && n.Visible && n.HasText() && !Aside(n) {
				return append(n.Blocks(), n.PlainText())[0] // A second block is a subtitle.
			}
		}
	}
	return ""
}

// Steady reports whether a test may assert a text: it is short, has words, and holds no time, id, total or secret.
func Steady(text string) bool {
	letters := 0
	for _, char := range text {
		if unicode.IsLetter(char) {
			letters++
		}
	}
	return letters >= 3 && len(text) <= 90 && !digits.MatchString(text) && !lock.Volatile(text) && !MadeByATest(text) && !strings.Contains(text, secret.Mask) &&
		!strings.ContainsFunc(text, unicode.IsControl)
}

// Landmark returns a text that tells a page from the one before it, or "". A heading is best, then a column or a label.
func Landmark(before, page *dom.Snapshot) string {
	var candidates [4][]string
	for _, n := range Front(page).Descendants() {
		if !n.Visible || n.OwnText() == "" && !n.IsTitle() {
			continue
		}
		rank := 2
		switch {
		case RecordOf(n) != nil, n.Closest((*dom.Node).IsNotice) != nil, dom.SoundsEmpty(n.PlainText()):
			continue
		case Aside(n):
			rank = 3
		case n.IsTitle():
			rank = 0
		case n.Closest(func(outer *dom.Node) bool { return outer.Role == "columnheader" || outer.Tag == "label" }) != nil:
			rank = 1
		}
		if len(candidates[rank]) < 40 {
			candidates[rank] = append(candidates[rank], n.PlainText())
		}
	}
	for _, text := range slices.Concat(candidates[:]...) {
		if Steady(text) && page.Text().Contains(text) && (before == nil || !before.Text().Contains(text)) {
			return text
		}
	}
	return ""
}

// IsSensitive reports whether the page is about passwords, settings, payments or the account.
func IsSensitive(page *dom.Snapshot) bool {
	return Private.In(lock.AddressPattern(page.URL), Heading(page)) || IsAccount(page.URL)
}

const mostLabels = 25

// Describe reads what a page is. The caller fills in how it was reached, and what it newly offers.
func Describe(page *dom.Snapshot) Page {
	described := Page{URL: page.URL, Title: page.Title, Name: Heading(page), Sensitive: IsSensitive(page)}
	if records, columns := Records(page), Columns(page); len(records)+len(columns) > 0 {
		labels := Labels(page)
		described.List = &List{Records: len(records), Labels: labels[:min(len(labels), mostLabels)], Filters: len(filters(page)), Sortable: len(SortControls(page)) > 0}
		for _, column := range columns {
			described.List.Columns = append(described.List.Columns, column.PlainText())
		}
	}
	return described
}

// IsAccount reports whether an address is that of the account itself, and not of something that is kept under it.
func IsAccount(address string) bool {
	parts := strings.Split(strings.Trim(PathPattern(address), "/"), "/")
	last := len(parts) - 1
	return personal.In(parts[last]) || last > 0 && personal.In(parts[last-1]) && (Editing.In(parts[last]) || Deleting.In(parts[last]) || identity.In(parts[last]))
}

// Fresh returns a test for what a step has brought up on a page. What was merely drawn again is not fresh.
func Fresh(before *dom.Snapshot) func(*dom.Node) bool {
	return func(n *dom.Node) bool {
		// A file input is often hidden behind its label.
		if !n.Shown() && n.Parent != nil {
			n = n.Parent
		}
		if was := before.Find(n.Ref); was != nil {
			return !was.Shown() || was.Disabled && !n.Disabled || n.Role == "button" && was.Name() != n.Name()
		}
		return n.Closest((*dom.Node).IsDialog) != nil ||
			!slices.ContainsFunc(before.Nodes, func(was *dom.Node) bool {
				return was.Tag == n.Tag && was.Shown() && was.Name() == n.Name() && was.Value == n.Value
			})
	}
}

// IsFragment recognises what a link was meant to load into a dialog of the page that has it. It has no title of its own.
func IsFragment(page, linking *dom.Snapshot) bool {
	return linking != nil && linking.Title != "" && page.Title == ""
}
