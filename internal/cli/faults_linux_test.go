package cli

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/store"
)

// sandbox is a project in which the real command runs, with a temporary folder of its own.
type sandbox struct {
	t              *testing.T
	dir, temp, url string
}

func newSandbox(t *testing.T, page, tests string) *sandbox {
	s := &sandbox{t: t, dir: t.TempDir()}
	// The path of the browser's socket must be short, and t.TempDir's is not.
	s.temp, _ = os.MkdirTemp("", "t")
	t.Cleanup(func() { _ = os.RemoveAll(s.temp) })
	s.url, _ = browsertest.Serve(t, page)
	s.write("test.md", tests, 0o600)
	return s
}

func (s *sandbox) write(name, text string, mode fs.FileMode) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), mode); err != nil {
		s.t.Fatal(err)
	}
}

// command runs a line of shell, in which $RUN runs the tests.
func (s *sandbox) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "TMPDIR="+s.temp, "RUN=plainstep run test.md --timeout 300ms --url "+s.url)
	return cmd
}

func (s *sandbox) mustExit(status int, line string) string {
	s.t.Helper()
	cmd := s.command(line)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("%s exited with %d:\n%s", line, cmd.ProcessState.ExitCode(), output)
	}
	return string(output)
}

// browsers counts the processes that use the sandbox's temporary folder.
func (s *sandbox) browsers() (count int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), s.temp) {
			count++
		}
	}
	return count
}

func (s *sandbox) await(what string, holds func() bool) {
	s.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for now := range time.Tick(time.Millisecond) {
		if holds() {
			return
		} else if now.After(deadline) {
			s.t.Fatal("waited in vain for ", what)
		}
	}
}

const threeTests = "## One\n- Click Save\n## Two\n- Click Save\n## Three\n- Click Save\n"

func TestAKillAtEachKindOfWriteLosesNothingFinished(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, `<button>Save</button>`, threeTests)
	out := filepath.Join(s.dir, result.DefaultDir)
	for _, sign := range []string{"test-results/test-one", "test.lock*", "test-results/*history*", "test-results/junit.xml*", "test-results/report.html*"} {
		_, _ = os.RemoveAll(out), os.Remove(filepath.Join(s.dir, "test.lock"))
		cmd := s.command("exec $RUN --workers 1")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		s.await(sign, func() bool { found, _ := filepath.Glob(filepath.Join(s.dir, sign)); return len(found) > 0 })
		_, _ = cmd.Process.Kill(), cmd.Wait()
		s.await("the browser to end", func() bool { return s.browsers() == 0 })

		locks := lock.NewStore()
		locks.Test(filepath.Join(s.dir, "test.md"), "One")
		stored := result.ReadDir(out)
		_, historyErr := history.Read(out)
		if problems := locks.Save(nil); len(problems) > 0 || historyErr != nil || sign != "test-results/test-one" && (stored.Damaged != nil || len(stored.Tries) != 3) {
			t.Errorf("killed at %s: %d results, %v, %v, %q", sign, len(stored.Tries), stored.Damaged, historyErr, problems)
		}
	}
	// The profiles of killed runs are swept by the next one, once they are too old to belong to a run that is starting.
	stale, _ := filepath.Glob(filepath.Join(s.temp, "*"))
	for _, path := range stale {
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}
	s.mustExit(0, "$RUN")
	if left, _ := os.ReadDir(s.temp); len(left) > 0 || len(stale) == 0 || s.browsers() > 0 {
		t.Errorf("%v is left of %v", left, stale)
	}
}

func TestResultsThatCannotBeWrittenAreNeverAPass(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, `<button>Save</button>`, threeTests)
	if output := s.mustExit(exitMachine, "$RUN --out /proc/results"); !strings.Contains(output, "can't write results") {
		t.Error(output)
	}
	// A limit on the size of files fills the disk for plainstep alone.
	path, _ := browser.Find("")
	s.write("free-headless", fmt.Sprintf("#!/bin/sh\nulimit -S -f unlimited\nexec %q \"$@\"", path), 0o700)
	if output := s.mustExit(exitMachine, "ulimit -S -f 1; $RUN --browser ./free-headless --evidence all"); !strings.Contains(output, "can't write results") {
		t.Error(output)
	}
	partial, _ := filepath.Glob(filepath.Join(s.dir, result.DefaultDir, "*", "*.partial"))
	if left, _ := os.ReadDir(s.temp); len(left)+len(partial) > 0 || s.browsers() > 0 {
		t.Errorf("%v and %v are left", left, partial)
	}
	s.mustExit(0, "$RUN")
}

func TestAPlantedSecretIsInNoOutput(t *testing.T) {
	t.Parallel()
	const planted = `Zq8 x&y/Wm3`
	s := newSandbox(t, `<label>Password <input id=p type=password></label>
		<button onclick="o.textContent='Hello '+p.value; history.pushState(0,'','?p='+encodeURIComponent(p.value)); console.error(p.value, btoa(p.value)); fetch('/x'+location.search)">Enter</button><p id=o></p>`,
		"## Before each\n- Type \""+planted+"\" into Password\n- Click the Enter button\n## Passes\n- I should see \"Hello\"\n## Fails\n- I should see \"Goodbye\"\n")
	everything := s.mustExit(exitFailed, "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md $RUN -v --evidence all --a11y")
	everything += s.mustExit(0, "plainstep explain test-results --json; plainstep explain test-results --model llamacpp --dry-run; true")
	_ = filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); filepath.Base(path) != "test.md" {
			everything += string(data)
		}
		return nil
	})
	if !strings.Contains(everything, "Hello ********") {
		t.Fatal("the page did not echo the secret")
	}
	for _, form := range []string{"x&y/Wm3", "x&amp;y/Wm3", url.QueryEscape("x&y/Wm3"), `x\u0026y/Wm3`, base64.RawStdEncoding.EncodeToString([]byte(planted))} {
		if at := strings.Index(everything, form); at >= 0 {
			t.Errorf("the secret is in …%s…", everything[max(0, at-150):min(len(everything), at+40)])
		}
	}
}

func TestTheAppEndsWithAKilledRun(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, "", threeTests)
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer down.Close()
	s.url = down.URL
	s.write("plainstep.yaml", `start: sh -c 'trap "rm up; exit" TERM; touch up; sleep 60 & wait'`, 0o600)
	isUp := func() bool { _, err := os.Stat(filepath.Join(s.dir, "up")); return err == nil }
	cmd := s.command("exec $RUN")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s.await("the app to start", isUp)
	_, _ = cmd.Process.Kill(), cmd.Wait()
	s.await("the app to end", func() bool { return !isUp() })
}

func TestADashboardKilledAmidItsWritesKeepsWhatItAccepted(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, `<button>Save</button>`, "")
	const token = "a-token-for-these-tests"
	cmd := s.command("PLAINSTEP_TOKEN=" + token + " exec plainstep serve --addr 127.0.0.1:0 --data data --workers 1 >said")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cmd.Process.Kill() }()
	var address []byte
	s.await("the dashboard", func() bool {
		said, _ := os.ReadFile(filepath.Join(s.dir, "said"))
		address = regexp.MustCompile(`http://[\d.:]+`).Find(said)
		return address != nil
	})
	var accepted atomic.Int32
	var senders sync.WaitGroup
	for range 4 {
		senders.Go(func() {
			for {
				request, _ := http.NewRequest(http.MethodPost, string(address)+"/api/runs", strings.NewReader(`{"url": "`+s.url+`", "steps": "Click Save"}`))
				request.Header.Set("Authorization", "Bearer "+token)
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					return
				}
				if _ = response.Body.Close(); response.StatusCode == http.StatusCreated {
					accepted.Add(1)
				}
			}
		})
	}
	s.await("a stream of runs", func() bool { return accepted.Load() >= 100 })
	_, _ = cmd.Process.Kill(), cmd.Wait()
	senders.Wait()
	s.await("the browser to end", func() bool { return s.browsers() == 0 })

	db, err := store.OpenFolder(t.Context(), filepath.Join(s.dir, "data"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	runs, err := db.Runs(t.Context(), store.Filter{Limit: 10_000})
	if err != nil || len(runs) < int(accepted.Load()) {
		t.Errorf("%d of %d runs are stored: %v", len(runs), accepted.Load(), err)
	}
	for _, run := range runs {
		if record, err := db.Record(t.Context(), run.ID); err != nil || run.JobID == 0 || run.State == store.Passed && len(record) == 0 {
			t.Errorf("%+v is half written: %v", run, err)
		}
	}
}
