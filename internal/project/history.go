package project

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/result"
)

// expectedTimes is nil if the history cannot be read, which is reported when the run is added to it.
func expectedTimes(dir string) func(file, title string) time.Duration {
	if past, err := history.Read(dir); err == nil {
		return past.Expected
	}
	return nil
}

// remember adds a run to the history, and lets the history remark on it. A history that can't be kept changes no result.
func remember(dir string, run *result.Run, commit string) {
	if past, err := history.Record(dir, run, commit); err != nil {
		run.Notes = append(run.Notes, "The history was not updated: "+err.Error())
	} else {
		past.Annotate(run)
	}
}

// currentCommit names the code under test. It is empty outside a repository, and when files have been changed since.
func currentCommit(ctx context.Context) string {
	if commit := os.Getenv("GITHUB_SHA"); commit != "" {
		return commit
	}
	described, err := exec.CommandContext(ctx, "git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--untracked-files=no").Output()
	var commit string
	for line := range strings.Lines(string(described)) {
		if id, ok := strings.CutPrefix(line, "# branch.oid "); ok {
			commit = strings.TrimSpace(id)
		} else if !strings.HasPrefix(line, "#") {
			return ""
		}
	}
	if err != nil || commit == "(initial)" {
		return ""
	}
	return commit
}
