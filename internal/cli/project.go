package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/project"
)

const configUsage = "the settings `FILE` (default: the nearest " + config.FileName + ")"

// projectFlags are the flags of every command that reads the settings and the tests.
type projectFlags struct {
	config string
	model  string
	vars   []string
}

func (f *projectFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", "", configUsage)
	flags.StringVar(&f.model, "model", "", "a model to ask when unsure, as `PROVIDER[:NAME]`; also PLAINSTEP_MODEL")
	flags.StringArrayVar(&f.vars, "var", nil, "a variable, as `NAME=VALUE`; may be repeated")
}

// open reads the settings, and lays the flags over them. It returns the project even with an error.
func (f *projectFlags) open(paths []string) (_ *project.Project, err error) {
	vars := map[string]string{}
	for _, assignment := range f.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			// The text may be a secret that lost its name, so it is not repeated.
			err = errors.New("--var takes NAME=VALUE")
			continue
		}
		vars[name] = value
	}
	p := project.Open(cmp.Or(f.config, project.Find(paths))).With(vars)
	p.Model, p.OpenModel = cmp.Or(f.model, p.Model), provider.Open
	return p, err
}

// openSound is open for a command that reads no tests, with whose mistakes those of the settings would be reported.
func (f *projectFlags) openSound(paths []string) (*project.Project, error) {
	p, err := f.open(paths)
	if err != nil {
		return nil, err
	}
	return p, p.Sound()
}
