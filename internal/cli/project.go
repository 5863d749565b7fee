package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

// projectFlags are the flags of every command that reads the settings and the tests.
type projectFlags struct {
	config string
	model  string
	vars   []string
}

func (f *projectFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", "", "the settings `FILE` (default: the nearest "+config.FileName+")")
	flags.StringVar(&f.model, "model", "", "a model to ask when unsure, as `PROVIDER[:NAME]`; also PLAINSTEP_MODEL")
	flags.StringArrayVar(&f.vars, "var", nil, "a variable, as `NAME=VALUE`; may be repeated")
}

// project is the settings file, with the flags and the environment laid over it.
type project struct {
	config.Config
	// mistakes are those of the settings file. They are reported together with those of the tests.
	mistakes []*diag.Diagnostic
	// locks is nil when lock files are not to be used.
	locks *lock.Store
	// url is the base URL of --url, which says that the app is there, and outranks front matter.
	url string
	// browserArgs are switches that one command adds to the browser.
	browserArgs []string
}

// open reads the settings that are nearest to the working folder or, failing that, to the first of paths.
func (f *projectFlags) open(paths []string) (*project, error) {
	file := cmp.Or(f.config, config.Find("."))
	if file == "" && len(paths) > 0 {
		dir := paths[0]
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		file = config.Find(dir)
	}
	p := &project{locks: lock.NewStore()}
	if file != "" {
		p.Config, p.mistakes = config.Load(file, browser.DeviceNames())
	}
	p.Model = cmp.Or(f.model, os.Getenv("PLAINSTEP_MODEL"), p.Model)
	// The file's variables are defaults, which the environment overrides.
	vars := map[string]string{}
	maps.Copy(vars, p.Vars)
	maps.DeleteFunc(vars, func(name, _ string) bool { _, ok := os.LookupEnv(name); return ok })
	for _, assignment := range f.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			// The text may be a secret that lost its name, so it is not repeated.
			return nil, errors.New("--var takes NAME=VALUE")
		}
		vars[name] = value
	}
	p.Vars = vars
	return p, nil
}

// scansAccessibility is also true where the findings of a scan are forbidden, since they must then be looked for.
func (p *project) scansAccessibility() bool {
	return p.A11y || slices.Contains(p.FailOn, string(result.Accessibility))
}

// tests reads the tests in paths, or those of the project if there are no paths. It reports every mistake.
func (p *project) tests(cmd *cobra.Command, paths []string, freeForm bool) ([]*testfile.Test, error) {
	suite := p.Tests
	if len(suite) == 0 && p.File != "" {
		suite = []string{filepath.Dir(p.File)}
	}
	if len(paths) == 0 {
		paths = p.Tests
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	options := testfile.Options{
		FreeForm: freeForm,
		Devices:  browser.DeviceNames(),
		Suite:    suite,
		KnownVar: func(name string) bool {
			_, given := p.Vars[name]
			_, inherited := os.LookupEnv(name)
			return given || inherited
		},
	}
	tests, mistakes := testfile.Load(paths, options)
	if len(mistakes) > 0 && !freeForm && p.locks != nil {
		options.FreeForm = true
		tests, _ = testfile.Load(paths, options)
		mistakes = withoutTranslated(mistakes, tests, p.locks)
	}
	if mistakes = append(p.mistakes, mistakes...); len(mistakes) > 0 {
		return nil, refuse(cmd, mistakes)
	}
	if len(tests) == 0 {
		return nil, fmt.Errorf("no test found in %s\nA test is a list of steps in a file whose name ends in .md. To see some, run: plainstep demo", strings.Join(paths, ", "))
	}
	return tests, nil
}
