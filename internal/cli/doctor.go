package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/testfile"
)

// How long doctor waits for an answer. A local model may have to be loaded first.
const (
	appPatience   = 5 * time.Second
	modelPatience = 30 * time.Second
)

func doctorCommand() *cobra.Command {
	var flags projectFlags
	var browserPath, baseURL string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the browser, the model and the settings",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := flags.open(nil)
			if err != nil {
				return err
			}
			status := 0
			finding := func(subject, good string, err error, failing int) {
				if err == nil {
					say(cmd, "✓ %-9s %s", subject, good)
					return
				}
				status = max(status, failing)
				mark := "✗"
				for line := range strings.SplitSeq(err.Error(), "\n") {
					say(cmd, "%s %-9s %s", mark, subject, line)
					mark, subject = " ", ""
				}
			}
			say(cmd, "plainstep %s", buildVersion())
			found, err := tryBrowser(cmd.Context(), cmp.Or(browserPath, p.Browser))
			finding("browser", found, err, exitMachine)
			if err = nil; len(p.Mistakes) > 0 {
				err = fmt.Errorf("%s has %s", p.File, report.Count(len(p.Mistakes), "mistake"))
			}
			finding("settings", cmp.Or(p.File, "none; the defaults apply"), err, exitUsage)
			if address := cmp.Or(baseURL, p.Defaults.URL); address != "" {
				answer, err := tryApp(cmd.Context(), p, address)
				finding("app", answer, err, exitFailed)
			}
			if p.Model == "" {
				finding("model", "none; no page content leaves this machine", nil, 0)
			} else {
				answer, err := tryModel(cmd.Context(), p.Model)
				finding("model", answer, err, exitUsage)
			}
			if len(p.Mistakes) > 0 {
				say(cmd, "")
				report.Mistakes(cmd.OutOrStdout(), p.Mistakes)
			}
			if status != 0 {
				return &exit{status: status}
			}
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&browserPath, "browser", "", browserUsage)
	cmd.Flags().StringVar(&baseURL, "url", "", "the base `URL` to try")
	return cmd
}

// tryBrowser starts the browser and opens a tab, since one that is installed may still be unable to run.
func tryBrowser(ctx context.Context, named string) (string, error) {
	path, err := browser.Find(named)
	if err != nil {
		return "", err
	}
	b, err := browser.Launch(ctx, browser.Options{Path: path})
	if err != nil {
		return "", err
	}
	defer b.Close()
	if _, err := b.NewContext(ctx, browser.ContextOptions{}); err != nil {
		return "", err
	}
	return b.Version() + " at " + path, nil
}

// tryModel puts one small question, which holds nothing of the user's, under the limits of a run.
func tryModel(ctx context.Context, spec string) (string, error) {
	model, err := provider.Open(spec)
	if err != nil {
		return "", err
	}
	ask := func(limit time.Duration) error {
		prompt := llm.Prompt{System: "Answer in one word.", User: "Say yes.", MaxTokens: llm.ChoiceTokens}
		return llm.NewAdviser(model, nil).Ask(ctx, limit, prompt, func(string) error { return nil })
	}
	began := time.Now()
	if err = ask(modelPatience); err == nil && time.Since(began) > llm.ChoiceLimit {
		err = ask(llm.ChoiceLimit) // It has been loaded by now.
	}
	if err != nil {
		return "", fmt.Errorf("%s does not answer: %w", model.Name(), err)
	}
	return model.Name() + " answers", nil
}

// tryApp asks for the address as a run would, but starts nothing.
func tryApp(ctx context.Context, p *project.Project, address string) (string, error) {
	address, err := testfile.ParseURL(address)
	if err != nil {
		return "", err
	}
	p.BaseURL = address
	way, err := p.Access()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, appPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	shown := request.URL.Redacted()
	if request.URL.Scheme == "file" {
		return shown + " is a file", nil
	}
	response, err := way.Client(p.Site.SelfSigned).Do(request)
	if err != nil && p.Site.Start != "" {
		return shown + " does not answer yet; a run starts the app", nil
	} else if err != nil {
		// The outer error repeats the address.
		return "", fmt.Errorf("%s does not answer: %w", shown, cmp.Or(errors.Unwrap(err), err))
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return "", fmt.Errorf("%s answers %s", shown, response.Status)
	}
	return shown + " answers " + response.Status, nil
}
