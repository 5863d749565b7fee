//go:build unix

package project_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep"
	"github.com/plainstep/plainstep/internal/cli"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/result"
)

// The test binary stands in for plainstep, and for a user's go test.
func TestMain(m *testing.M) {
	switch os.Getenv("DOOR") {
	case "binary":
		os.Exit(cli.Main())
	case "go":
		testing.Main(regexp.MatchString, []testing.InternalTest{{Name: "TestFiles", F: func(t *testing.T) {
			t.Cleanup(plainstep.Close)
			plainstep.Run(t, "")
		}}}, nil, nil)
	}
	os.Exit(m.Run())
}

// folder is a user's project, whose tests are in e2e/shop.md.
type folder struct {
	t        *testing.T
	dir, url string
	env      []string
	// saved is the id of the dashboard's copy of the tests.
	saved string
}

// outcome is what came of a run through a door.
type outcome struct {
	tries  []*result.Test
	output string
}

// doors runs a project's tests in each way that there is.
var doors = map[string]func(*folder) outcome{
	"CLI":       func(f *folder) outcome { return f.results(f.output(f.command("binary", "run"))) },
	"Go":        func(f *folder) outcome { return f.results(f.output(f.command("go", "-test.v"))) },
	"MCP":       (*folder).throughMCP,
	"dashboard": (*folder).throughDashboard,
}

const token = "a-token-for-the-dashboard"

func (f *folder) must(err error) {
	if err != nil {
		f.t.Helper()
		f.t.Fatal(err)
	}
}

func (f *folder) write(name, text string) {
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(text), 0o700))
}

func (f *folder) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(text)
}

func (f *folder) has(name string) bool {
	_, err := os.Stat(filepath.Join(f.dir, name))
	return err == nil
}

func (f *folder) command(door string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	f.must(err)
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = f.dir, append(append(os.Environ(), "DOOR="+door, "CI=", "GITHUB_ACTIONS=", "PLAINSTEP_TOKEN="+token), f.env...)
	return cmd
}

func (f *folder) output(cmd *exec.Cmd) string {
	output, _ := cmd.CombinedOutput()
	return string(output)
}

func (f *folder) results(output string) outcome {
	o := outcome{output: output}
	for _, try := range result.ReadDir(f.dir).Tries {
		o.tries = append(o.tries, try.Test)
	}
	return o
}

func (f *folder) throughMCP() outcome {
	var log bytes.Buffer
	cmd := f.command("binary", "mcp")
	cmd.Stderr = &log
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(f.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return outcome{output: log.String()}
	}
	answer, err := session.CallTool(f.t.Context(), &mcp.CallToolParams{Name: "tests_run", Arguments: map[string]any{}})
	_ = session.Close()
	f.must(err)
	return f.results(log.String() + answer.Content[0].(*mcp.TextContent).Text)
}

func (f *folder) throughDashboard() (o outcome) {
	var log bytes.Buffer
	cmd := f.command("binary", "serve", "--addr", "127.0.0.1:0")
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	f.must(cmp.Or(err, cmd.Start()))
	defer func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		o.output += log.String()
	}()
	var address string
	for lines := bufio.NewScanner(stdout); address == "" && lines.Scan(); o.output += lines.Text() {
		if _, rest, found := strings.Cut(lines.Text(), "The dashboard is at "); found {
			address, _, _ = strings.Cut(rest, ",")
		}
	}
	if address == "" {
		return o
	}
	var answer struct {
		ID, State string
		Record    jobs.Record
	}
	call := func(method, path string, body any) {
		encoded, _ := json.Marshal(body)
		request, _ := http.NewRequestWithContext(f.t.Context(), method, address+path, bytes.NewReader(encoded))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		f.must(err)
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		if response.StatusCode >= http.StatusBadRequest || json.Unmarshal(text, &answer) != nil {
			f.t.Fatalf("%s: %s", path, text)
		}
	}
	if f.saved == "" {
		call("POST", "/api/tests", map[string]string{"name": "Shop", "url": f.url, "steps": f.read("e2e/shop.md")})
		f.saved = answer.ID
	}
	for call("POST", "/api/tests/"+f.saved+"/runs", struct{}{}); answer.State == "queued" || answer.State == "running"; time.Sleep(200 * time.Millisecond) {
		call("GET", "/api/runs/"+answer.ID, nil)
	}
	for _, test := range answer.Record.Tests {
		for _, try := range test.Tries {
			o.tries = append(o.tries, try.Test)
		}
	}
	return o
}
