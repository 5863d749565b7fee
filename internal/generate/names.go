package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/workspace"
)

// wholeLife begins the name of a test that creates, edits and deletes.
const wholeLife = "Create, edit and delete "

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
	for _, place := range []string{a.placeName(page), a.placeName(a.page(page.From))} {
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
		page = a.page(page.From)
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
		if noun := appmap.Noun(name); appmap.Steady(noun) {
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
