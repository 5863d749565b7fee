package check

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
)

var bracketed = regexp.MustCompile(`\([^()]*\)`)

// contentsOf returns what a name stands for: "the results" are what stands under the heading "Results", and a tab
// stands for its panel. It reports false for a mere name, which could hold nothing.
func contentsOf(found match.Result) (dom.Region, bool) {
	n := found.Node
	if panel := cmp.Or(n.Closest((*dom.Node).Widget), n).Panel(); panel != nil && (found.ByOwnWords || n.Role == "tab") && !n.FormControl() {
		return panel.Region(), true
	}
	if head := n.Head(); found.Caption == nil && head != nil && found.ByOwnWords && !strings.Contains(strings.TrimRight(head.PlainText(), ": "), ":") {
		return head.Under(), true
	}
	return n.Region(), !found.NameOnly
}

func (c Case) noContents(n *dom.Node) Verdict {
	v := unknown(`name the list, table, section or field, or write: Expect the page not to show "…"`,
		"only %s fits, which is a name and has no contents to look through", c.Label(n))
	v.Reason.Trouble = result.NotFound
	return v
}

func contains(c Case, found match.Result) Verdict {
	n := found.Node
	if found.Caption != nil {
		return c.judgeText(found, func(text dom.Text) Truth { return containment(text, c.Value) })
	}
	region, known := contentsOf(found)
	own := containment(n.Text(), c.Value)
	if own == Holds && region.Owner != n || !known && (own == Holds || !c.denies() || !lexicon.HasLetters(c.Value)) {
		return c.compared(own, c.Label(n)+" has text", n.Text().String())
	} else if !known {
		return c.noContents(n)
	}
	truth := c.heldIn(region)
	// A heading with a figure of its own, such as "3 results", may be meant for itself.
	if head := region.Owner; head.Head() == head && found.ByOwnWords && strings.ContainsAny(bracketed.ReplaceAllString(head.PlainText(), ""), "0123456789") &&
		own != Holds && !lexicon.HasLetters(c.Value) {
		truth, region = own, n.Region()
	}
	v := c.compared(truth, c.Label(n)+" has text", region.Text().String())
	v.region = region
	return v
}

// heldIn looks for the step's text in a region and in its fields. What the test has typed into a record may not have been sent.
func (c Case) heldIn(region dom.Region) Truth {
	truth := containment(region.Text(), c.Value)
	for n := range region.Nodes() {
		if truth == Holds || !n.Editing() || n.Concealed() || !dom.NewText(n.Value).Contains(c.Value) {
			continue
		}
		if inRecord := n.Closest((*dom.Node).IsRecord) != nil; !n.InDraft() && (inRecord || n.Role != "searchbox" && !c.wasTyped(c.Value)) {
			truth = Holds
		} else if inRecord {
			truth = Unknown
		}
	}
	return truth
}

// records returns the records of the step's subject, or else the verdict that they are unknown.
func (c Case) records(found match.Result) ([]*dom.Node, dom.Region, *Verdict) {
	region, known := contentsOf(found)
	if region.SaysEmpty() && found.Node.Role != "link" && len(region.Members) == 0 {
		return nil, region, nil
	} else if !known {
		return nil, region, new(c.noContents(found.Node))
	}
	records, known := region.Records()
	if !known {
		return nil, region, new(unknown(`name the list or the table itself, or write: Expect it to contain "…"`, "%s is not one list of rows or items", c.Label(found.Node)))
	}
	return records, region, nil
}

func hasRow(c Case, found match.Result) Verdict {
	records, region, unsure := c.records(found)
	if unsure != nil {
		return *unsure
	}
	// A total is not counted among the rows, but is a row to look in.
	for n := range region.Nodes() {
		if len(records) > 0 && n.IsDataRow() && n.Parent == records[0].Parent && n.Index > records[len(records)-1].Index {
			records = append(records, n)
		}
	}
	truth := Fails
	for _, record := range records {
		if truth = either(truth, c.heldIn(record.Region())); truth == Holds {
			break
		}
	}
	v := c.compared(truth, c.Label(found.Node)+" has text", region.Text().String())
	v.region = region
	return v
}

func countsRecords(things string) func(Case) Verdict {
	count := onElement(func(c Case, found match.Result) Verdict {
		records, region, unsure := c.records(found)
		if unsure != nil {
			return *unsure
		}
		v := c.compare(float64(len(records)), "the number of "+things+" in "+c.Label(found.Node)+" is", strconv.Itoa(len(records)))
		v.region = region
		return v
	})
	return func(c Case) Verdict {
		v := count(c)
		if v.Truth == Unknown && c.gaveWayToNotice() {
			return c.compare(0, "the number of "+things+" is", "0")
		}
		return v
	}
}

func isEmpty(c Case, found match.Result) Verdict {
	n := found.Node
	switch {
	case n.FormControl() && n.Role != "listbox" || n.Family == dom.Dropdown || n.Family == dom.Picker || n.Tag == "select":
		return c.compared(truthOf(strings.TrimSpace(n.Held()) == ""), c.Label(n)+" holds", n.Held())
	case found.Caption != nil && !n.Region().SaysEmpty():
		return c.compared(truthOf(found.Value.String() == ""), c.Label(found.Caption)+" holds", found.Value.String())
	}
	records, region, unsure := c.records(found)
	text := region.Text().String()
	if unsure != nil && (found.NameOnly && region.Owner == n && n.Head() == nil || text == "") {
		return *unsure
	}
	v := c.compared(truthOf(unsure == nil && len(records) == 0), c.Label(n)+" holds", text)
	if v.region = region; v.Truth == Holds && !found.ByOwnWords && region.Owner.Widget() && text != "" {
		v.Truth = Fails
	}
	return v
}

// orEmptied gives a check of contents its answer for a list that has been replaced by a line such as "No results".
func orEmptied(judge func(Case) Verdict, ofEmpty Truth) func(Case) Verdict {
	return func(c Case) Verdict {
		v := judge(c)
		if v.Truth == Unknown && c.gaveWayToNotice() {
			return c.compared(ofEmpty, "in its place the page says that it is empty, and holds", "")
		}
		return v
	}
}

// gaveWayToNotice reports whether the subject was there before the last action, and a notice of emptiness is now in its place.
func (c Case) gaveWayToNotice() bool {
	before := c.Before()
	if before == nil || c.Pinned || len(c.find().Tied) > 0 {
		return false
	}
	was := match.Find(before, c.Query()).Node
	if was == nil || was.Widget() || c.Page.Successor(was) != nil && c.Page.Successor(was).Shown() {
		return false
	}
	place := c.Page.Root
	for up := was; up != nil && place == c.Page.Root; up = up.Parent {
		place = cmp.Or(c.Page.Find(up.Ref), place)
		if !place.Visible {
			place = c.Page.Root
		}
	}
	return slices.ContainsFunc(c.Page.LinesNotIn(before), func(line string) bool { return dom.SoundsEmpty(line) && place.Text().Contains(line) })
}
