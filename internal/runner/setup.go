package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	maxMockBytes  = 32 << 20
	maxErrorBytes = 4 << 10
)

func (c *current) script(ctx context.Context) error {
	return c.onPage(ctx, waiting{}, func(moment) error {
		err := c.tab.RunScript(ctx, c.Value)
		if thrown := (*browser.ScriptError)(nil); errors.As(err, &thrown) {
			return badStep("the script threw %s", thrown.Message)
		}
		return err
	})
}

func (c *current) send(ctx context.Context) error {
	address, err := c.address(c.Value)
	if err != nil {
		return err
	}
	return c.onPage(ctx, waiting{errorPage: true}, func(moment) error {
		limited, cancel := context.WithTimeout(ctx, c.navigationLimit())
		defer cancel()
		request, err := http.NewRequestWithContext(limited, cmp.Or(c.Method, http.MethodGet), address.String(), strings.NewReader(c.Extra))
		if err != nil {
			return badStep("%v", err)
		}
		if c.Extra != "" {
			request.Header.Set("Content-Type", bodyType(c.Extra))
		}
		client := c.httpClient()
		defer client.CloseIdleConnections()
		response, err := client.Do(request)
		if err != nil {
			return cmp.Or[error](ctx.Err(), &failure{trouble: result.Unreachable, message: err.Error()})
		}
		defer response.Body.Close()
		c.event.Requests = append(c.event.Requests, result.Request{Method: request.Method, URL: address.String(), Resource: "Send", Status: response.StatusCode})
		if response.StatusCode < http.StatusBadRequest {
			return nil
		}
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
		return &failure{
			trouble: result.Unreachable, message: fmt.Sprintf("%s %s answered %s", request.Method, address, response.Status),
			notes: []string{"it said " + c.quote(strings.Join(strings.Fields(string(body)), " "))},
		}
	})
}

func bodyType(body string) string {
	switch {
	case json.Valid([]byte(body)):
		return "application/json"
	case strings.Contains(body, "=") && !strings.ContainsAny(body, " {\n"):
		return "application/x-www-form-urlencoded"
	}
	return "text/plain; charset=utf-8"
}

func (c *current) mock(ctx context.Context) error {
	ruling := browser.Ruling{Refuse: true}
	if c.Verb == step.Mock {
		body, kind, err := c.mockBody()
		if err != nil {
			return err
		}
		ruling = browser.Ruling{Status: cmp.Or(c.Status, http.StatusOK), Body: body, Header: http.Header{"Content-Type": {kind}}}
	}
	method, matches := c.Method, addressMatcher(c.Value)
	return c.onPage(ctx, waiting{errorPage: true}, func(moment) error {
		return c.context.Override(ctx, func(r browser.Request) *browser.Ruling {
			preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
			if !matches(r.URL) || method != "" && r.Method != method && !preflight {
				return nil
			}
			return acrossOrigins(ruling, r, preflight)
		})
	})
}

// acrossOrigins lets a page read a mock of another origin, as it could the real server.
func acrossOrigins(ruling browser.Ruling, r browser.Request, preflight bool) *browser.Ruling {
	if origin := r.Header.Get("Origin"); origin != "" && !ruling.Refuse {
		ruling.Header = ruling.Header.Clone()
		ruling.Header.Set("Access-Control-Allow-Origin", origin)
		ruling.Header.Set("Access-Control-Allow-Credentials", "true")
		if preflight {
			ruling.Status, ruling.Body = http.StatusNoContent, nil
			ruling.Header.Set("Access-Control-Allow-Methods", r.Header.Get("Access-Control-Request-Method"))
			ruling.Header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		}
	}
	return &ruling
}

func (c *current) mockBody() (body []byte, kind string, err error) {
	if text := strings.TrimSpace(c.Extra); text == "" || strings.ContainsAny(text[:1], "{[") {
		return []byte(text), "application/json", nil
	}
	file, err := c.file(c.Extra)
	if err != nil {
		return nil, "", err
	}
	if info, err := os.Stat(file); err == nil && info.Size() > maxMockBytes {
		return nil, "", badStep("%s is larger than the limit of 32 MB", c.Extra)
	}
	body, err = os.ReadFile(file)
	return body, cmp.Or(mime.TypeByExtension(filepath.Ext(file)), "text/plain; charset=utf-8"), err
}

// addressMatcher reads a pattern in which * stands for anything. One that starts with / is for the path, and the query
// counts only if the pattern has one.
func addressMatcher(pattern string) func(address string) bool {
	source := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	onPath := strings.HasPrefix(pattern, "/")
	if !onPath && !strings.Contains(pattern, "://") {
		source = `(.*[/.])?` + source + `(/.*)?`
	}
	compiled := regexp.MustCompile("^" + strings.ToValidUTF8(source, "") + "/?$")
	return func(address string) bool {
		parsed, err := url.Parse(address)
		if err != nil {
			return false
		}
		subject := parsed.Path
		if !onPath {
			subject = parsed.Scheme + "://" + parsed.Host + subject
		}
		if strings.Contains(pattern, "?") {
			subject += "?" + parsed.RawQuery
		}
		return compiled.MatchString(subject)
	}
}
