//go:build unix

package project_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/result"
)

// trial is one run of a project through a door, with all that the app has heard.
type trial struct {
	*folder
	outcome
	mu    sync.Mutex
	heard string
}

func (x *trial) hear(text string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.heard += text + "\n"
}

func hears(text string) func(*trial) bool {
	return func(x *trial) bool { x.mu.Lock(); defer x.mu.Unlock(); return strings.Contains(x.heard, text) }
}

func says(text string) func(*trial) bool {
	return func(x *trial) bool { return strings.Contains(x.outcome.output, text) }
}

func records(title string, holds func(*result.Test) bool) func(*trial) bool {
	return func(x *trial) bool {
		return slices.ContainsFunc(x.tries, func(t *result.Test) bool { return t.Test == title && holds(t) })
	}
}

func leaves(name string) func(*trial) bool { return func(x *trial) bool { return x.has(name) } }

func ranInTurn(x *trial) bool {
	tries := slices.SortedFunc(slices.Values(x.tries), func(a, b *result.Test) int { return a.StartedAt.Compare(b.StartedAt) })
	for i := 1; i < len(tries); i++ {
		if tries[i].StartedAt.Sub(tries[i-1].StartedAt).Milliseconds() < tries[i-1].DurationMs {
			return false
		}
	}
	return len(tries) > 1
}

type setting struct {
	// Settings that get in each other's way are tried in groups of their own.
	group, key, value string
	shows             func(*trial) bool
	// except names the doors at which, as the docs say, it has no effect; refused those that stop with an error.
	except, refused string
}

var settings = []setting{
	{key: "url", value: "$URL", shows: hears("GET /")},
	{key: "tests", value: "[e2e]", shows: records("Greets", func(t *result.Test) bool { return true }), except: "dashboard"},
	{key: "out", value: "found", shows: leaves("found/junit.xml"), except: "Go dashboard"},
	{key: "viewport", value: "801x600", shows: hears("width=801")},
	{key: "locale", value: "de-DE", shows: hears("language=de-DE")},
	{key: "timezone", value: "Asia/Tokyo", shows: hears("zone=Asia/Tokyo")},
	{key: "timeout", value: "700ms", shows: records("Fails", func(t *result.Test) bool {
		return t.Failure != nil && slices.Contains(t.Failure.Notes, "looked for 700ms on /")
	})},
	{key: "retries", value: "1", shows: records("Fails", func(t *result.Test) bool { return t.Retry == 1 })},
	{key: "workers", value: "1", shows: ranInTurn, except: "Go dashboard"},
	{key: "evidence", value: "all", shows: records("Greets", func(t *result.Test) bool { return t.Steps[0].Screenshot != "" })},
	{key: "a11y", value: "true", shows: records("Greets", func(t *result.Test) bool {
		return slices.ContainsFunc(t.Findings, func(f result.Finding) bool { return f.Kind == result.Accessibility })
	})},
	{key: "fail-on", value: "[exception]", shows: records("Throws", func(t *result.Test) bool { return t.FailedOn != nil && t.Status == result.Failed })},
	{key: "vars", value: "{WHO: ana}", shows: hears("who=ana"), except: "dashboard"},
	{key: "headers", value: "{X-Team: blue}", shows: hears("X-Team: blue")},
	{key: "basic-auth", value: "gate:keeper", shows: hears("Authorization: Basic Z2F0ZTprZWVwZXI=")},
	{key: "self-signed", value: "true", shows: hears("over TLS")},
	{key: "start", value: "touch started; sleep 60", shows: leaves("started")},
	{key: "browser", value: "./browser", shows: leaves("launched")},

	{group: "phone", key: "mail", value: "$URL", shows: hears("GET /api/v1/messages")},
	{group: "phone", key: "device", value: "pixel 5", shows: hears("Android")},
	{group: "phone", key: "model", value: "openai:small", shows: hears(`"model":"small"`), except: "Go"},
	{group: "phone", key: "resolve", value: "model", shows: hears("POST /v1/chat/completions"), except: "Go"},
	{group: "renamed", key: "heal", value: "fail", shows: records("Greets", func(t *result.Test) bool {
		return slices.ContainsFunc(t.Steps, func(s result.Step) bool { return s.Trouble == result.BadHeal })
	})},
	{group: "proxy", key: "proxy", value: "$PROXY", shows: hears("X-Proxied"), refused: "MCP dashboard"},
	{group: "slow", key: "start-timeout", value: "200ms", shows: says("within 200ms")},
	{group: "newer", key: "version", value: "2", shows: says("upgrade it")},
}

func TestEverySettingHoldsAtEveryDoor(t *testing.T) {
	groups := map[string][]setting{}
	for _, s := range settings {
		groups[s.group] = append(groups[s.group], s)
	}
	for _, key := range config.Keys() {
		if !slices.ContainsFunc(settings, func(s setting) bool { return s.key == key }) {
			t.Errorf("%s is not in the table", key)
		}
	}
	for _, door := range slices.Sorted(maps.Keys(doors)) {
		for group, own := range groups {
			t.Run(door+"/"+cmp.Or(group, "main"), func(t *testing.T) {
				t.Parallel()
				x := try(t, door, group, own)
				for _, s := range own {
					switch {
					case strings.Contains(s.refused, door):
						if !says(s.key+" of ")(x) || len(x.tries) > 0 {
							t.Errorf("%s was not refused:\n%s", s.key, x.outcome.output)
						}
					case !strings.Contains(s.except, door) && !s.shows(x):
						t.Errorf("%s has had no effect:\n%s", s.key, x.outcome.output)
					}
				}
			})
		}
	}
	t.Run("with none", func(t *testing.T) {
		t.Parallel()
		x := try(t, "CLI", "none", nil)
		for _, s := range settings {
			if s.key != "url" && s.key != "tests" && s.shows(x) {
				t.Errorf("%s seems to hold even when it is not set", s.key)
			}
		}
	})
}

const shop = `<h1>Shop</h1><input><button id="go" onclick="this.after('Hello')">%s</button> <button onclick="this.after('Done'); broken()">Crash</button>
<script>fetch('/seen?width=' + innerWidth + '&language=' + navigator.language + '&zone=' + Intl.DateTimeFormat().resolvedOptions().timeZone)</script>`

func (x *trial) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.Contains(x.read("plainstep.yaml"), "start:") && !x.has("started") {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	request, _ := httputil.DumpRequest(r, true)
	if x.hear(string(request)); r.TLS != nil {
		x.hear("over TLS")
	}
	if r.Method == http.MethodPost {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "{}"}}]}`)
		return
	}
	browsertest.Page(fmt.Sprintf(shop, map[bool]string{false: "Greet", true: "Wave"}[x.has("renamed")]))(w, r)
}

func try(t *testing.T, door, group string, own []setting) *trial {
	x := &trial{folder: &folder{t: t, dir: t.TempDir()}}
	app := httptest.NewUnstartedServer(x)
	if t.Cleanup(app.Close); group == "" {
		app.StartTLS()
	} else {
		app.Start()
	}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.Header.Set("X-Proxied", "yes") }})
	t.Cleanup(proxy.Close)
	x.url, x.env = app.URL, []string{"PLAINSTEP_MODEL_URL=" + app.URL + "/v1/"}

	yaml, tests := "", "## Greets\n- Click Greet\n- Expect the page to show \"Hello\"\n"
	switch group {
	case "", "none":
		tests += "## Throws\n- Click Crash\n## Fails\n- Expect the page to show \"Goodbye\"\n"
	case "slow":
		yaml = "start: sleep 60\n"
	}
	if group != "" {
		yaml += "url: $URL\ntimeout: 2s\n"
	} else if x.write("stray.md", "- Frobnicate\n"); door != "dashboard" {
		tests += "## Asks\n- Go to /?who=${WHO}\n"
	}
	for _, s := range own {
		yaml += s.key + ": " + s.value + "\n"
	}
	chromium, err := browser.Find("")
	x.must(err)
	x.write("browser", fmt.Sprintf("#!/bin/sh\ntouch '%s/launched'\nexec '%s' \"$@\"\n", x.dir, chromium))
	x.write("plainstep.yaml", strings.NewReplacer("$URL", app.URL, "$PROXY", proxy.URL).Replace(yaml))
	x.write("e2e/shop.md", tests)
	if group == "renamed" {
		// go test reads locks, but writes none.
		doors[strings.Replace(door, "Go", "CLI", 1)](x.folder)
		x.write("renamed", "")
	}
	x.outcome = doors[door](x.folder)
	return x
}
