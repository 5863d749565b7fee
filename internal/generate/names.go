package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/workspace"
)

var (
	startsWithVowel = regexp.MustCompile(`^([aeio]|u[^nst]|un[^i]|hour)`)
	// anyRecords matches the name of a page that every kind of record has.
	anyRecords = regexp.MustCompile(`(?i)^(create|new|add|edit|change|details?|view|show|list|history|overview|more|actions)( (new|record|item|entry))?$`)
)

// distinctName tells a flow from its namesakes by where it starts, and by a number only as the last resort.
func (a *analyzer) distinctName(name string, page *appmap.Page) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(a.flows, func(f workspace.Flow) bool { return workspace.Slug(f.Name) == workspace.Slug(name) })
	}
	candidates := []string{name}
	for _, place := range []string{a.placeName(page), a.placeName(a.pages.ByID(page.From))} {
		if place != "" && !strings.Contains(strings.ToLower(name), strings.ToLower(place)) {
			candidates = append(candidates, name+" from "+place)
		}
	}
	if address := appmap.Local(page.URL, page.URL); appmap.Lasting(page.URL) && appmap.Steady(address) {
		candidates = append(candidates, name+" from "+address)
	}
	if at := slices.IndexFunc(candidates, func(candidate string) bool { return !taken(candidate) }); at >= 0 {
		return candidates[at]
	}
	for base, n := name, 2; taken(name); n++ {
		name = fmt.Sprintf("%.50s (%d)", base, n)
	}
	return name
}

// pageName returns what a page is called whatever record it shows, or "".
func pageName(page *appmap.Page) string {
	// What follows a colon is a record's name.
	name, _, hasRecord := strings.Cut(page.Name, ": ")
	// A heading may be a greeting or a slogan, where the link that leads to it says what the page is.
	linked := !page.Overlay && appmap.Lasting(page.URL) && !anyRecords.MatchString(page.Label) && len(page.Label) < len(name)
	if !appmap.Steady(name) || (page.List != nil || linked) && appmap.Steady(page.Label) && !hasRecord {
		name = page.Label
	}
	if !appmap.Steady(name) {
		return ""
	}
	return name
}

// placeName returns the name of the nearest page on the way here that says what it is about, or "".
func (a *analyzer) placeName(page *appmap.Page) string {
	for range a.pages {
		if page == nil {
			break
		} else if name := pageName(page); name != "" && !anyRecords.MatchString(name) {
			return name
		}
		page = a.pages.ByID(page.From)
	}
	return ""
}

// listName is what a test calls a list. A page called "Plant" or "Inbox" has no plural that could be guessed.
func listName(page *appmap.Page) string {
	things := subject(page)
	if singular(things) == things {
		return things + " list"
	}
	return things
}

// singular takes the plural ending off the last word.
func singular(noun string) string {
	at := strings.LastIndex(noun, " ") + 1
	return noun[:at] + lexicon.Singular(noun[at:])
}

// subject is what a list holds, such as "books".
func subject(page *appmap.Page) string {
	for _, name := range []string{page.Label, page.Name} {
		name, _, _ = strings.Cut(name, " :")
		if noun := strings.TrimSuffix(strings.TrimPrefix(appmap.Noun(name), "list "), " list"); appmap.Steady(noun) {
			return noun
		}
	}
	return "records"
}

func withArticle(noun string) string {
	if startsWithVowel.MatchString(noun) {
		return "an " + noun
	}
	return "a " + noun
}

// selfNaming matches the label of a field that is called after its record.
var selfNaming = regexp.MustCompile(`(?i)^(task|todo|topic|question)\b`)

var remark = regexp.MustCompile(`(?i)\b(comment|reply|answer|message|note|review)\b`)

// nounOf returns what a form makes, by the control that opened it, its page's heading or its own words.
func nounOf(opener, heading string, form appmap.Form) string {
	for _, text := range []string{opener, form.Name, heading, form.Submit} {
		if noun := appmap.Noun(text); appmap.SaysCreate(text) && appmap.Steady(noun) {
			return singular(strings.TrimSuffix(noun, " record"))
		}
	}
	for _, field := range form.Fields {
		if noun := remark.FindString(form.Submit + " " + field.Name); noun != "" && form.Nameless {
			return strings.ToLower(noun)
		} else if field.Type == "file input" && form.Nameless {
			return "file"
		} else if noun := appmap.Noun(field.Name); appmap.SaysCreate(field.Name) && appmap.Steady(noun) {
			return noun
		} else if noun := selfNaming.FindString(field.Name); noun != "" {
			return strings.ToLower(noun)
		}
	}
	return "record"
}

// objectOf returns what a command such as "Delete this project" acts on, or "".
func objectOf(label string) string {
	_, rest, _ := strings.Cut(strings.TrimSpace(label), " ")
	if appmap.MadeByATest(rest) || strings.Contains(rest, "${unique}") {
		return ""
	}
	return singular(appmap.Noun(rest))
}

// titleOf says what a control does to a record, as "Mark a task as done" does for "Mark as done".
func titleOf(label, noun string) string {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(appmap.WithoutNumbers(label))), func(word string) bool {
		return appmap.MadeByATest(word) || !appmap.HasWords(word) || strings.Contains(word, "${unique}") || word == "this" || word == "the" || slices.Contains(strings.Fields(noun), word)
	})
	if len(words) == 0 {
		return "Change " + withArticle(noun)
	}
	verb, rest := lexicon.Capitalise(words[0]), strings.Join(words[1:], " ")
	switch {
	case rest == "" && strings.HasSuffix(words[0], "subscribe"):
		return verb + map[bool]string{true: " to ", false: " from "}[verb == "Subscribe"] + withArticle(noun)
	case rest == "", rest == "to":
		return strings.TrimSpace(verb+" "+rest) + " " + withArticle(noun)
	case slices.Contains([]string{"as", "to", "for", "from", "in", "on", "up", "down"}, words[1]):
		return verb + " " + withArticle(noun) + " " + rest
	}
	return verb + " the " + rest + " of " + withArticle(noun)
}

// changeTitle names the test that changes one field of a record.
func changeTitle(field *dom.Node, r *record) string {
	name, of := strings.ToLower(strings.Trim(field.Name(), " :*")), withArticle(r.noun)
	if words := slices.Collect(dom.IdentifierWords(field.Attr("name"))); (!appmap.Steady(name) || field.Name() == field.Placeholder()) && len(words) > 0 && field.Checked == dom.NotApplicable {
		name = words[len(words)-1]
	}
	switch {
	case appmap.TakesFile(field):
		return "Attach a file to " + of
	case !appmap.Steady(name) && field.Checked != dom.NotApplicable:
		return "Tick " + of
	case !appmap.Steady(name) || len(strings.Fields(name)) > 4:
		return "Change " + of
	case r.borrowed:
		return "Change the " + name + " in the " + r.noun
	case field.Role == "radio":
		return fmt.Sprintf("Choose %q for %s", name, of)
	case field.Checked != dom.NotApplicable:
		return fmt.Sprintf("Switch %q for %s", name, of)
	}
	return "Change the " + name + " of " + of
}

var ordering = regexp.MustCompile(`(?i)\b(sort|order|ordering)`)

// filterTitle names a filter by the part of the query that it sets.
func filterTitle(action appmap.Action, list string) string {
	name, place, _ := strings.Cut(action.Key, " @ ")
	by := strings.TrimSpace(strings.TrimPrefix(name, "filter"))
	if _, query, _ := strings.Cut(place, "?"); by == "" && !strings.Contains(query, "&") {
		by, _, _ = strings.Cut(query, "__")
	}
	switch by = strings.Join(slices.Collect(dom.IdentifierWords(by)), " "); {
	case ordering.MatchString(by):
		return "Reorder the " + list
	case len(by) > 2:
		return "Filter the " + list + " by " + strings.TrimSuffix(by, " id")
	}
	return "Filter the " + list
}

// choiceTitle names a filter by its control, and the menu that this is in.
func choiceTitle(label, menu, list string) string {
	label = strings.TrimSpace(appmap.BeforeNumbers(label))
	switch {
	case ordering.MatchString(label + " " + menu):
		return "Reorder the " + list
	case appmap.Steady(label):
		return fmt.Sprintf("Filter the %s by %q", list, label)
	}
	return "Filter the " + list
}

func downloadTitle(label string) string {
	if !appmap.Steady(label) {
		return "Download a file"
	} else if appmap.Exporting.In(label) {
		return label
	}
	return "Download " + label
}
