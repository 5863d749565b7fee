package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/scenario"
	"github.com/plainstep/plainstep/internal/testfile"
)

func newCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:       "new TEMPLATE [FILE]",
		Short:     "Start a test from a scenario template",
		Long:      "Start a test from a scenario template, in FILE or in TEMPLATE.md. With no template, list them.",
		Example:   "  plainstep new sign-in --url http://localhost:3000",
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: scenario.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				for _, t := range scenario.All() {
					say(cmd, "%-13s %s", t.Name, t.About)
				}
				return nil
			}
			template, err := scenario.Find(args[0])
			if err != nil {
				return err
			}
			if address != "" {
				if address, err = testfile.ParseURL(address); err != nil {
					return fmt.Errorf("--url: %w", err)
				}
			}
			file := template.Name + ".md"
			if len(args) > 1 && filepath.Ext(args[1]) == ".md" {
				file = args[1]
			} else if len(args) > 1 {
				return fmt.Errorf("the name of a test file ends in .md, and %s does not", args[1])
			}
			if err := draft.WriteNew(file, editor.Export(editor.File{URL: address, Steps: template.Markdown()})); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s is there already; name another file after the template", file)
			} else if err != nil {
				return machineFault(err)
			}
			command := "plainstep run " + file
			if address == "" {
				command += " --url URL"
			}
			if strings.Contains(template.Steps, "${PASSWORD}") {
				command = "PASSWORD=… " + command
			}
			say(cmd, "Wrote %s. Make its steps your app's, and then: %s", file, command)
			return nil
		},
	}
	cmd.Flags().StringVar(&address, "url", "", "the app's `URL`, for the file's front matter")
	return cmd
}
