package report

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// standIn serves the comments of pull request 7, one to a page.
func standIn(t *testing.T, comments *[]comment) PullRequest {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/o/r/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		if page < len(*comments) {
			w.Header().Set("Link", `<next>; rel="next"`)
		}
		_ = json.NewEncoder(w).Encode((*comments)[page-1 : page])
	})
	mux.HandleFunc("POST /repos/o/r/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		c := comment{ID: int64(len(*comments) + 1)}
		_ = json.NewDecoder(r.Body).Decode(&c)
		*comments = append(*comments, c)
	})
	mux.HandleFunc("PATCH /repos/o/r/issues/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		_ = json.NewDecoder(r.Body).Decode(&(*comments)[id-1])
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return PullRequest{API: server.URL, Repository: "o/r", Token: "token", Number: 7}
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	comments := []comment{{ID: 1, Body: "Looks good"}, {ID: 2, Body: commentMarker + " pasted by a person"}}
	comments[1].User.Type, comments[1].User.Login = "User", "reviewer"
	pr := standIn(t, &comments)
	for _, c := range []struct {
		text          string
		create, wrote bool
	}{{"all passed", false, false}, {"one failed", true, true}, {"mended", false, true}} {
		if wrote, err := pr.Comment(t.Context(), c.text, c.create); err != nil || wrote != c.wrote {
			t.Fatalf("%s: wrote %t, %v", c.text, wrote, err)
		}
	}
	if len(comments) != 3 || !strings.HasSuffix(comments[2].Body, "mended") || !strings.HasSuffix(comments[1].Body, "person") {
		t.Errorf("got %+v", comments)
	}
	pr.Token = "weak"
	if _, err := pr.Comment(t.Context(), "x", true); err == nil || !strings.Contains(err.Error(), "pull-requests: write") {
		t.Errorf("got %v", err)
	}
}
