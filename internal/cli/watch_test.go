package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

func TestWatchingRunsWhatASaveChanges(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, `<h1>Shop</h1><script src="/app.js"></script>`)
	var edition atomic.Int64
	mux.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = fmt.Fprintf(w, `document.write("Edition %d")`, edition.Load())
	})
	dir := t.TempDir()
	// It saves as many editors do, by renaming.
	save := func(name, text string) {
		file := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		if os.WriteFile(file+"~", []byte(text), 0o600) != nil || os.Rename(file+"~", file) != nil {
			t.Fatal("can't save", file)
		}
	}
	const heading = "## Heading\n- Expect the page to show \"Shop\"\n"
	save("a.md", heading+"## Edition\n- Expect the page to show \"Edition 0\"\n")

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	keys, keyboard := io.Pipe()
	output, screen := io.Pipe()
	root := rootCommand(screen)
	root.SetArgs([]string{"run", dir, "--watch", "--url", url, "--out", filepath.Join(dir, "out"), "--timeout", "200ms", "--workers", "1"})
	root.SetIn(keys)
	root.SetErr(screen)
	go func() { _ = screen.CloseWithError(root.ExecuteContext(ctx)) }()
	lines := bufio.NewScanner(output)
	expect := func(parts ...string) {
		t.Helper()
		var round string
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			round += lines.Text() + "\n"
		}
		for _, part := range parts {
			if !strings.Contains(round, part) {
				t.Fatalf("no %q in:\n%s", part, round)
			}
		}
	}
	expect("Running 2 of 2", "2 passed")
	save("a.md", heading+"## Edition\n- Frobnicate it\n")
	expect("a.md:4")
	// The browser must not answer with the script that it has kept.
	edition.Add(1)
	save("a.md", heading+"## Edition\n- Expect the page to show \"Edition 0\"\n- Reload\n")
	expect("Running 1 of 2", "1 failed")
	save("new/b.md", heading)
	expect("Running 1 of 3", "1 passed", `Still to pass: 1 of 3 tests, such as "Edition"`)
	edition.Add(-1)
	_, _ = io.WriteString(keyboard, "\n")
	expect("Running 1 of 3", "✓ Edition")
	stop()
	if _, err := io.Copy(io.Discard, output); exitFor(err).status != exitInterrupted {
		t.Errorf("it ended with %v", err)
	}
}
