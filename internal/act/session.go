package act

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/response"
)

// Shared is what all the users of a test have in common.
type Shared struct {
	// Remembered holds what steps have remembered.
	Remembered map[string]string
	// Response is the answer to the last Send, and JustSent says that no other action has followed that.
	Response *response.Response
	JustSent bool
	// Mail is nil unless the settings say where mail is. LastWrite is when the app was last asked for a change.
	Mail       *mail.Reader
	LastWrite  time.Time
	mailsShown int
	// Contexts holds each user's. They keep one time, which is told in Zone, once ClockIsSet.
	Contexts   []*browser.Context
	Zone       *time.Location
	ClockIsSet bool
}

// Session is the browser as one user of a test has it, and what their actions may reach.
type Session struct {
	*Shared
	Context *browser.Context
	// Tab is the tab that steps act on.
	Tab *browser.Tab
	// Started says that the tab has left its blank page.
	Started bool

	BaseURL string
	// Timeout is how long one step may wait.
	Timeout time.Duration
	// SecretFields holds the fields that steps typed a secret into.
	SecretFields map[dom.Ref]bool

	// Client makes the requests of Send. CheckPage and ResolveFile, if set, confine addresses and files.
	Client      *http.Client
	CheckPage   func(*url.URL) error
	ResolveFile func(dir, path string) (string, error)

	// AddOwnCookies gives the browser the cookies that the settings have for it.
	AddOwnCookies func(context.Context) error

	// visited holds the tabs that the test has been on before this one, the latest last.
	visited []*browser.Tab
	// JustSwitched says that no action has been done since the test moved to this tab.
	JustSwitched bool
}

// ErrNoTab says that there is no tab left to go on in.
var ErrNoTab = errors.New("every tab has been closed")

// NavigationLimit is how long a new document may take to arrive.
func (s *Session) NavigationLimit() time.Duration { return max(6*s.Timeout, 10*time.Second) }

// FollowTab goes back to the tab that the test came from, when its own has closed.
func (s *Session) FollowTab() error {
	if !s.Tab.Closed() {
		return nil
	}
	for _, tab := range slices.Backward(slices.Concat(s.Context.Tabs(), s.visited)) {
		if !tab.Closed() {
			s.moveTo(tab)
			return nil
		}
	}
	return ErrNoTab
}

func (s *Session) moveTo(tab *browser.Tab) { s.visited, s.Tab = append(s.visited, s.Tab), tab }

// bareHost recognises an address that was written without its scheme.
var bareHost = regexp.MustCompile(`(?i)^(localhost|\d+(\.\d+){3}|www\.[\w.-]+|[\w.-]+:\d+|[\w.-]+\.(com|org|net|io|dev|app|test|local))(:\d+)?([/?#]|$)`)

// Address makes a step's address absolute.
func (s *Session) Address(written string) (*url.URL, error) {
	if parts := bareHost.FindStringSubmatch(written); parts != nil {
		local := strings.Contains(parts[0], ":") || !strings.Contains(parts[1], ".") || strings.Trim(parts[1], "0123456789.") == ""
		written = map[bool]string{true: "http://", false: "https://"}[local] + written
	}
	// A lone percent sign is one that the author meant literally.
	reference, err := url.Parse(written)
	if err != nil {
		reference, err = url.Parse(strings.ReplaceAll(written, "%", "%25"))
	}
	if err != nil {
		return nil, failure.BadStep("%q is not an address", written)
	}
	if !reference.IsAbs() {
		base, err := url.Parse(cmp.Or(s.BaseURL, s.Tab.URL()))
		if err != nil || base.Host == "" && base.Scheme != "file" {
			return nil, failure.BadStep("there is no base URL to start from").Suggesting("pass --url, or set url: in the file's front matter or in plainstep.yaml")
		}
		if written == "" {
			reference = base
		} else {
			reference = base.ResolveReference(reference)
		}
	}
	if s.CheckPage != nil {
		if err := s.CheckPage(reference); err != nil {
			return nil, failure.BadStep("%v", err)
		}
	}
	return reference, nil
}

// Retryable reports whether an error may go away by itself.
func Retryable(err error) bool {
	if f, ok := errors.AsType[*failure.Failure](err); ok {
		return f.Retryable
	}
	_, notReady := errors.AsType[*browser.NotReady](err)
	return notReady || errors.Is(err, browser.ErrStale) || errors.Is(err, browser.ErrDialog) || errors.Is(err, browser.ErrTabClosed)
}
