package jobs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// MaxExploreMinutes is the longest that an exploration may be given.
const MaxExploreMinutes = 20

// explore works in a folder that lasts only as long as it does, since machines share no disk. What it finds goes into the record.
func (a *attempt) explore(ctx context.Context, p *project.Project, loginSteps string, login []*testfile.Test) (store.Ending, error) {
	root, err := os.MkdirTemp("", "plainstep-explore-")
	if err != nil {
		return store.Ending{}, err
	}
	defer func() { _ = os.RemoveAll(root) }()
	wanted := a.run.Exploration
	setup := explore.Setup{URL: a.run.URL, Focus: wanted.Focus, Write: wanted.Write, Limits: workspace.Limits{MaxMinutes: float64(wanted.Minutes)}}
	if login != nil {
		// Its steps have been read already, and name no file.
		setup.Login = filepath.Join(root, "login.md")
		if err := os.WriteFile(setup.Login, []byte(loginSteps), 0o600); err != nil {
			return store.Ending{}, err
		}
	}
	space, err := explore.Init(root, setup)
	if err != nil {
		return store.Ending{}, err
	}
	explorer := p.Explorer(a.Engine, space, func(text string) { a.note(text) })
	explorer.Workers, explorer.OnProgress = 2, func(news explore.Progress) { a.progress(news.Message) }
	_, err = explorer.All(ctx, "", explore.GenerateOptions{})

	// What was proven is kept even if the exploration was cut short.
	proven, _ := p.Load(space.Path(workspace.TestsFile))
	var found []Found
	for _, t := range proven {
		var lines []string
		for _, s := range t.Steps {
			if s.Place.File == t.File {
				lines = append(lines, s.Text)
			}
		}
		if steps, err := testfile.AsList(lines); err != nil {
			a.note(fmt.Sprintf("Left out %q: %v.", t.Title, err))
		} else {
			found = append(found, Found{Name: t.Title, Steps: steps, AfterLogin: true})
		}
	}
	a.change(func(record *Record) { record.Found = found })
	switch {
	case ctx.Err() == nil && (errors.Is(err, visit.ErrSignIn) || errors.Is(err, crawl.ErrUnreachable)):
		return store.Ending{State: store.Failed, Message: summary(strings.ReplaceAll(err.Error(), filepath.Join(root, "login.md")+":", "step "))}, nil
	case err == nil && found == nil:
		return store.Ending{State: store.Failed, Message: "No test could be proven."}, nil
	}
	return store.Ending{State: store.Passed, Message: "Found " + report.Count(len(found), "test") + "."}, err
}
