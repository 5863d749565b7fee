package report

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// commentMarker begins plainstep's comment, and is how it is found again.
	commentMarker   = "<!-- plainstep -->"
	maxCommentPages = 100
	maxReplyBytes   = 32 << 20
	requestLimit    = 30 * time.Second
)

// PullRequest is a pull request on GitHub, and the means to comment on it.
type PullRequest struct {
	// API is the address of the REST API, and Repository reads "owner/name".
	API, Repository, Token string
	Number                 int
}

type comment struct {
	ID   int64
	Body string
	User struct{ Login, Type string }
}

// Comment puts Markdown into plainstep's one comment. If there is none yet, it is made only when create is set.
// It reports whether it wrote anything.
func (pr PullRequest) Comment(ctx context.Context, markdown string, create bool) (bool, error) {
	id, err := pr.findComment(ctx)
	body := map[string]string{"body": commentMarker + "\n" + markdown}
	switch {
	case err != nil || id == 0 && !create:
		return false, err
	case id == 0:
		_, err = pr.call(ctx, http.MethodPost, fmt.Sprintf("/repos/%s/issues/%d/comments", pr.Repository, pr.Number), body, nil)
	default:
		_, err = pr.call(ctx, http.MethodPatch, fmt.Sprintf("/repos/%s/issues/comments/%d", pr.Repository, id), body, nil)
	}
	return err == nil, err
}

// findComment counts the pages itself, so that the token goes to no address that a reply names.
func (pr PullRequest) findComment(ctx context.Context) (int64, error) {
	for page := 1; page <= maxCommentPages; page++ {
		var comments []comment
		header, err := pr.call(ctx, http.MethodGet, fmt.Sprintf("/repos/%s/issues/%d/comments?per_page=100&page=%d", pr.Repository, pr.Number, page), nil, &comments)
		if err != nil {
			return 0, err
		}
		for _, c := range comments {
			if strings.HasPrefix(c.Body, commentMarker) && (c.User.Type != "User" || c.User.Login == pr.login(ctx)) {
				return c.ID, nil
			}
		}
		if !strings.Contains(header.Get("Link"), `rel="next"`) {
			return 0, nil
		}
	}
	return 0, fmt.Errorf("pull request %d has more than %d pages of comments", pr.Number, maxCommentPages)
}

// login returns the person whose token it is. A workflow's token is nobody's.
func (pr PullRequest) login(ctx context.Context) string {
	var user struct{ Login string }
	_, _ = pr.call(ctx, http.MethodGet, "/user", nil, &user)
	return user.Login
}

func (pr PullRequest) call(ctx context.Context, method, path string, body, into any) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	var sent bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&sent).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(pr.API, "/")+path, &sent)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+pr.Token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	switch {
	case reply.StatusCode == http.StatusForbidden || reply.StatusCode == http.StatusNotFound:
		return nil, fmt.Errorf(`GitHub answered %s to %s %s; the token needs "pull-requests: write", which a fork's workflow does not get`, reply.Status, method, path)
	case reply.StatusCode >= http.StatusMultipleChoices:
		return nil, fmt.Errorf("GitHub answered %s to %s %s", reply.Status, method, path)
	case into != nil:
		err = json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(into)
	}
	return reply.Header, err
}
