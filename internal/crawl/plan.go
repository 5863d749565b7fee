package crawl

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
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
	depthPenalty   = 8
	privatePenalty = 50
	repeatPenalty  = 15
	siblingPenalty = 2
)

const (
	// So many links of a menu each count as a section of the app.
	maxMenuLinks = 36
	// Of each group of links, one page contributes this many.
	maxPerGroup          = 6
	maxButtonsPerPage    = 25
	maxButtonsPerOverlay = 6
	maxOverlayDepth      = 2
)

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
	page    *appmap.Page
	now     *dom.Snapshot
	groups  map[string]int
	buttons int
}

// plan notes the kinds of action that are new, and adds those that only read to the frontier.
func (c *crawler) plan(ctx context.Context, page *appmap.Page, actions []appmap.LiveAction) {
	p := &planner{crawler: c, page: page, now: c.visit.Page, groups: map[string]int{}}
	planned := len(c.Frontier)
	for _, a := range actions {
		if a.Result = p.consider(a); a.Result != noAction && c.noted.Add(c.visit.Mask(a.Key)) {
			page.Actions = append(page.Actions, a.Action)
		}
	}
	if !page.Overlay {
		p.openFirstRecord()
	}
	c.advise(ctx, page, c.Frontier[planned:])
}

// Why an action is left alone. noAction is for what is no feature of the app.
const (
	noAction  = "none"
	private   = "it is about passwords, settings, payments or the account"
	existing  = "it would change what was there before"
	partOfIt  = "it is a part of a form"
	elsewhere = "it leads to another site"
)

// shortcutHint matches the key that a name such as "Edit page (e)" ends with.
var shortcutHint = regexp.MustCompile(`(?i) [(\[]((ctrl|alt|shift|cmd)[+-])*\D[)\]]$`)

// consider plans an action if it only reads, and otherwise may say why no test will do it.
func (p *planner) consider(a appmap.LiveAction) (reason string) {
	address, err := url.Parse(a.Address)
	turnsPage := p.page.List != nil && a.Address != "" && appmap.SamePath(a.Address, p.now.URL) && (appmap.Paging.In(a.Name) || !appmap.Steady(a.Name))
	switch {
	case err != nil || turnsPage && !a.Creates || p.visit.Mask(a.Address) != a.Address || a.Address == p.now.URL || a.Kind == appmap.Button && p.page.Overlay && appmap.Declining.In(a.Name):
		return noAction
	case p.page.Sensitive && a.Address != "" && !appmap.Aside(a.Node) && lock.Volatile(address.RequestURI()+address.Fragment):
		// It may hold a key, as the address of a private feed does.
		return noAction
	case appmap.Chance.In(a.Name) && len(strings.Fields(a.Name)) <= 2:
		return "it leads somewhere else each time"
	case appmap.Leaving.In(a.Name, a.Address):
		return "it signs out"
	case a.Address != "" && !appmap.Allowed(address, p.App.Domains):
		return elsewhere
	}
	move := workspace.Move{From: p.page.ID, Label: p.visit.Mask(shortcutHint.ReplaceAllString(a.Name, "")), Address: a.Address, Key: p.visit.Mask(a.Key), Priority: p.priority(a)}
	switch a.Kind {
	case appmap.Send:
		return p.noteForm(*a.Form)
	case appmap.Command, appmap.Choice:
		if p.planTick(a, move) {
			return ""
		}
		return map[bool]string{true: private, false: existing}[p.page.Sensitive]
	case appmap.Link:
		if a.Form != nil && a.Form.Kind != appmap.SignIn && (!a.Node.HasText() || a.Form.Kind == appmap.Create) {
			return partOfIt
		}
		p.considerLink(a, move)
	case appmap.Button:
		return p.considerButton(a, move)
	case appmap.Collect, appmap.Download, appmap.Filter, appmap.Sort:
	}
	return ""
}

func (p *planner) noteForm(live appmap.LiveForm) (reason string) {
	form := live.Summary()
	// What a "New" control brings up is for a new record, whatever it has filled in.
	if (form.Kind == appmap.Other || form.Kind == appmap.Edit && !appmap.Editing.In(form.Submit)) && appmap.SaysCreate(p.page.Label) && !appmap.Aside(live.Node) {
		form.Kind = appmap.Create
	}
	p.page.Forms = append(p.page.Forms, form)
	return map[appmap.FormKind]string{appmap.SignIn: private, appmap.Sensitive: private, appmap.Edit: existing, appmap.Other: existing}[form.Kind]
}

var pointing = regexp.MustCompile(`\b(arrow|chevron|angle|caret)\b`)

func (p *planner) considerLink(a appmap.LiveAction, move workspace.Move) {
	switch family := appmap.Family(move.Address); {
	case a.LeadsToRecord():
		move.Group = family
	case appmap.Aside(a.Node) && p.groups["menu"] < maxMenuLinks && appmap.WithoutNumbers(move.Label) == move.Label:
		p.groups["menu"]++
	default:
		move.Group = appmap.Pattern(move.Address)
	}
	if move.Group != "" && p.groups[move.Group] >= maxPerGroup || p.known["go "+move.Address] {
		return
	}
	p.groups[move.Group]++
	// A row's bare arrow leads to its latest something, and the name of its picture says nothing of that.
	if !a.Node.HasText() && a.Node.AriaName()+a.Node.Tooltip() == "" && appmap.RecordOf(a.Node) != nil && pointing.MatchString(a.Name) {
		move.Label, move.Priority = "", move.Priority-privatePenalty
	} else if a.Node.Attr("target") != "_blank" {
		move.Step = p.click(a.Node)
	}
	p.noteCreator(a, move)
	p.planLink(move)
}

func (c *crawler) planLink(move workspace.Move) {
	address, err := url.Parse(move.Address)
	// The checkpoint stores the address, so it must hold no secret.
	if err != nil || c.visit.Mask(move.Address) != move.Address || appmap.GivesOrder(address) {
		return
	}
	if appmap.Allowed(address, c.App.Domains) && !appmap.IsDownload(address) && !slices.Contains(c.VisitedURLs, move.Address) && c.first("go "+move.Address) {
		c.Frontier = append(c.Frontier, move)
	}
}

func (p *planner) considerButton(a appmap.LiveAction, move workspace.Move) (reason string) {
	n := a.Node
	shows := n.Role == "tab" || n.Tag == "summary"
	switch record := appmap.RecordOf(n); {
	case n.Expanded == dom.True, n.Selected == dom.True, n.Role == "option", record != nil && record != &appmap.Records(p.now)[0]:
		return noAction
	case p.page.Sensitive && !shows:
		return private
	case !shows && (a.Form != nil || slices.ContainsFunc(appmap.Forms(p.now), editsDocument)):
		return partOfIt
	case n.Checked != dom.NotApplicable:
		return existing
	case move.Label == "" && n.Expanded == dom.NotApplicable:
		return "it has no name, and could do anything"
	case !a.Creates && (p.buttons >= maxButtonsPerPage || p.page.Overlay && p.buttons >= maxButtonsPerOverlay), p.overlayDepth() >= maxOverlayDepth:
		return ""
	}
	// What surrounds every page, and what every page has, needs to be tried only once.
	key := "click " + n.ControlType() + " " + appmap.WithoutNumbers(move.Label)
	if a.Creates && !appmap.Aside(n) || shows {
		key += " on " + p.page.ID
	}
	if p.known[key] {
		return ""
	}
	if move.Step = p.click(n); move.Step != "" && p.first(key) {
		p.buttons++
		p.noteCreator(a, move)
		p.Frontier = append(p.Frontier, move)
	}
	return ""
}

// editsDocument recognises a page that is an editor, whose buttons change its text wherever they stand.
func editsDocument(form appmap.LiveForm) bool { return form.Kind == appmap.Edit && form.IsDocument() }

// planTick tries a box that stands beside a list, and may narrow it. One that would write is blocked like any other.
func (p *planner) planTick(a appmap.LiveAction, move workspace.Move) bool {
	n := a.Node
	listed := p.page.List != nil && !p.page.Sensitive && appmap.RecordOf(n) == nil && n.Closest((*dom.Node).IsRecord) == nil
	if a.Kind != appmap.Choice || n.Checked == dom.NotApplicable || !listed || !appmap.Steady(a.Name) || p.buttons >= maxButtonsPerOverlay && p.page.Overlay || p.buttons >= maxButtonsPerPage {
		return false
	}
	move.Step = map[bool]string{true: "Uncheck ", false: "Check "}[n.Checked == dom.True] + p.visit.Describe(n, match.Toggle)
	if _, err := visit.Parse(move.Step); err != nil || !p.first("tick "+move.Label) {
		return false
	}
	p.buttons++
	p.Frontier = append(p.Frontier, move)
	return true
}

func (p *planner) overlayDepth() (depth int) {
	for page := p.page; page != nil && page.Overlay; page = p.crawler.page(page.From) {
		depth++
	}
	return depth
}

// click returns the step that clicks a control, or "" if it has no wording that would last.
func (p *planner) click(n *dom.Node) string {
	sentence := "Click " + p.visit.Describe(n, match.Click)
	if _, err := visit.Parse(sentence); err != nil || appmap.MadeByATest(n.Name()) || n.Href() != "" && isPassing(n.Name()) {
		return ""
	}
	return sentence
}

// isPassing recognises the name of a link to the latest of something, or a count or an age, which time or any write may change.
func isPassing(name string) bool {
	return lock.Volatile(name) || appmap.IsAge(name) || !lexicon.HasLetters(name) && appmap.HasWords(name) || strings.Contains(name, " ") && strings.TrimRight(name, ".…") != strings.TrimSuffix(name, ".") && !appmap.SaysCreate(name)
}

// openFirstRecord tries a row that is itself the way to its record.
func (p *planner) openFirstRecord() {
	records := appmap.Records(p.now)
	i := slices.IndexFunc(records, func(r appmap.Record) bool { return r.Label != "" })
	if i < 0 || p.page.Sensitive || !records[i].Node.Interactive() || records[i].Node.Href() != "" {
		return
	}
	if label := p.visit.Mask(records[i].Label); p.first("open a record on " + p.page.ID) {
		p.Frontier = append(p.Frontier, workspace.Move{From: p.page.ID, Step: "Click " + step.Quote(label), Label: label, Priority: -depthPenalty * p.page.Depth})
	}
}

func (p *planner) noteCreator(a appmap.LiveAction, move workspace.Move) {
	// A bare plus on a record's page may as well set something of that record.
	if a.Creates && (a.Node.HasLetters() || appmap.Lasting(p.now.URL)) && move.Step != "" && !p.page.Sensitive && !appmap.Private.In(a.Name, a.Address) {
		p.page.Creators = append(p.page.Creators, appmap.Creator{Noun: appmap.Noun(move.Label), Step: move.Step, Key: move.Key, Aside: appmap.Aside(a.Node)})
	}
}

func (p *planner) priority(a appmap.LiveAction) int {
	priority := -depthPenalty * p.page.Depth
	for _, bonus := range []struct {
		applies bool
		points  int
	}{
		{a.Address != "", linkBonus},
		{appmap.Aside(a.Node), menuBonus},
		{a.Creates, creatorBonus},
		{appmap.Private.In(a.Name, a.Address), -privatePenalty},
		{p.noted.Has(a.Key), -repeatPenalty},
		{a.Address != "" && isPassing(a.Name), -privatePenalty},
		{appmap.Technical.In(a.Name) || a.Node.Closest(func(n *dom.Node) bool { return n.Role == "contentinfo" || n.Tag == "footer" }) != nil, -privatePenalty},
		// A section of the app has a short, plain name.
		{appmap.RecordOf(a.Node) == nil && (!appmap.Steady(appmap.BeforeNumbers(a.Name)) || len(strings.Fields(a.Name)) > 3), -repeatPenalty},
		{Fits(p.Focus, a.Name, appmap.Local(a.Address, p.App.URL)), focusBonus},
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
