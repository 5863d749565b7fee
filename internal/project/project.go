// Package project is the one way from settings and test files to results. The command line, the MCP server, the
// dashboard and the Go package lay their own choices over a Project, and leave the rest to it.
package project

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
)

// Project is the settings file, with a door's choices laid over it. A door changes a copy for one call.
type Project struct {
	config.Config
	// Mistakes are those of the settings file.
	Mistakes Mistakes
	// BaseURL and Timeout outrank front matter, which those of the settings do not.
	BaseURL string
	Timeout time.Duration
	// Locks is nil when lock files are not to be used. Frozen reads them, but writes none and asks no model.
	Locks  *lock.Store
	Frozen bool
	// OpenModel is nil where no model may be asked. The door gives it, so that the Go package links no vendor's SDK.
	OpenModel func(spec string) (llm.Model, error)
	// ChaosSeed is 0 unless chaos mode is on.
	ChaosSeed int
	// UpdatePictures writes the baselines that are missing or differ. No settings file can say so.
	UpdatePictures bool

	// OnFailure, if set, is given each test that fails while its page is still open.
	OnFailure func(context.Context, runner.Halt)

	// Headed shows the browser, and Highlight outlines each element in it.
	Headed, Highlight bool
	BrowserArgs       []string
	// Browsers, if set, is used in place of a browser of the project's own, unless that must trust the app's certificate.
	Browsers *suite.Browsers

	// LookupEnv reads the variables of the environment that steps may use. When it is nil, they may use none.
	LookupEnv func(name string) (string, bool)
	// Secrets are values to mask even though no step types them.
	Secrets []string
	// Permit, if set, is asked before a test file or its lock is read. Confine limits what steps can reach.
	Permit  func(path string) error
	Confine runner.Confinement

	// listed names the variables of the settings file.
	listed []string
}

// Mistakes is the error for what is wrong in the user's files.
type Mistakes []*diag.Diagnostic

func (m Mistakes) Error() string { return m[0].Error() }

// Find returns the settings file that is nearest to the working folder or, failing that, to the first of paths.
func Find(paths []string) string {
	file := config.Find(".")
	if file != "" || len(paths) == 0 {
		return file
	}
	dir := paths[0]
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	return config.Find(dir)
}

// Open reads a settings file. With none, the project has the defaults.
func Open(file string) *Project {
	p := &Project{Locks: lock.NewStore(), LookupEnv: os.LookupEnv}
	if file != "" {
		p.Config, p.Mistakes = config.Load(file, browser.DeviceNames())
		redact.Mistakes(p.Mistakes...)
	}
	p.Model, p.Out = cmp.Or(os.Getenv("PLAINSTEP_MODEL"), p.Model), cmp.Or(p.Out, result.DefaultDir)
	// The file's variables are defaults, which the environment overrides.
	p.listed = slices.Collect(maps.Keys(p.Vars))
	maps.DeleteFunc(p.Vars, func(name, _ string) bool { _, overridden := os.LookupEnv(name); return overridden })
	return p
}

// Sound returns the mistakes of the settings file, or nil.
func (p *Project) Sound() error {
	if len(p.Mistakes) > 0 {
		return p.Mistakes
	}
	return nil
}

// ListedVars names the variables of the settings file, even those that get their value from the environment.
func (p *Project) ListedVars() []string { return p.listed }

// With returns a copy that has further variables, which win over all others.
func (p *Project) With(vars map[string]string) *Project {
	changed := *p
	changed.Vars = map[string]string{}
	maps.Copy(changed.Vars, p.Vars)
	maps.Copy(changed.Vars, vars)
	return &changed
}

// Lookup returns the value of a variable that comes from outside the tests.
func (p *Project) Lookup(name string) (value string, found bool) {
	if value, found = p.Vars[name]; !found && p.LookupEnv != nil {
		return p.LookupEnv(name)
	}
	return value, found
}

// AsksModel reports whether steps may be put to a model.
func (p *Project) AsksModel() bool {
	return p.Model != "" && p.OpenModel != nil && resolve.Mode(p.Resolve) != resolve.TextOnly && !p.Frozen
}

// ScansAccessibility is also true where the findings of a scan are forbidden, since they must then be looked for.
func (p *Project) ScansAccessibility() bool {
	return p.A11y || slices.Contains(p.FailOn, string(result.Accessibility))
}
