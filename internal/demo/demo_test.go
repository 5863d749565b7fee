package demo

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// signedIn returns a function that posts a form as one visitor, and gives the page that follows.
func signedIn(t *testing.T, server *httptest.Server) func(path, form string) string {
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	post := func(path, form string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+path, strings.NewReader(form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response, err := client.Do(request)
		if err != nil {
			t.Error(err)
			return ""
		}
		defer func() { _ = response.Body.Close() }()
		page, _ := io.ReadAll(response.Body)
		return string(page)
	}
	post("/signin", url.Values{"email": {Email}, "password": {Password}}.Encode())
	return post
}

func TestVisitorsDoNotShareData(t *testing.T) {
	server := httptest.NewServer(New(func(Mail) {}))
	defer server.Close()
	first, second := signedIn(t, server), signedIn(t, server)
	if page := first("/models/3/delete", ""); strings.Contains(page, "Spiral vase") || !strings.Contains(page, "Cable clip") {
		t.Error("the model was not deleted")
	}
	if page := second("/models/new", "name=<b>&material=PLA"); !strings.Contains(page, "Spiral vase") || !strings.Contains(page, "&lt;b&gt;") {
		t.Errorf("the second visitor got\n%s", page)
	}
}

func TestADoubleClickOnPayOrdersTwice(t *testing.T) {
	server := httptest.NewServer(New(func(Mail) {}))
	defer server.Close()
	post := signedIn(t, server)
	post("/cart", "add=teal")
	const form = "name=a&address=b&card=4242424242424242"
	var clicks sync.WaitGroup
	for range 2 {
		clicks.Go(func() {
			if answer := post("/api/orders", form); answer != "Paid" {
				t.Errorf("a click got %q", answer)
			}
		})
	}
	clicks.Wait()
	if answer := post("/api/orders", form); answer != "Your cart is empty." {
		t.Errorf("a later click got %q", answer)
	}
}

func TestAColleagueNeedsTheLinkOnceAndThenACode(t *testing.T) {
	sent := make(chan Mail, 1)
	server := httptest.NewServer(New(func(m Mail) { sent <- m }))
	defer server.Close()
	owner, colleague := signedIn(t, server), signedIn(t, server)
	owner("/team", "email=sam@example.test")
	_, token, _ := strings.Cut((<-sent).Link, "?")
	for _, step := range [][3]string{
		{"/join", "token=guess&password=long-enough", "Not found"},
		{"/join", token + "&password=long-enough", "Your account is ready."},
		{"/join", token + "&password=another-one", "Not found"},
		{"/signin", "email=sam@example.test&password=long-enough", "One more step"},
		{"/verify", "code=12345", "not the current code"},
		{"/team", "email=rui@example.test", "<title>Sign in"},
	} {
		if page := colleague(step[0], step[1]); !strings.Contains(strings.ToLower(page), strings.ToLower(step[2])) {
			t.Fatalf("%s with %s does not show %q:\n%s", step[0], step[1], step[2], page)
		}
	}
}
