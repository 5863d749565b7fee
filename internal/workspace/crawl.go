package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/plainstep/plainstep/internal/appmap"
)

// Crawl is the front matter of a crawl's index.md.
type Crawl struct {
	CrawlID       string           `yaml:"crawlId"`
	AnalysisID    string           `yaml:"analysisId"`
	Status        string           `yaml:"status"`
	Goal          string           `yaml:"goal"`
	CreatedAt     time.Time        `yaml:"createdAt"`
	CompletedAt   time.Time        `yaml:"completedAt,omitempty"`
	Budget        Budget           `yaml:"budget"`
	Pages         []*appmap.Page   `yaml:"pages"`
	ActionHistory []Action         `yaml:"actionHistory"`
	LoopDetection LoopDetection    `yaml:"loopDetection"`
	Problems      []appmap.Problem `yaml:"problems,omitempty"`
}

// Budget is how much of its limits a crawl has used.
type Budget struct {
	MaxSteps        int     `yaml:"maxSteps"`
	StepsUsed       int     `yaml:"stepsUsed"`
	MaxPages        int     `yaml:"maxPages"`
	PagesDiscovered int     `yaml:"pagesDiscovered"`
	MaxMinutes      float64 `yaml:"maxMinutes"`
	MinutesElapsed  float64 `yaml:"minutesElapsed"`
}

// Action is one thing that a crawl did.
type Action struct {
	Step    int    `yaml:"step"`
	Tool    string `yaml:"tool"`
	Element string `yaml:"element"`
	Result  string `yaml:"result"`
	// Page is the page that it led to, if that was a new one.
	Page string `yaml:"page,omitempty"`
}

// LoopDetection is what keeps a crawl from going round in circles.
type LoopDetection struct {
	URLVisitCounts map[string]int `yaml:"urlVisitCounts"`
	// RecentActions holds the keys of the moves that have been made or planned.
	RecentActions []string `yaml:"recentActions"`
	DOMSignatures []string `yaml:"domSignatures"`
	// Repeats counts, for each pattern of address, the visits that showed nothing new.
	Repeats map[string]int `yaml:"repeats,omitempty"`
}

// Move is something that a crawl has yet to try.
type Move struct {
	// From is the page that offers it, Step the sentence that does it there, and Label the control's name.
	From  string `yaml:"from,omitempty"`
	Step  string `yaml:"step,omitempty"`
	Label string `yaml:"label,omitempty"`
	// Address is where a link leads.
	Address string `yaml:"address,omitempty"`
	// Key is that of its action.
	Key string `yaml:"key,omitempty"`
	// Group is shared by the moves that probably lead to pages of one template.
	Group    string `yaml:"group,omitempty"`
	Priority int    `yaml:"priority"`
}

// Checkpoint is the front matter of checkpoint.md: all that is needed to go on.
type Checkpoint struct {
	CrawlID       string        `yaml:"crawlId"`
	Step          int           `yaml:"step"`
	SavedAt       time.Time     `yaml:"savedAt"`
	CurrentURL    string        `yaml:"currentUrl"`
	CurrentPageID string        `yaml:"currentPageId"`
	VisitedURLs   []string      `yaml:"visitedUrls"`
	ActionHistory []Action      `yaml:"actionHistory"`
	LoopDetection LoopDetection `yaml:"loopDetection"`
	GoalProgress  string        `yaml:"goalProgress"`

	Frontier       []Move           `yaml:"frontier"`
	Pages          []*appmap.Page   `yaml:"pages"`
	Problems       []appmap.Problem `yaml:"problems,omitempty"`
	MinutesElapsed float64          `yaml:"minutesElapsed"`
}

const checkpointFile = "checkpoint.md"

func crawlFile(id, name string) string { return "crawls/" + id + "/" + name }

// CrawlFile returns the name of a crawl's index.
func CrawlFile(id string) string { return crawlFile(id, IndexFile) }

// Claim is a crawl that this process has to itself.
type Claim struct {
	Crawl      *Crawl
	Checkpoint *Checkpoint
	Resumed    bool

	workspace *Workspace
	guard     *flock.Flock
}

// ClaimCrawl takes up the latest crawl if it was cut short and nobody else has it, and otherwise starts a new one.
func (w *Workspace) ClaimCrawl(goal string, fresh bool) (claim *Claim, err error) {
	err = w.Update(func(index *Index) error {
		if n := len(index.Crawls); !fresh && n > 0 && slices.Contains([]string{InProgress, Cancelled}, index.Crawls[n-1].Status) {
			if claim, err = w.resume(index.Crawls[n-1].ID); claim != nil || err != nil {
				return err
			}
		}
		id := fmt.Sprintf("crawl-%03d", len(index.Crawls)+1)
		if claim, err = w.claim(id); claim == nil {
			return errors.Join(err, fmt.Errorf("%s is in use", id))
		}
		claim.Crawl.Goal = goal
		index.Crawls = append(index.Crawls, CrawlEntry{ID: id, Status: InProgress, CreatedAt: claim.Crawl.CreatedAt})
		return nil
	})
	if err != nil && claim != nil {
		claim.Release()
	}
	return claim, err
}

// claim returns nil if another process has the crawl.
func (w *Workspace) claim(id string) (*Claim, error) {
	if err := os.MkdirAll(w.Path(crawlFile(id, "")), 0o755); err != nil {
		return nil, err
	}
	guard := flock.New(w.Path(crawlFile(id, ".lock")))
	if free, err := guard.TryLock(); !free {
		return nil, err
	}
	return &Claim{Crawl: &Crawl{CrawlID: id, AnalysisID: w.ID, CreatedAt: Now()}, Checkpoint: &Checkpoint{CrawlID: id}, workspace: w, guard: guard}, nil
}

func (w *Workspace) resume(id string) (*Claim, error) {
	claim, err := w.claim(id)
	if claim == nil {
		return nil, err
	}
	for name, data := range map[string]any{IndexFile: claim.Crawl, checkpointFile: claim.Checkpoint} {
		if err := w.read(crawlFile(id, name), data); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return claim, err
		}
	}
	claim.Resumed = claim.Checkpoint.Step > 0
	return claim, nil
}

// Release lets other processes take the crawl up.
func (c *Claim) Release() { _ = c.guard.Close() }

// SaveCheckpoint stores the crawl's progress.
func (c *Claim) SaveCheckpoint() error {
	k := c.Checkpoint
	k.SavedAt = Now()
	var m markdown
	m.paragraph("# Crawl checkpoint")
	m.paragraph("Step %s, saved %s, at %s.", k.Step, k.SavedAt, k.CurrentURL)
	m.paragraph("## Progress\n\n%s", k.GoalProgress)
	m.paragraph("## Recent actions")
	m.table("Step", "Action", "Result")
	for _, a := range k.ActionHistory[max(0, len(k.ActionHistory)-10):] {
		m.row(a.Step, a.Element, a.Result)
	}
	return c.workspace.write(crawlFile(k.CrawlID, checkpointFile), k, &m)
}

// SaveIndex stores the crawl as far as it has got, and its status.
func (c *Claim) SaveIndex(status string, limits Limits) error {
	crawl, k := c.Crawl, c.Checkpoint
	crawl.Status, crawl.Pages, crawl.ActionHistory, crawl.LoopDetection, crawl.Problems = status, k.Pages, k.ActionHistory, k.LoopDetection, k.Problems
	crawl.Budget = Budget{limits.MaxSteps, k.Step, limits.MaxPages, len(k.Pages), limits.MaxMinutes, k.MinutesElapsed}
	if status != InProgress {
		crawl.CompletedAt = Now()
	}
	return c.workspace.Update(func(index *Index) error {
		// Whoever reads that the crawl has ended must find it free.
		if status != InProgress {
			defer c.Release()
		}
		for i := range index.Crawls {
			if entry := &index.Crawls[i]; entry.ID == crawl.CrawlID {
				entry.Status, entry.PagesDiscovered = status, len(k.Pages)
			}
		}
		return c.workspace.write(CrawlFile(crawl.CrawlID), crawl, crawl.render())
	})
}

func (c *Crawl) render() *markdown {
	var m markdown
	m.paragraph("# Crawl report")
	m.paragraph("**Status**: %s. **Started**: %s. **Goal**: %s", c.Status, c.CreatedAt, cmp.Or(c.Goal, "the whole app"))
	m.paragraph("## Budget")
	m.table("Measure", "Used", "Limit")
	m.row("Steps", c.Budget.StepsUsed, c.Budget.MaxSteps)
	m.row("Pages", c.Budget.PagesDiscovered, c.Budget.MaxPages)
	m.row("Minutes", c.Budget.MinutesElapsed, c.Budget.MaxMinutes)
	m.paragraph("## Pages")
	m.table("Page", "Address", "Picture")
	for _, page := range c.Pages {
		m.row(link(page.Name, "pages/"+page.ID+"/snapshot.md"), page.URL, link("screenshot", "pages/"+page.ID+"/screenshot.png"))
	}
	m.paragraph("## Actions")
	for _, a := range c.ActionHistory {
		m.line("%s. %s → %s", a.Step, a.Element, a.Result)
	}
	return &m
}

// LatestCrawl reads the newest crawl that has found any page.
func (w *Workspace) LatestCrawl() (*Crawl, error) {
	index, err := w.Index()
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Backward(index.Crawls) {
		if entry.PagesDiscovered > 0 {
			var crawl Crawl
			if err := w.read(CrawlFile(entry.ID), &crawl); err != nil {
				return nil, err
			}
			if len(crawl.Pages) == 0 || slices.ContainsFunc(crawl.Pages, func(p *appmap.Page) bool { return p == nil || len(p.Route) == 0 }) {
				return nil, fmt.Errorf("%s lacks a page or its route; crawl again", w.Path(CrawlFile(entry.ID)))
			}
			return &crawl, nil
		}
	}
	return nil, errors.New("the app has not been crawled yet")
}
