//go:build unix

package project_test

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

// planted matches every secret of this test, even as a folder's name or a lock would reword it.
var planted = regexp.MustCompile(`(?i)zqx(-[a-z]{3}|#|4lm)`)

// The page puts its tokens together, since exploring saves its HTML.
const leakyShop = `<title>Shop</title><h1>Order ORD-2031-000123</h1><label>Password <input type=password id=p></label><button onclick="go()">Sign in</button>
<a id=link href="/">Your link</a><p id=said></p><script>
const made = kind => kind + ['Z', 'qx4Lm92Wv3Tn8'].join(''), all = 'cookie stored header query fragment'.split(' ').map(made).join(' ');
async function go() {
	document.cookie = 'shop=' + made('cookie');
	localStorage.state = JSON.stringify({accessToken: made('stored')});
	await fetch('/refuse?code=' + made('query'), {headers: {Authorization: 'Bearer ' + made('header')}});
	history.replaceState(0, '', '#id_token=' + made('fragment'));
	console.error('lost', all, p.value, 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ.' + made('jwt'));
	link.href = '/?sig=' + made('link');
	said.textContent = 'Welcome ' + [all, p.value, localStorage.token, await (await fetch('/me')).text()].join(' ');
}</script>`

const leakyTests = `## Signs in with zqx-title
- Mock /me with '{"apiKey": "zqx-mock"}'
- Run the script ` + "`localStorage.setItem('token', 'zqx-script')`" + `
- Type "zqx-title" into Password
- Click Sign in
- Expect the page to show "Welcome"
- Hover over "Your link"

## Rows
- Click Password
- Type ${word}
- Click Sign in
- Send POST to /refuse with '{"password": "zqx-sent"}'
- Type "zqx-key" into "API key"
- Type "zqx-german" into Passwort
- Type "Zqx-looks-1" into Nowhere
- Type "Blue mug" into Search

| word |
| --- |
| zqx-row |

## Misspelt
- Go to /?token=zqx-address
- Click Sign in
- Type "zqx-misspelt" into "Old pasword"
`

// leaky is a project whose app, model and GitHub are one server. It keeps all that leaves plainstep.
type leaky struct {
	*folder
	mu     sync.Mutex
	heard  map[string]string
	inputs map[string]bool
}

func (l *leaky) hear(where, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard[where] += text + "\n"
}

func (l *leaky) give(name, text string) {
	l.write(name, text)
	l.inputs[name] = true
}

func (l *leaky) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch path := r.URL.Path; {
	case path == "/refuse":
		http.Error(w, `{"refresh_token": "zqx-answer", "error": "out of stock"}`, http.StatusInternalServerError)
	case strings.HasPrefix(path, "/v1/"):
		l.hear("prompts", string(body))
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "none"}}]}`)
	case strings.HasPrefix(path, "/repos/"):
		l.hear("comment", string(body))
		_, _ = io.WriteString(w, "[]")
	case path == "/down":
		w.WriteHeader(http.StatusBadGateway)
	case path == "/":
		browsertest.Page(leakyShop)(w, r)
	}
}

func newLeaky(t *testing.T) *leaky {
	l := &leaky{folder: &folder{t: t, dir: t.TempDir()}, heard: map[string]string{}, inputs: map[string]bool{}}
	server := httptest.NewServer(l)
	t.Cleanup(server.Close)
	l.url = server.URL
	l.env = []string{
		"PLAINSTEP_MODEL_URL=" + l.url + "/v1/", "SHOP_TOKEN=zqx-environment", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary.md",
		"GITHUB_API_URL=" + l.url, "GITHUB_REPOSITORY=o/r", "GITHUB_TOKEN=unused",
	}
	l.give("plainstep.yaml", "url: "+l.url+"\ntests: [e2e]\ntimeout: 1s\nevidence: all\nmodel: openai:small\nheaders: {X-Api-Key: zqx-header}\n")
	l.give("e2e/shop.md", leakyTests)
	return l
}

func (l *leaky) through(door string) {
	o := doors[door](l.folder)
	tries, _ := json.Marshal(o.tries)
	if l.hear("output", o.output+string(tries)); len(o.tries) != 3 {
		l.t.Fatalf("%d tests ran:\n%s", len(o.tries), o.output)
	}
}

func (l *leaky) plainstep(args ...string) { l.hear("output", l.output(l.command("binary", args...))) }

// drivePage uses the tools with which an agent writes a test.
func (l *leaky) drivePage() {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(l.t.Context(), &mcp.CommandTransport{Command: l.command("binary", "mcp")}, nil)
	l.must(err)
	defer session.Close()
	for _, call := range [][2]string{
		{"page_open", `{"url": "` + l.url + `"}`},
		{"page_do", `{"page": "p1", "steps": ["Type \"zqx-agent\" into Password", "Click Sign in"]}`},
		{"page_do", `{"page": "p1", "steps": ["Tpye \"zqx-slip\" into Password"]}`},
		{"page_look", `{"page": "p1"}`},
		{"page_save", `{"page": "p1", "path": "saved.md", "title": "With zqx-agent"}`},
		{"tests_explain", `{}`},
	} {
		answer, err := session.CallTool(l.t.Context(), &mcp.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1])})
		l.must(err)
		text, _ := json.Marshal(answer)
		l.hear(call[0], string(text))
	}
}

// search looks for secrets in all that was written. Each expectation, as "place: text", shows that there was something to search.
func (l *leaky) search(expectations ...string) {
	l.must(fs.WalkDir(os.DirFS(l.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if l.hear("names", name); err == nil && entry.Type().IsRegular() && !l.inputs[name] && filepath.Ext(name) != ".png" {
			l.hear(name, l.read(name))
		}
		return err
	}))
	for where, text := range l.heard {
		for _, found := range planted.FindAllStringIndex(text, 3) {
			l.t.Errorf("%s holds %q", where, text[max(0, found[0]-60):min(len(text), found[1]+30)])
		}
	}
	for _, expectation := range expectations {
		if where, text, _ := strings.Cut(expectation, ": "); !strings.Contains(l.heard[where], text) {
			l.t.Errorf("%s lacks %q:\n%.2000s", where, text, l.heard[where])
		}
	}
}

func TestNoSecretLeavesByAnyDoor(t *testing.T) {
	for name, use := range map[string]func(*leaky){
		"CLI": func(l *leaky) {
			l.through("CLI")
			l.plainstep("check", "-v")
			l.plainstep("explain", "--pr-comment", "--pr", "7", "--model", "openai:small")
			l.plainstep("report", "test-results")
			l.search("output: Blue mug", "comment: The page logged", "summary.md: The page logged", "prompts: Your link", "e2e/shop.lock: lost ********",
				"test-results/junit.xml: Rows", "test-results/history.json: Signs in with ********", "names: shop-signs-in-with/")
		},
		"Go": func(l *leaky) {
			l.through("Go")
			l.search("output: out of stock", "output: ORD-2031-000123")
		},
		"MCP": func(l *leaky) {
			l.through("MCP")
			l.drivePage()
			l.search("page_look: Welcome ********", "saved.md: ${PASSWORD}", "tests_explain: Rows")
		},
		"dashboard": func(l *leaky) {
			l.through("dashboard")
			l.search("plainstep-data/plainstep.db: Welcome ********")
		},
		"exploring": func(l *leaky) {
			l.give("login.md", "- Type \"zqx-login\" into Password\n- Click Sign in\n")
			l.plainstep("explore", l.url, "--login", "login.md", "--max-steps", "2", "--strategy", "smoke")
			l.search("names: dom.html")
		},
		"before any test runs": func(l *leaky) {
			l.give("seed.sh", "echo seeded ana with zqx-title and $SHOP_TOKEN; echo postgres://app:zqx-database@db/shop; exit 1")
			l.give("plainstep.yaml", fmt.Sprintf("url: %s/down\ntests: [e2e]\nstart: sh seed.sh --password zqx-flag\n", l.url))
			l.plainstep("run")
			l.give("wrong.md", "- Go to /\n- Tpye \"zqx-mistake\" into Password\n")
			l.plainstep("run", "wrong.md", "--out", "mistaken")
			l.search("output: seeded ana with ********", "test-results/junit.xml: seed.sh", `output: Tpye "********"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			use(newLeaky(t))
		})
	}
}
