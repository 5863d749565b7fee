package act

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
)

const maxErrorBytes = 4 << 10

func script(ctx context.Context, a *Action) error {
	err := a.Tab.RunScript(ctx, a.Value)
	if thrown, ok := errors.AsType[*browser.ScriptError](err); ok {
		return failure.BadStep("the script threw %s", thrown.Message)
	}
	return err
}

func send(ctx context.Context, a *Action) error {
	address, err := a.Address(a.Value)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, a.NavigationLimit())
	defer cancel()
	request, err := http.NewRequestWithContext(limited, cmp.Or(a.Method, http.MethodGet), address.String(), strings.NewReader(a.Extra))
	if err != nil {
		return failure.BadStep("%v", err)
	}
	if a.Extra != "" {
		request.Header.Set("Content-Type", bodyType(a.Extra))
	}
	response, err := a.Client.Do(request)
	if err != nil {
		return cmp.Or[error](ctx.Err(), failure.Final(result.Unreachable, "%v", err))
	}
	defer response.Body.Close()
	a.Requests = append(a.Requests, result.Request{Method: request.Method, URL: address.String(), Resource: "Send", Status: response.StatusCode})
	if response.StatusCode < http.StatusBadRequest {
		return nil
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	f := failure.Final(result.Unreachable, "%s %s answered %s", request.Method, address, response.Status)
	f.Answered = response.StatusCode
	f.Notes = []string{"it said " + a.Quote(strings.Join(strings.Fields(string(body)), " "))}
	return f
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
