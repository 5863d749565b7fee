package workspace_test

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/workspace"
)

const writerVariable = "WORKSPACE_TO_WRITE"

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		err := writeRounds(dir, 1000, func(step int) { fmt.Println(step) })
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

// writeRounds takes the crawl up and makes every kind of write in each round, telling of the rounds that are finished.
func writeRounds(dir string, rounds int, finished func(step int)) error {
	w, err := workspace.Open(dir, "")
	if err != nil {
		return err
	}
	claim, err := w.ClaimCrawl("", false)
	if err != nil {
		return err
	}
	defer claim.Release()
	page := &appmap.Page{ID: "page-001", Route: []string{"Go to /"}}
	claim.Checkpoint.Pages = []*appmap.Page{page}
	for range rounds {
		claim.Checkpoint.Step++
		_, runErr := w.SaveRun("test", result.Try{Test: &result.Test{Status: result.Passed}})
		for _, err := range []error{
			runErr,
			claim.SavePage(page, workspace.Capture{HTML: strings.Repeat("<p>", 100_000)}),
			w.SaveAnalysis(workspace.Analysis{}, []workspace.Flow{{ID: "flow"}}),
			w.AddTest(generated(fmt.Sprint("Test ", claim.Checkpoint.Step), "Go to /"), "", "smoke", nil),
			claim.SaveIndex(workspace.InProgress, workspace.Limits{}),
			claim.SaveCheckpoint(),
		} {
			if err != nil {
				return err
			}
		}
		finished(claim.Checkpoint.Step)
	}
	return nil
}

func TestAKilledWriterLosesNothingFinished(t *testing.T) {
	w := create(t)
	const kills = 12
	for kill := range kills {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), writerVariable+"="+w.Dir), os.Stderr
		out, _ := writer.StdoutPipe()
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		lines, finished := bufio.NewScanner(out), 0
		lines.Scan()
		began := time.Now()
		lines.Scan()
		// Each kill falls on another part of a round.
		time.AfterFunc(time.Since(began)*time.Duration(kill)/kills, func() { _ = writer.Process.Kill() })
		for more := true; more; more = lines.Scan() {
			_, _ = fmt.Sscan(lines.Text(), &finished)
		}
		_ = writer.Wait()

		index, indexErr := w.Index()
		tests, testsErr := w.Tests()
		crawl, crawlErr := w.LatestCrawl()
		flows, flowsErr := w.Flows()
		if indexErr != nil || testsErr != nil || crawlErr != nil || flowsErr != nil {
			t.Fatal(indexErr, testsErr, crawlErr, flowsErr)
		}
		if finished < 2*(kill+1) || len(index.Runs) < finished || len(tests.Tests) < finished || crawl.Budget.StepsUsed < finished || len(index.Crawls) != 1 || len(flows) != 1 {
			t.Fatalf("after %d rounds: %d runs, %d tests, %d crawls, %d steps", finished, len(index.Runs), len(tests.Tests), len(index.Crawls), crawl.Budget.StepsUsed)
		}
	}
	if err := os.WriteFile(w.Path(workspace.TestsFile)+"123456789", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := writeRounds(w.Dir, 1, func(int) {}); err != nil {
		t.Fatal(err)
	}
	halfWritten := regexp.MustCompile(`\.\w+\d{6}$`)
	_ = filepath.WalkDir(w.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if halfWritten.MatchString(path) {
			t.Errorf("%s was left behind", path)
		}
		return nil
	})
}
