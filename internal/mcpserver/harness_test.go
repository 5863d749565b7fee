package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/suite"
)

var browsers *suite.Browsers

func TestMain(m *testing.M) {
	var err error
	if browsers, err = suite.Launch(context.Background(), browser.Options{}); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer browsers.Close()
	m.Run()
}

type args = map[string]any

// agent is a client of a server whose project is a fresh folder, and whose one domain is a small app.
type agent struct {
	*mcp.ClientSession
	t        *testing.T
	server   *Server
	app      *http.ServeMux
	url      string
	progress chan string
}

func newAgent(t *testing.T, options Options) *agent {
	t.Chdir(t.TempDir())
	a := &agent{t: t, app: http.NewServeMux(), progress: make(chan string, 100)}
	a.app.Handle("/{$}", browsertest.Page(`<title>Notes</title><h1>Notes</h1><a href="/about">About</a> <a href="/help">Help</a>
		<label>Password <input type="password"></label> <label>Photo <input type="file"></label>
		<button onclick="out.textContent = 'Unlocked'">Unlock</button><p id="out">Locked</p>`))
	a.app.Handle("/about", browsertest.Page(`<title>About</title><h1>Who we are</h1><a href="/">Home</a>`))
	a.app.Handle("/help", browsertest.Page(`<title>Help</title><h1>Questions</h1><details><summary>Why</summary>Because</details>`))
	site := httptest.NewServer(a.app)
	t.Cleanup(site.Close)
	a.url, options.Project, options.Note = site.URL, project.Open(""), func(text string) { t.Log(text) }
	options.Project.Browsers, options.Project.Defaults.URL, options.Project.Timeout = browsers, site.URL, time.Second
	var err error
	if a.server, err = New(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.server.Close)
	ours, theirs := mcp.NewInMemoryTransports()
	go func() { _ = a.server.Run(t.Context(), theirs) }()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { a.progress <- r.Params.Message },
	})
	if a.ClientSession, err = client.Connect(t.Context(), ours, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

// call checks whether a tool fails and that its reply holds each of wanted, and returns the reply.
func (a *agent) call(fails bool, name string, arguments args, wanted ...string) (text string, fields args) {
	a.t.Helper()
	answer, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		a.t.Fatal(err)
	}
	text = answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError != fails {
		a.t.Fatalf("%s %v: isError is %v:\n%s", name, arguments, answer.IsError, text)
	}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			a.t.Errorf("%s %v: no %q in:\n%s", name, arguments, want, text)
		}
	}
	fields, _ = answer.StructuredContent.(args)
	return text, fields
}

func (a *agent) ok(name string, arguments args, wanted ...string) (string, args) {
	a.t.Helper()
	return a.call(false, name, arguments, wanted...)
}

func (a *agent) refused(name string, arguments args, wanted ...string) string {
	a.t.Helper()
	text, _ := a.call(true, name, arguments, wanted...)
	return text
}

func steps(lines ...string) args { return args{"page": "p1", "steps": lines} }

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(15 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that " + what)
		}
	}
}
