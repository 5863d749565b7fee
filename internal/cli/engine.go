package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
)

// engine is what a command needs in order to run steps: a browser, and the project's settings for the runner.
type engine struct {
	browsers *suite.Browsers
	options  runner.Options
}

// start opens the project's model, if it names one, and launches its browser. The engine must be closed.
func (p *project) start(cmd *cobra.Command, headed bool, note func(string)) (*engine, error) {
	e := &engine{options: runner.Options{
		DefaultURL: p.Defaults.URL,
		Defaults:   p.Defaults,
		Vars:       p.Vars,
		LookupEnv:  os.LookupEnv,
		Resolve:    resolve.Options{Mode: resolve.Mode(p.Resolve), Healing: resolve.Healing(p.Heal)},
		Locks:      p.locks,
	}}
	if p.Model != "" && e.options.Resolve.Mode != resolve.TextOnly {
		model, err := provider.Open(p.Model)
		if err != nil {
			return nil, err
		}
		e.options.Resolve.Adviser = llm.NewAdviser(model, note)
	}
	var err error
	if e.browsers, err = suite.Launch(cmd.Context(), browser.Options{Path: p.Browser, Headed: headed}); err != nil {
		return nil, machineFault(err)
	}
	return e, nil
}

func (e *engine) close() { e.browsers.Close() }
