package act

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/step"
)

const maxMockBytes = 32 << 20

func mock(ctx context.Context, a *Action) error {
	body, kind, err := a.mockBody()
	if err != nil {
		return err
	}
	a.Secrets.Learn(string(body))
	return a.rule(ctx, browser.Ruling{Status: cmp.Or(a.Status, http.StatusOK), Body: body, Header: http.Header{"Content-Type": {kind}}})
}

func block(ctx context.Context, a *Action) error { return a.rule(ctx, browser.Ruling{Refuse: true}) }

func (a *Action) rule(ctx context.Context, ruling browser.Ruling) error {
	method, matches := a.Method, step.AddressMatcher(a.Value)
	return a.Context.Override(ctx, func(r browser.Request) *browser.Ruling {
		preflight := r.Method == http.MethodOptions && r.Header.Get("Access-Control-Request-Method") != ""
		if !matches(r.URL) || method != "" && r.Method != method && !preflight {
			return nil
		}
		return acrossOrigins(ruling, r, preflight)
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

func (a *Action) mockBody() (body []byte, kind string, err error) {
	if text := strings.TrimSpace(a.Extra); text == "" || strings.ContainsAny(text[:1], "{[") {
		return []byte(text), "application/json", nil
	}
	file, err := a.file(a.Extra)
	if err != nil {
		return nil, "", err
	}
	if info, err := os.Stat(file); err == nil && info.Size() > maxMockBytes {
		return nil, "", failure.BadStep("%s is larger than the limit of 32 MB", a.Extra)
	}
	body, err = os.ReadFile(file)
	return body, cmp.Or(mime.TypeByExtension(filepath.Ext(file)), "text/plain; charset=utf-8"), err
}
