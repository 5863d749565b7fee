package act

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/response"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

const maxErrorBytes = 4 << 10

func send(ctx context.Context, a *Action) error {
	limited, cancel := context.WithTimeout(ctx, a.NavigationLimit())
	defer cancel()
	request, err := a.request(limited)
	if err != nil {
		return err
	}
	if a.Response = nil; request.Method != http.MethodGet {
		a.LastWrite = time.Now()
	}
	answer, err := a.Client.Do(request)
	if err != nil {
		return cmp.Or[error](ctx.Err(), failure.Final(result.Unreachable, "%v", err))
	}
	defer answer.Body.Close()
	body, err := readBody(answer)
	if err != nil {
		return cmp.Or[error](ctx.Err(), failure.Final(result.Unreachable, "the answer to %s %s broke off: %v", request.Method, request.URL, err))
	}
	a.Secrets.Learn(body[:min(len(body), 64*maxErrorBytes)])
	a.Requests = append(a.Requests, result.Request{Method: request.Method, URL: request.URL.String(), Resource: "Send", Status: answer.StatusCode})
	a.Response, a.JustSent = &response.Response{Request: request.Method + " " + a.Value, Status: answer.StatusCode, Body: body}, true
	if secret.IsName(path.Base(request.URL.Path)) {
		// An address that hands tokens out may call them anything.
		a.Response.EachString(a.Secrets.LearnStored)
	}
	if answer.StatusCode < http.StatusBadRequest {
		return nil
	}
	f := failure.Final(result.Unreachable, "%s %s answered %s", request.Method, request.URL, answer.Status)
	f.Answered = answer.StatusCode
	f.Notes = []string{"it said " + a.Quote(strings.Join(strings.Fields(body[:min(len(body), maxErrorBytes)]), " "))}
	return f.Suggesting("if that is meant, check it in the next step: Expect the response status to be " + answer.Status[:3])
}

// readBody leaves a stream of events unread, since it has no end.
func readBody(answer *http.Response) (string, error) {
	if strings.HasPrefix(answer.Header.Get("Content-Type"), "text/event-stream") {
		return "", nil
	}
	body, err := io.ReadAll(io.LimitReader(answer.Body, response.MaxBytes+1))
	return string(body), err
}

func (a *Action) request(ctx context.Context) (*http.Request, error) {
	address, err := a.Address(a.Value)
	if err != nil {
		return nil, err
	}
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	request, err := http.NewRequestWithContext(ctx, cmp.Or(a.Method, http.MethodGet), address.String(), strings.NewReader(a.Extra))
	if err != nil {
		return nil, failure.BadStep("%v", err)
	}
	if a.Extra != "" {
		request.Header.Set("Content-Type", bodyType(a.Extra))
	}
	for _, header := range a.HeaderList() {
		name, value := header[0], header[1]
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, failure.BadStep("%q can't be sent as a header", name)
		}
		if request.Header.Set(name, value); strings.EqualFold(name, "Host") {
			request.Host = value
		}
	}
	return request, nil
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

func rememberField(_ context.Context, a *Action) error {
	value, missing := a.Response.Field(a.Value, a.Voice)
	if missing != nil {
		return missing
	} else if value.Raw == "null" {
		return failure.Final(result.Mismatch, "%s in the response is null, so there is nothing to remember", a.Quote(a.Value))
	}
	if step.IsSecretName(a.Value) {
		a.Secrets.Add(value.Text())
	}
	return a.keep(value.Text())
}
