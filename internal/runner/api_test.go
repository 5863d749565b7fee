package runner_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/runner"
)

func newAPI(t *testing.T) *app {
	a := newApp(t, `<button onclick="fetch('/api/orders', {method: 'POST'})">Order</button>
		<button onclick="setTimeout(() => fetch('/api/orders/7', {method: 'DELETE'}), 300)">Cancel</button><button>Browse</button>
		<a href="/other" onclick="onpagehide = () => navigator.sendBeacon('/api/bye')">Leave</a>
		<button onclick="new Worker(window.URL.createObjectURL(new Blob(['fetch(\'' + origin + '/api/work\', {method: \'POST\'})'])))">Work</button><p>Shop</p>`)
	a.show("/other", "Elsewhere")
	a.mux.HandleFunc("/api/team", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Team") != "blue" {
			http.Error(w, `{"error": "not your team"}`, http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, `{"id": 9007199254740993, "people": [{"name": "Ana"}, {"name": "Rui"}], "roles": ["admin"], "token": "tk-81724hhd", "boss": null}`)
	})
	a.mux.HandleFunc("/api/tokens", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"name": "ci", "sha1": "53750827949122ae4b364877"}`)
	})
	a.mux.HandleFunc("/api/page", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<h1>Sign in</h1>") })
	return a
}

func TestAnswersAndRequestsAreChecked(t *testing.T) {
	t.Parallel()
	const team = `Send GET to /api/team with header "X-Team" set to "blue" / `
	for list, fails := range map[string]string{
		team + `Expect the response status to be 200`:                                                                      "",
		team + `Expect the response status to be 403`:                                                                      "200",
		`Send GET to /api/team / Expect the response status to be 403`:                                                     "",
		`Send GET to /api/team with header "X-Team" set to "red"`:                                                          "403",
		`Send GET to /api/team / Expect the response status to be 401`:                                                     "403",
		team + `Expect "people.0.name" in the response to be "Ana"`:                                                        "",
		team + `Expect "people.1.name" in the response to be "Ana"`:                                                        "Rui",
		team + `Expect "people.0.name" in the response to be "An"`:                                                         "Ana",
		team + `Expect "people.1.name" in the response not to be "Ana"`:                                                    "",
		team + `Expect "people.5.name" in the response not to be "Ana"`:                                                    "people",
		team + `Expect "persons.0.name" in the response to be "Ana"`:                                                       "persons",
		team + `Expect "people" in the response not to be "Ana"`:                                                           "several values",
		team + `Expect "people.#" in the response to be at least 2`:                                                        "",
		team + `Expect "people.#" in the response to be at least 3`:                                                        `"2"`,
		team + `Expect "id" in the response to be 9007199254740993`:                                                        "",
		team + `Expect "id" in the response to be 9007199254740992`:                                                        "9007199254740993",
		team + `Expect "roles" in the response to contain "admin"`:                                                         "",
		team + `Expect "roles" in the response to contain "adm"`:                                                           "admin",
		team + `Expect "password" in the response not to exist`:                                                            "",
		team + `Expect "boss" in the response not to exist`:                                                                "null",
		team + `Expect the response to contain "Rui"`:                                                                      "",
		team + `Expect the response to contain "Shop"`:                                                                     "answered",
		team + `Remember "people.1.name" from the response as who / Expect "people.1.name" in the response to be "${who}"`: "",
		team + `Remember "order" from the response as order`:                                                               "order",
		team + `Remember "boss" from the response as boss`:                                                                 "null",
		`Send GET to /api/page / Expect "id" in the response to be 1`:                                                      "not JSON",
		`Expect "id" in the response to be 1`:                                                                              "Send",

		`Click Order / Expect a POST to /api/orders to have been sent`:                                                                 "",
		`Click Browse / Expect a POST to /api/orders to have been sent`:                                                                "no POST",
		`Go to /app / Go offline / Click Order / Expect a POST to /api/orders to have been sent`:                                       "never left",
		`Block /api/orders / Click Order / Expect no POST to /api/orders to have been sent`:                                            "never left",
		`Click Leave / Expect no POST to /api/bye to have been sent`:                                                                   "has sent POST",
		`Click Work / Expect no POST to /api/work to have been sent`:                                                                   "has sent POST",
		`Send POST to /api/team with headers "A" set to "b" and "X-Team" set to "blue" and body '{"a": 1}'`:                            "",
		`Send POST to /api/team with header "X-Team: blue" with '{"a": 1}'`:                                                            "",
		`Click Order / Expect a PUT to /api/orders to have been sent`:                                                                  "no PUT",
		`Click Order / Expect a POST to /api/order to have been sent`:                                                                  "no POST",
		`Send POST to /api/orders / Expect a POST to /api/orders to have been sent`:                                                    "no POST",
		`Click Order / Click Order / Expect a POST to /api/orders to have been sent once`:                                              "2 times",
		`Click Browse / Expect no DELETE to /api/orders/* to have been sent`:                                                           "",
		`Click Cancel / Expect no DELETE to /api/orders/* to have been sent`:                                                           "has sent DELETE",
		`Click Order / Expect a POST to /api/orders to have been sent / Click Browse / Expect a POST to /api/orders to have been sent`: "no POST",
	} {
		t.Run(list, func(t *testing.T) {
			t.Parallel()
			mustEnd(t, newAPI(t).run(t, steps(t, list), runner.Options{}), fails)
		})
	}
}

func TestAnErrorStatusThatNoStepChecksFailsTheSend(t *testing.T) {
	t.Parallel()
	record := newAPI(t).run(t, steps(t, `Send GET to /api/team / Expect "Shop" to be visible`), runner.Options{})
	if len(record.NotRun) != 1 || !strings.Contains(record.Error, "403") {
		t.Errorf("got %s, without %q", record.Error, record.NotRun)
	}
}

func TestATokenFromAResponseIsASecret(t *testing.T) {
	t.Parallel()
	record := newAPI(t).run(t, steps(t, `Send GET to /api/team with header "X-Team" set to "blue" / Remember "token" from the response as pass / `+
		`Send GET to /api/team with header "Authorization" set to "Bearer ${pass}"`), runner.Options{})
	if mustFail(t, record, "403"); strings.Contains(asJSON(record), "tk-81724hhd") {
		t.Errorf("the token is in %s", asJSON(record))
	}
}

func TestWhatAnAddressForTokensHandsOutIsASecret(t *testing.T) {
	t.Parallel()
	record := newAPI(t).run(t, steps(t, `Send POST to /api/tokens / Expect the response to contain "deploy"`), runner.Options{})
	if mustFail(t, record, "ci"); strings.Contains(asJSON(record), "53750827949122ae4b364877") {
		t.Errorf("the token is in %s", asJSON(record))
	}
}
