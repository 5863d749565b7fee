//go:build !windows

package browser_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/devtools"
)

// aged makes a real browser give its version as an older one.
type aged struct {
	devtools.Transport
	version int
}

func (a aged) Read(ctx context.Context, message *cdproto.Message) error {
	err := a.Transport.Read(ctx, message)
	if bytes.Contains(message.Result, []byte(`"product"`)) {
		message.Result = regexp.MustCompile(`Chrome/\d+`).ReplaceAll(message.Result, fmt.Appendf(nil, "Chrome/%d", a.version))
	}
	return err
}

func TestABrowserThatIsTooOldIsRefused(t *testing.T) {
	_, err := browser.Launch(t.Context(), browser.Options{WrapTransport: func(inner devtools.Transport) devtools.Transport { return aged{inner, 133} }})
	if err == nil || !strings.Contains(err.Error(), "it is version 133, and plainstep needs 134 or newer") {
		t.Fatal(err)
	}
}

func TestASandboxThatCannotStartIsNamedAsTheCause(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chromium")
	script := "#!/bin/sh\necho '[1:FATAL:zygote.cc] No usable sandbox!' >&2\nseq 20 >&2\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := browser.Launch(t.Context(), browser.Options{Path: path})
	if err == nil || !strings.Contains(err.Error(), "No usable sandbox") || !strings.Contains(err.Error(), "PLAINSTEP_NO_SANDBOX=1") {
		t.Fatal(err)
	}
}
