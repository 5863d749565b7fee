// Package crawl explores the states of an app without changing it.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

const (
	// A group of links is given up after this many visits in a row that show nothing new.
	maxRepeats = 2
	// So many pages beside each other may have the same controls before the rest count as records.
	maxSiblings = 3
	maxFrontier = 1500
	maxProblems = 200
)

var (
	errOutOfTime = errors.New("the crawl's time is up")
	errSignedOut = errors.New("its page asks to sign in")
)

// Options says what to crawl.
type Options struct {
	App    visit.App
	Claim  *workspace.Claim
	Limits workspace.Limits
	// Focus holds words for what to look at first.
	Focus string
	// Adviser, if set, picks what leads towards the focus.
	Adviser *llm.Adviser
	// OnStep, if set, is told of each action, and of the page if that is a new one.
	OnStep func(workspace.Action, *appmap.Page)
}

type crawler struct {
	Options
	*workspace.Checkpoint
	visit *visit.Visit
	// at is the page that the browser shows, if it is a known one and untouched.
	at *appmap.Page
	// stale says that the browser may no longer show the app as a fresh one would.
	stale bool
	// known holds the keys of RecentActions.
	known map[string]bool
	// noted holds the keys of the pages' actions, and seen the snapshots of the pages that this process has found.
	noted appmap.Keys
	seen  map[string]*dom.Snapshot
}

// Run crawls until nothing is left or a limit is reached, saving a checkpoint after each action.
// Cancelling ctx is no error: the crawl can be taken up again.
func Run(ctx context.Context, options Options) error {
	c := &crawler{Options: options, Checkpoint: options.Claim.Checkpoint, known: map[string]bool{}, seen: map[string]*dom.Snapshot{}}
	loops := &c.LoopDetection
	if loops.URLVisitCounts == nil {
		loops.URLVisitCounts = map[string]int{}
	}
	if loops.Repeats == nil {
		loops.Repeats = map[string]int{}
	}
	for _, key := range loops.RecentActions {
		c.known[key] = true
	}
	for _, page := range c.Pages {
		for _, action := range page.Actions {
			c.noted.Add(action.Key)
		}
	}
	if len(c.Pages) == 0 {
		c.Frontier = []workspace.Move{{Address: c.App.URL}}
	}
	left := time.Duration((c.Limits.MaxMinutes - c.MinutesElapsed) * float64(time.Minute))
	limited, cancel := context.WithTimeoutCause(ctx, left, errOutOfTime)
	defer cancel()
	defer c.leave()

	status, err := c.explore(limited)
	switch {
	case ctx.Err() != nil:
		status, err = workspace.Cancelled, nil
	case limited.Err() != nil && len(c.Pages) > 0:
		status, err = workspace.LimitsReached, nil
	case limited.Err() != nil:
		status, err = workspace.Cancelled, errors.New("time ran out before the first page had been read")
	case err != nil:
		status = workspace.Cancelled
	}
	return errors.Join(err, c.Claim.SaveIndex(status, c.Limits))
}

func (c *crawler) explore(ctx context.Context) (string, error) {
	began, spent := time.Now(), c.MinutesElapsed
	for {
		move, found := c.next()
		if !found {
			return workspace.Completed, nil
		}
		if c.Step >= c.Limits.MaxSteps || len(c.Pages) >= c.Limits.MaxPages {
			return workspace.LimitsReached, nil
		}
		pages := len(c.Pages)
		outcome, err := c.try(ctx, move)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			// The move is still in the checkpoint's frontier, and no half-read page is among its pages.
			c.Pages = c.Pages[:pages]
			return "", err
		}
		c.Frontier = slices.DeleteFunc(c.Frontier, func(m workspace.Move) bool { return m == move })
		c.noteResult(move.Key, outcome)
		c.Step++
		action := workspace.Action{Step: c.Step, Tool: "click", Element: move.Step, Result: outcome}
		if move.Address != "" {
			action.Tool, action.Element = "navigate", visit.GoTo(move.Address, c.App.URL)
		}
		var page *appmap.Page
		if len(c.Pages) > pages {
			page = c.Pages[pages]
			action.Page, c.CurrentPageID = page.ID, page.ID
		}
		c.ActionHistory = append(c.ActionHistory, action)
		c.MinutesElapsed = math.Round((spent+time.Since(began).Minutes())*100) / 100
		c.GoalProgress = fmt.Sprintf("%d pages found, and %d things left to try.", len(c.Pages), len(c.Frontier))
		if err := c.Claim.SaveCheckpoint(); err != nil {
			return "", err
		}
		if page != nil {
			if err := c.Claim.SaveIndex(workspace.InProgress, c.Limits); err != nil {
				return "", err
			}
		}
		if c.OnStep != nil {
			c.OnStep(action, page)
		}
	}
}

// next returns the most promising move. Each visit to a group makes the rest of it less so.
func (c *crawler) next() (workspace.Move, bool) {
	c.Frontier = slices.DeleteFunc(c.Frontier, func(m workspace.Move) bool {
		repeats := c.LoopDetection.Repeats
		return m.Group != "" && max(repeats[m.Group], repeats[appmap.Family(m.Address)]) >= maxRepeats
	})
	if len(c.Frontier) == 0 {
		return workspace.Move{}, false
	}
	// One page's many controls, and one name's many pages, must not use the whole budget up.
	from, named := map[string]int{}, map[string]int{}
	for _, page := range c.Pages {
		if named[appmap.WithoutNumbers(page.Label)]++; page.Depth > 1 {
			from[page.From]++
		}
	}
	worth := func(m workspace.Move) int {
		return m.Priority - repeatPenalty*c.LoopDetection.URLVisitCounts[m.Group] - siblingPenalty*(from[m.From]+2*named[appmap.WithoutNumbers(m.Label)])
	}
	return slices.MaxFunc(c.Frontier, func(a, b workspace.Move) int { return cmp.Compare(worth(a), worth(b)) }), true
}

// try makes a move, and says what came of it. Its error ends the crawl.
func (c *crawler) try(ctx context.Context, move workspace.Move) (outcome string, err error) {
	if c.stale && (c.at == nil || c.at.ID != move.From) {
		c.leave()
	}
	if c.visit == nil {
		if c.visit, err = c.App.Open(ctx, false); err != nil {
			return "", err
		}
	}
	before, err := c.make(ctx, move)
	if errors.Is(err, errSignedOut) || err == nil && c.App.Login != nil && appmap.AsksToSignIn(c.visit.Page) {
		if err := c.signInAgain(ctx); err != nil {
			return "", err
		}
		before, err = c.make(ctx, move)
	}
	if err == nil && move.Address != "" && move.Step != "" && appmap.IsFragment(c.visit.Page, before) {
		move.Address, move.Group = "", ""
		before, err = c.make(ctx, move)
	}
	blocked := c.visit.Blocked(ctx)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && len(c.Pages) == 0:
		return "", fmt.Errorf("%w: %w", ErrUnreachable, err)
	case err != nil:
		if move.Address != "" {
			c.noteProblem("broken link", move, err.Error())
		}
		// The page may be stuck or crashed, and a new context is a cure for everything.
		if _, lookErr := c.visit.Look(ctx); lookErr != nil {
			c.leave()
		}
		return "failed: " + err.Error(), nil
	case len(blocked) > 0:
		return appmap.Blocked + blocked[0], nil
	case c.visit.Asks():
		return appmap.Asks, nil
	}
	return c.arrive(ctx, move, before)
}

// signInAgain falls back on a new visit. A page may ask for a password of someone who is still signed in, and the login
// steps then find no way in.
func (c *crawler) signInAgain(ctx context.Context) (err error) {
	if c.visit.SignIn(ctx) == nil {
		return nil
	}
	c.leave()
	c.visit, err = c.App.Open(ctx, false)
	return err
}

// ErrUnreachable says that the app's first page could not be opened.
var ErrUnreachable = errors.New("could not open the app")

// make carries a move out, and returns the page as it was just before.
func (c *crawler) make(ctx context.Context, move workspace.Move) (*dom.Snapshot, error) {
	v, at := c.visit, c.at
	c.at = nil
	if move.Address != "" {
		return c.seen[move.From], v.Follow(ctx, []string{v.GoTo(move.Address)})
	}
	from := c.page(move.From)
	if from == nil {
		return nil, errors.New("the page that offers it is not known")
	}
	if at != from {
		asked := slices.ContainsFunc(from.Forms, func(f appmap.Form) bool { return f.Kind == appmap.SignIn })
		if err := v.Follow(ctx, from.Route); err != nil {
			return nil, err
		} else if !asked && appmap.AsksToSignIn(v.Page) && c.App.Login != nil {
			return nil, errSignedOut
		}
		v.Blocked(ctx)
	}
	before := v.Page
	return before, v.Step(ctx, move.Step)
}

// noteResult keeps the best that has come of a kind of action.
func (c *crawler) noteResult(key, outcome string) {
	key = c.noted.Find(key)
	for _, page := range c.Pages {
		if at := slices.IndexFunc(page.Actions, func(a appmap.Action) bool { return a.Key == key }); at >= 0 && page.Actions[at].Result != appmap.Reached {
			page.Actions[at].Result = outcome
		}
	}
}

func (c *crawler) page(id string) *appmap.Page { return appmap.Pages(c.Pages).ByID(id) }

// leave ends the visit. The next move opens another.
func (c *crawler) leave() {
	if c.visit != nil {
		c.visit.Close()
		c.visit, c.at, c.stale = nil, nil, false
	}
}
