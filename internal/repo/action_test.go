//go:build !windows

package repo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// job runs the commands of action.yml as GitHub's runner does. Whether a step's condition holds is for a test to say.
type job struct {
	*machine
	t      *testing.T
	values map[string]string
	action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
			}
		}
	}
}

func newJob(t *testing.T, values map[string]string) *job {
	j := &job{machine: newMachine(t, releases(t), "Linux x86_64"), t: t, values: values}
	text, err := os.ReadFile("../../action.yml")
	check(t, err)
	check(t, yaml.Unmarshal(text, &j.action))
	j.env = append(j.env, "GITHUB_ACTION_PATH="+root(t), "RUNNER_TEMP="+j.home, "GITHUB_PATH="+filepath.Join(j.home, "path"))
	return j
}

func (j *job) evaluate(expression string) string {
	name := strings.Trim(expression, "${} ")
	if value, given := j.values[name]; given {
		return value
	}
	input, declared := j.action.Inputs[strings.TrimPrefix(name, "inputs.")]
	if !declared {
		j.t.Fatalf("%s has no value", expression)
	}
	if strings.HasPrefix(input.Default, "${{") {
		return j.evaluate(input.Default)
	}
	return input.Default
}

func (j *job) step(id string, env ...string) (output string, status int) {
	for _, step := range j.action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			j.t.Fatalf("a shell would read the value of an expression as code in: %s", step.Run)
		}
		if step.ID != id {
			continue
		}
		for name, expression := range step.Env {
			env = append(env, name+"="+j.evaluate(expression))
		}
		if added, err := os.ReadFile(filepath.Join(j.home, "path")); err == nil {
			j.path = strings.TrimSpace(string(added)) + ":" + j.path
		}
		return j.run(env, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	}
	j.t.Fatalf("there is no step %q", id)
	return "", 0
}

func (j *job) expect(id string, env []string, wantStatus int, want string) {
	j.t.Helper()
	if output, status := j.step(id, env...); status != wantStatus || !strings.Contains(output, want) {
		j.t.Errorf("%s: got status %d and %q, want %d and %q", id, status, output, wantStatus, want)
	}
}

func TestTheActionPassesItsInputsAsTextAndItsTokenOnlyToTheComment(t *testing.T) {
	j := newJob(t, map[string]string{
		"github.action_ref": "v1.0.0", "github.token": "token-1", "inputs.url": "http://localhost:3000/?a=$(id)&b",
		"inputs.tests": "my tests/*\r\n\n  --help\n", "inputs.args": "--grep=it's `id`; \\d\n--retries=1",
	})
	j.expect("install", nil, 0, "Installed plainstep v1.0.0")
	j.expect("run", nil, 0, "[v1.0.0-linux-amd64][][run][--frozen][--url=http://localhost:3000/?a=$(id)&b]"+
		"[--grep=it's `id`; \\d][--retries=1][--out=test-results][--][my tests/*][--help]")
	j.expect("comment", nil, 0, "[token-1][explain][test-results][--pr-comment]")
}

func TestFailedTestsFailTheActionAndARefusedCommentOnlyWarns(t *testing.T) {
	j := newJob(t, map[string]string{"github.action_ref": "v1", "github.token": "token-1"})
	j.expect("install", nil, 0, "Installed plainstep v1.1.0")
	j.expect("run", []string{"STATUS=1"}, 1, "[run][--frozen][--out=test-results][--]")
	j.expect("comment", []string{"STATUS=3"}, 0, "::warning")
}

func TestTheActionStopsAtABadInputOrArchive(t *testing.T) {
	newJob(t, map[string]string{"github.action_ref": "main", "inputs.comment": "yes"}).expect("install", nil, 2, "true or false")
	newJob(t, map[string]string{"github.action_ref": "v1.0.0", "inputs.version": "v0.9.0"}).expect("install", nil, 1, "checksum")
}
