package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// What makes a move more or less promising.
const (
	linkBonus      = 30
	menuBonus      = 10
	creatorBonus   = 25
	focusBonus     = 100
	depthPenalty   = 12
	privatePenalty = 50
	repeatPenalty  = 15
)

const (
	// More links than this that differ only in their last part lead to records, not to sections of the app.
	maxSections = 12
	// Of each group of links, one page contributes this many.
	maxPerGroup          = 6
	maxButtonsPerPage    = 25
	maxButtonsPerOverlay = 4
	maxOverlayDepth      = 2
)

func (c *crawler) allowed(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && appmap.Allowed(parsed, c.App.Domains)
}

// first reports whether a key is new to the crawl, and remembers it.
func (c *crawler) first(key string) bool {
	if c.known[key] || len(c.Frontier) >= maxFrontier {
		return false
	}
	c.known[key] = true
	c.LoopDetection.RecentActions = append(c.LoopDetection.RecentActions, key)
	return true
}

// planner plans the moves of one page.
type planner struct {
	*crawler
	page     *appmap.Page
	now      *dom.Snapshot
	forms    []appmap.LiveForm
	records  []appmap.Record
	families map[string]map[string]bool
	groups   map[string]int
	buttons  int
}

func (c *crawler) plan(ctx context.Context, page *appmap.Page, controls []*dom.Node) {
	now := c.visit.Page
	p := &planner{crawler: c, page: page, now: now, forms: appmap.Forms(now), records: appmap.Records(now), families: map[string]map[string]bool{}, groups: map[string]int{}}
	for _, n := range controls {
		if family := appmap.Family(n.Href()); n.Href() != "" {
			if p.families[family] == nil {
				p.families[family] = map[string]bool{}
			}
			p.families[family][appmap.Pattern(n.Href())] = true
		}
	}
	planned, filters := len(c.Frontier), appmap.Filters(now)
	for _, n := range controls {
		if !n.Disabled && !slices.Contains(filters, n) && n.Closest(func(outer *dom.Node) bool { return outer.Role == "columnheader" }) == nil {
			p.consider(n)
		}
	}
	if !page.Overlay {
		p.openFirstRecord()
		p.noteInlineForm()
	}
	c.advise(ctx, page, c.Frontier[planned:])
}

func (p *planner) consider(n *dom.Node) {
	name, href := n.Name(), n.Href()
	if document, _, _ := strings.Cut(href, "#"); appmap.SamePath(href, p.now.URL) && strings.HasPrefix(p.now.URL, document) && !strings.Contains(href, "#/") && href != document {
		href = "" // A link to a fragment is a button, if it is anything.
	}
	creates := p.creates(n)
	// A long name is a title that happens to hold such a word.
	saysItChanges := appmap.Changing.In(name) && (href == "" || len(strings.Fields(name)) <= 3) || appmap.Leaving.In(name, href) || appmap.Deleting.In(href)
	turnsPage := p.page.List != nil && appmap.SamePath(href, p.now.URL) && (appmap.Paging.In(name) || !appmap.Steady(name))
	if saysItChanges || turnsPage || p.visit.Mask(href) != href {
		return
	}
	move := workspace.Move{From: p.page.ID, Label: p.visit.Mask(name), Address: href, Priority: p.priority(n, creates)}
	if creates {
		move.Step = p.click(n)
		p.noteCreator(n, move)
	}
	if form := p.formOf(n); href != "" && form != nil && form.Kind != appmap.SignIn && n.Closest((*dom.Node).IsDataRow) == nil {
		return // It is a helper of the form, such as a picker.
	} else if href != "" {
		p.considerLink(n, move)
	} else {
		p.considerButton(n, move, creates)
	}
}

func (p *planner) considerLink(n *dom.Node, move workspace.Move) {
	switch family := appmap.Family(move.Address); {
	case len(p.families[family]) > maxSections && !appmap.Aside(n):
		move.Group = family
	case appmap.Aside(n) && p.groups["menu"] < 3*maxSections && appmap.WithoutNumbers(move.Label) == move.Label:
		p.groups["menu"]++
	default:
		move.Group = appmap.Pattern(move.Address)
	}
	if move.Group != "" && p.groups[move.Group] >= maxPerGroup || p.known["go "+move.Address] {
		return
	}
	p.groups[move.Group]++
	if move.Step == "" && n.Attr("target") != "_blank" {
		move.Step = p.click(n)
	}
	p.planLink(move)
}

func (c *crawler) planLink(move workspace.Move) {
	address, err := url.Parse(move.Address)
	// The checkpoint stores the address, so it must hold no secret.
	if err != nil || c.visit.Mask(move.Address) != move.Address || appmap.SignsOut(address) || appmap.Deletes(address) || appmap.Commands(address) {
		return
	}
	if appmap.Allowed(address, c.App.Domains) && !appmap.IsDownload(address) && !slices.Contains(c.VisitedURLs, move.Address) && c.first("go "+move.Address) {
		c.Frontier = append(c.Frontier, move)
	}
}

func (p *planner) considerButton(n *dom.Node, move workspace.Move, creates bool) {
	shows := n.Role == "tab" || n.Tag == "summary"
	inRecord := slices.IndexFunc(p.records, func(r appmap.Record) bool { return r.Node.Contains(n) })
	switch {
	case p.page.Sensitive && !shows, p.formOf(n) != nil && !shows, inRecord > 0:
	case n.Expanded == dom.True, n.Selected == dom.True, n.Checked != dom.NotApplicable, n.Role == "option", n.Attr("type") == "submit", n.InputType() == "submit":
	case p.page.Overlay && (appmap.Declining.In(move.Label) || p.overlayDepth() >= maxOverlayDepth || p.buttons >= maxButtonsPerOverlay):
	case move.Label == "" && n.Expanded == dom.NotApplicable, p.buttons >= maxButtonsPerPage:
		// A button with no name could do anything.
	default:
		// What surrounds every page, and what every page has, needs to be tried only once.
		key := "click " + n.ControlType() + " " + appmap.WithoutNumbers(move.Label)
		if creates && !appmap.Aside(n) || shows {
			key += " on " + p.page.ID
		}
		if p.known[key] {
			return
		}
		if move.Step = cmp.Or(move.Step, p.click(n)); move.Step != "" && p.first(key) {
			p.buttons++
			p.Frontier = append(p.Frontier, move)
		}
	}
}

func (p *planner) overlayDepth() (depth int) {
	for page := p.page; page != nil && page.Overlay; page = p.crawler.page(page.From) {
		depth++
	}
	return depth
}

// formOf returns the form that a control is a part of, unless that is a search or wraps a whole list.
func (p *planner) formOf(n *dom.Node) *appmap.LiveForm {
	for i, form := range p.forms {
		if form.Node.Contains(n) && (form.Kind != appmap.Search || form.Submit == n) && (form.Node.Tag == "form" || form.Node.IsDialog() || form.Submit == n) {
			return &p.forms[i]
		}
	}
	return nil
}

// click returns the step that clicks a control, or "" if it has no wording that would last.
func (p *planner) click(n *dom.Node) string {
	sentence := "Click " + p.visit.Describe(n, match.Click)
	if _, err := visit.Parse(sentence); err != nil || appmap.MadeByATest(n.Name()) {
		return ""
	}
	return sentence
}

// openFirstRecord tries a row that is itself the way to its record.
func (p *planner) openFirstRecord() {
	i := slices.IndexFunc(p.records, func(r appmap.Record) bool { return r.Label != "" })
	if i < 0 || p.page.Sensitive || !p.records[i].Node.Interactive() {
		return
	}
	if sentence := "Click " + step.Quote(p.visit.Mask(p.records[i].Label)); p.first("open a record on " + p.page.ID) {
		p.Frontier = append(p.Frontier, workspace.Move{From: p.page.ID, Step: sentence, Label: p.visit.Mask(p.records[i].Label), Priority: -depthPenalty * p.page.Depth})
	}
}

func (p *planner) creates(n *dom.Node) bool {
	words := slices.Collect(dom.IdentifierWords(n.Name()))
	opening := strings.TrimSpace(n.Name()) == "+" || len(words) > 0 && len(words) <= 4 && appmap.Creating.In(words[0]) && !slices.Contains(words, "to")
	isForm := slices.ContainsFunc(p.forms, func(f appmap.LiveForm) bool { return f.Kind == appmap.Create && len(f.Fields) > 1 })
	return opening && p.formOf(n) == nil && !p.page.Sensitive && !appmap.Searching.In(n.Name()) && (!isForm || n.Href() != "")
}

func (p *planner) noteCreator(n *dom.Node, move workspace.Move) {
	if move.Step == "" {
		return
	}
	inRow := n.Closest(func(outer *dom.Node) bool { return outer.Role == "row" }) != nil
	creator := appmap.Creator{Noun: appmap.Noun(move.Label), Step: move.Step, Aside: appmap.Aside(n) || inRow, Key: p.page.ID + " " + move.Label}
	if move.Address != "" {
		creator.Key = appmap.PathPattern(move.Address)
	} else if creator.Aside {
		creator.Key = move.Label
	}
	if !slices.ContainsFunc(p.page.Creators, func(other appmap.Creator) bool { return other.Key == creator.Key && (!other.Aside || creator.Aside) }) {
		p.page.Creators = append(p.page.Creators, creator)
	}
}

// noteInlineForm notes a form for new records that needs no opening.
func (p *planner) noteInlineForm() {
	for _, form := range p.forms {
		if form.Kind == appmap.Create && !appmap.Aside(form.Node) {
			key := appmap.PathPattern(p.page.URL)
			noun := appmap.Noun(form.Node.Title())
			if form.Submit != nil && appmap.Creating.In(form.Submit.Name()) {
				noun = cmp.Or(appmap.Noun(form.Submit.Name()), noun)
			}
			p.page.Creators = append(p.page.Creators, appmap.Creator{Noun: noun, Key: key})
			return
		}
	}
}

func (p *planner) priority(n *dom.Node, creates bool) int {
	priority := -depthPenalty * p.page.Depth
	for _, bonus := range []struct {
		applies bool
		points  int
	}{
		{n.Href() != "", linkBonus},
		{appmap.Aside(n), menuBonus},
		{creates, creatorBonus},
		{p.page.Sensitive || appmap.Private.In(n.Name(), n.Href()), -privatePenalty},
		{Fits(p.Focus, n.Name(), appmap.Local(n.Href(), p.App.URL)), focusBonus},
		{Fits(p.Focus, p.page.Name), focusBonus / 2},
	} {
		if bonus.applies {
			priority += bonus.points
		}
	}
	return priority
}

// Fits reports whether any of the texts shares a word with the focus.
func Fits(focus string, texts ...string) bool {
	for wanted := range dom.IdentifierWords(focus) {
		if english.IsStopWord(wanted) || slices.Contains([]string{"flow", "page", "explore", "test"}, wanted) {
			continue
		}
		for word := range dom.IdentifierWords(strings.Join(texts, " ")) {
			if english.Stem(word, false) == english.Stem(wanted, false) {
				return true
			}
		}
	}
	return false
}
