package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"plainstep": func() { os.Exit(Main()) }})
}

// TestScripts runs the command as its users do, in a real browser. Each script's folder "site" is served at $URL,
// where a model also answers everything with its file "reply.json", and a stand-in for GitHub saves a comment as "comment.json".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               serveSite,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await},
	})
}

func serveSite(env *testscript.Env) error {
	var visits atomic.Int64
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(env.WorkDir+"/site")))
	mux.HandleFunc("/down", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	mux.HandleFunc("/count", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "<!doctype html><p>Visit %d", visits.Add(1))
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		reply, _ := os.ReadFile(env.WorkDir + "/reply.json")
		_, _ = w.Write(reply)
	})
	mux.HandleFunc("/repos/o/r/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			_ = os.WriteFile(env.WorkDir+"/comment.json", body, 0o600)
		}
		_, _ = io.WriteString(w, "[]")
	})
	server := httptest.NewServer(mux)
	env.Defer(server.Close)
	env.Setenv("URL", server.URL)
	env.Setenv("HOME", env.WorkDir+"/.tmp")
	env.Setenv("PLAINSTEP_BROWSER", os.Getenv("PLAINSTEP_BROWSER"))
	return nil
}

// exits runs plainstep with the arguments after the first, which is the status that it must end with.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec("plainstep", args[1:]...)
	if ended, ok := errors.AsType[*exec.ExitError](err); ok {
		status = ended.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// await waits until a file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	deadline := time.Now().Add(time.Minute)
	for now := range time.Tick(20 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		} else if now.After(deadline) {
			ts.Fatalf("%v", err)
		}
	}
}
