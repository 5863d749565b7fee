package project

import (
	"context"
	"fmt"
	"os"
	"slices"
)

// Warm keeps an engine from one run to the next. The zero value has none yet, and must be closed.
type Warm struct {
	engine *Engine
	// purpose is what it was started for.
	purpose string
}

// Stamp changes whenever the settings file does.
func (p *Project) Stamp() string {
	content, _ := os.ReadFile(p.File) // A file that can't be read is among the project's mistakes.
	return p.File + "\n" + string(content)
}

// For returns the engine, and starts another if the settings or the addresses have changed.
func (w *Warm) For(ctx context.Context, p *Project, note func(string), urls ...string) (_ *Engine, err error) {
	if purpose := fmt.Sprint(p.Stamp(), slices.Compact(slices.Sorted(slices.Values(urls)))); w.engine == nil || purpose != w.purpose {
		w.Close()
		w.engine, err = p.Start(ctx, note, urls...)
		w.purpose = purpose
	}
	return w.engine, err
}

// Rest readies the engine for a run that comes after the app may have been edited.
func (w *Warm) Rest(ctx context.Context) {
	if w.engine == nil || ctx.Err() != nil {
		return
	}
	// If there is no browser to be had, the next run says so.
	if b, err := w.engine.Browsers.Get(ctx); err == nil {
		b.Refresh(ctx)
	}
}

// EndBrowser starts to end the browser. Close waits for that.
func (w *Warm) EndBrowser() { go w.engine.Browsers.Close() }

// Close ends the engine.
func (w *Warm) Close() {
	if w.engine != nil {
		w.engine.Close()
		w.engine = nil
	}
}
