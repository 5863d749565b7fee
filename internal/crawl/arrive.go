package crawl

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

var titleParts = regexp.MustCompile(`\s+[-|–—·:»]\s+`)

// arrive decides whether a move has led to something new, and if so records it and plans what to try there.
func (c *crawler) arrive(ctx context.Context, move workspace.Move, before *dom.Snapshot) (string, error) {
	v, now, from := c.visit, c.visit.Page, c.page(move.From)
	for _, address := range v.CloseOtherTabs(ctx) {
		c.planLink(workspace.Move{From: move.From, Address: address, Label: move.Label, Priority: move.Priority})
	}
	c.CurrentURL = v.Mask(now.URL)
	if !slices.Contains(c.VisitedURLs, c.CurrentURL) {
		c.VisitedURLs = append(c.VisitedURLs, c.CurrentURL)
	}
	if move.Group != "" {
		c.LoopDetection.URLVisitCounts[move.Group]++
	}
	defer c.noteTrouble(move)
	if status := v.Tab().Arrival().Status; status >= http.StatusBadRequest {
		c.noteProblem("broken link", move, fmt.Sprintf("the server answered %d", status))
		if from == nil {
			return "", fmt.Errorf("%w: %s answered %d", ErrUnreachable, c.CurrentURL, status)
		}
		return fmt.Sprint("answered ", status), nil
	}
	if !v.Allows(now.URL) {
		return "", c.outside(from)
	}

	page := appmap.Describe(now)
	c.noteIDs(&page, now)
	page.Overlay = move.Address == "" && appmap.SamePath(before.URL, now.URL) && (before.URL == now.URL || now.Modal() != nil)
	fresh := appmap.Actions(now)
	if page.Overlay {
		isFresh := appmap.Fresh(before)
		fresh = slices.DeleteFunc(slices.Clone(fresh), func(a appmap.LiveAction) bool { return !isFresh(a.Node) })
	}
	stays := appmap.NothingNew
	if c.rearranges(move, from, &page) && (move.Address == "" || c.isNewChoice(move)) {
		from.Filters = append(from.Filters, appmap.Trial{Label: move.Label, Step: move.Step, Key: move.Key})
		// The browser may remember the choice.
		stays, c.stale = appmap.Rearranges, true
	}
	page.Landmark = appmap.Landmark(before, now)
	page.Template = template(&page, move, now, c.CurrentURL, fresh)
	twin := move.Group != "" && c.hasTwins(&page) || !page.Overlay && c.repeatsSibling(&page, move, from)
	if twin || page.Overlay && len(fresh) == 0 && page.Landmark == "" || slices.Contains(c.LoopDetection.DOMSignatures, page.Template) {
		if family := appmap.Family(move.Address); twin && move.Group != "" && family != move.Group {
			c.LoopDetection.Repeats[family]++
		}
		if move.Group != "" {
			c.LoopDetection.Repeats[move.Group]++
		}
		if from != nil {
			from.IDs = append(from.IDs, page.IDs...)
		}
		if move.Address == "" && before == now {
			c.at = from
		}
		return stays, nil
	}
	delete(c.LoopDetection.Repeats, move.Group)
	c.LoopDetection.DOMSignatures = append(c.LoopDetection.DOMSignatures, page.Template)
	c.place(&page, move, from)
	c.plan(ctx, &page, fresh)
	v.MaskAll(&page)
	c.Pages, c.at = append(c.Pages, &page), &page
	c.seen[page.ID] = now
	return appmap.Reached, c.Claim.SavePage(&page, c.capture(ctx, now))
}

// rearranges reports whether a click has changed the list of the page that it was made on.
func (c *crawler) rearranges(move workspace.Move, from, now *appmap.Page) bool {
	if move.Step == "" || from == nil || now.List == nil || c.visit.Page.Modal() != nil {
		return false
	}
	was := appmap.Pages(c.Pages).Beneath(from)
	if was.List == nil || len(was.List.Labels) < 2 || len(now.List.Labels) == 0 || slices.Equal(was.List.Labels, now.List.Labels) || appmap.Paging.In(move.Label) || appmap.Editing.In(move.Label) {
		return false
	}
	return appmap.SamePath(was.URL, now.URL) && slices.Equal(was.List.Columns, now.List.Columns)
}

// isNewChoice reports whether a link narrows its list in another way than by one more number.
func (c *crawler) isNewChoice(move workspace.Move) bool {
	return c.LoopDetection.URLVisitCounts[move.Group] <= maxSiblings && c.first("choice "+appmap.WithoutNumbers(move.Address))
}

// mostIDs bounds the ids that are kept of one page.
const mostIDs = 300

// noteIDs keeps the records that a page links to, so that no test will take one of them for its own.
func (c *crawler) noteIDs(page *appmap.Page, now *dom.Snapshot) {
	ids := appmap.IDs(c.visit.Mask(now.URL))
	for _, n := range now.Nodes {
		if n.Href() != "" && c.visit.Allows(n.Href()) {
			ids = append(ids, appmap.IDs(c.visit.Mask(n.Href()))...)
		}
	}
	for _, id := range ids {
		if len(page.IDs) < mostIDs && !slices.Contains(page.IDs, id) && !appmap.Pages(c.Pages).Showed(id) {
			page.IDs = append(page.IDs, id)
		}
	}
}

func (c *crawler) outside(from *appmap.Page) error {
	if from != nil {
		return nil
	}
	return fmt.Errorf("%w: it leads to another domain, which --allow-domain can allow", ErrUnreachable)
}

// template is the same for states that differ only in their data. It is stored, so the address is a masked one.
func template(page *appmap.Page, move workspace.Move, now *dom.Snapshot, address string, fresh []appmap.LiveAction) string {
	if page.Overlay && now.Modal() == nil {
		names := []string{page.Landmark}
		for _, a := range fresh {
			if a.Node.Closest((*dom.Node).IsDataRow) == nil {
				names = append(names, a.Key)
			}
		}
		return "state " + testfile.BodyDigest(strings.Join(names, "|"))
	}
	where := appmap.PathPattern(address)
	if page.Overlay {
		where = "dialog"
	} else if move.Group == appmap.Family(address) {
		where = move.Group
	}
	return where + " " + appmap.Signature(now)
}

// hasTwins recognises a template whose addresses hold names rather than numbers: there is a page just like it under
// another name, or there are several with the same controls beside it.
func (c *crawler) hasTwins(page *appmap.Page) bool {
	siblings := 0
	for _, other := range c.Pages {
		if other.Overlay || signatureOf(other) != signatureOf(page) {
			continue
		}
		if page.Name != "" && other.Name == page.Name && path.Base(appmap.Pattern(other.URL)) == path.Base(appmap.Pattern(page.URL)) {
			return true
		}
		if appmap.Family(other.URL) == appmap.Family(page.URL) {
			siblings++
		}
	}
	return siblings >= maxSiblings
}

// repeatsSibling recognises the same page of another record: a control of that name has led to a page with the same
// controls, from a page just like this one's.
func (c *crawler) repeatsSibling(page *appmap.Page, move workspace.Move, from *appmap.Page) bool {
	return from != nil && (from.List == nil || len(from.List.Columns) == 0) && slices.ContainsFunc(c.Pages, func(other *appmap.Page) bool {
		its := c.page(other.From)
		return its != nil && its != from && other.Label == move.Label && signatureOf(other) == signatureOf(page) && appmap.Family(its.URL) == appmap.Family(from.URL) &&
			(!appmap.SaysCreate(move.Label) || signatureOf(its) == signatureOf(from) && len(appmap.Noun(move.Label)) > 0)
	})
}

func signatureOf(page *appmap.Page) string {
	return page.Template[strings.LastIndex(page.Template, " ")+1:]
}

// place says where a new page lies in the app, and how a test gets there.
func (c *crawler) place(page *appmap.Page, move workspace.Move, from *appmap.Page) {
	page.ID, page.CapturedAt = fmt.Sprintf("page-%03d", len(c.Pages)+1), workspace.Now()
	page.From, page.Via, page.Label, page.Key = move.From, move.Step, move.Label, move.Key
	title := titleParts.Split(page.Title, 2)[0]
	if page.Overlay && c.visit.Page.Modal() == nil {
		page.Name = ""
	}
	page.Name = cmp.Or(page.Name, page.Label, title, appmap.Local(page.URL, c.App.URL))
	address := cmp.Or(move.Address, page.URL)
	if from != nil {
		page.Depth, page.Sensitive = from.Depth+1, page.Sensitive || page.Overlay && from.Sensitive || !page.Overlay && appmap.Private.In(page.Label)
	}
	// A record is opened by its name, and what lies deeper by its address.
	if from == nil || move.Step == "" || !page.Overlay && (appmap.Lasting(address) || !appmap.Lasting(from.URL) && appmap.Numbered(address)) {
		page.Route = []string{c.visit.GoTo(address)}
	} else {
		page.Route = append(slices.Clone(from.Route), move.Step)
	}
}

// capture does what it can: a page without its picture is still worth having.
func (c *crawler) capture(ctx context.Context, now *dom.Snapshot) workspace.Capture {
	v := c.visit
	screenshot, _ := v.Screenshot(ctx)
	html, _ := v.Tab().HTML(ctx)
	v.Scan(ctx)
	return workspace.Capture{Outline: v.Mask(now.Outline()), Signature: appmap.Signature(now), Screenshot: screenshot, HTML: v.Mask(html)}
}

func (c *crawler) noteProblem(kind string, move workspace.Move, message string) {
	where := appmap.Local(c.CurrentURL, c.App.URL)
	if from := c.page(move.From); kind == "broken link" && from != nil {
		where, message = appmap.Local(from.URL, c.App.URL), fmt.Sprintf("%q leads to %s: %s", move.Label, appmap.Local(move.Address, c.App.URL), message)
	}
	known := slices.ContainsFunc(c.Problems, func(p appmap.Problem) bool { return p.Kind == kind && p.Message == message })
	if !known && len(c.Problems) < maxProblems {
		c.Problems = append(c.Problems, appmap.Problem{Kind: kind, Page: where, Message: message})
	}
}

// noteTrouble keeps the errors and findings of the page.
func (c *crawler) noteTrouble(move workspace.Move) {
	signals, findings := c.visit.TakeTrouble()
	for _, signal := range signals {
		c.noteProblem(string(signal.Kind), move, strings.TrimSpace(signal.Method+" "+appmap.Local(signal.URL, c.App.URL)+" "+signal.Text))
	}
	for _, finding := range findings {
		kind := string(finding.Kind)
		if finding.Kind == result.Accessibility {
			kind = "accessibility"
		}
		// One rule that a template breaks on every page is one problem.
		if !slices.ContainsFunc(c.Problems, func(p appmap.Problem) bool { return strings.HasPrefix(p.Message, finding.Message) }) {
			c.noteProblem(kind, move, finding.Message+": "+finding.Element)
		}
	}
}
