package cli

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
)

func inActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// stopCommands keeps GitHub Actions from taking a page's text for a workflow command, until resume is called.
func stopCommands(out io.Writer) (resume func()) {
	if !inActions() {
		return func() {}
	}
	token := rand.Text()
	_, _ = fmt.Fprintf(out, "::stop-commands::%s\n", token)
	return sync.OnceFunc(func() { _, _ = fmt.Fprintf(out, "::%s::\n", token) })
}

// tellActions marks the failed steps, and adds the run to the job's summary.
func tellActions(cmd *cobra.Command, run *result.Run) {
	if !inActions() {
		return
	}
	_, _ = io.WriteString(cmd.OutOrStdout(), report.Annotations(run, os.Getenv("GITHUB_WORKSPACE")))
	if err := addToSummary(run); err != nil {
		warn(cmd, "can't write the job summary: "+err.Error())
	}
}

func addToSummary(run *result.Run) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600) //nolint:gosec // The workflow names the file.
	if err != nil {
		return err
	}
	_, err = summary.WriteString(report.Markdown(run))
	return errors.Join(err, summary.Close())
}

// pullRequest finds the pull request that the workflow runs for. A number other than 0 names another.
func pullRequest(number int) (report.PullRequest, error) {
	pr := report.PullRequest{
		API: cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), Repository: os.Getenv("GITHUB_REPOSITORY"),
		Token: cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN")),
	}
	var event struct {
		PullRequest struct{ Number int } `json:"pull_request"`
	}
	if data, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH")); err == nil { //nolint:gosec // The workflow names the file.
		_ = json.Unmarshal(data, &event)
	}
	var inRef int
	_, _ = fmt.Sscanf(os.Getenv("GITHUB_REF"), "refs/pull/%d/", &inRef)
	switch pr.Number = cmp.Or(number, event.PullRequest.Number, inRef); {
	case pr.Token == "":
		return pr, errors.New("--pr-comment needs a token in GITHUB_TOKEN")
	case strings.Count(pr.Repository, "/") != 1:
		return pr, errors.New("--pr-comment needs GITHUB_REPOSITORY, as OWNER/NAME")
	case pr.Number <= 0:
		return pr, errors.New("--pr-comment found no pull request in this workflow's event; name one with --pr")
	}
	return pr, nil
}
