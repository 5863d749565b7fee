// Bench measures plainstep beside Playwright Test, with the same browser, in interleaved rounds. Run it with make bench.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
)

// bench is what the measurements share.
type bench struct {
	binary, browser, modules string
	url, dir                 string
	rounds                   int
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.binary, "bin", "./plainstep", "the binary to measure")
	flag.StringVar(&b.modules, "modules", "tools/bench/node_modules", "the folder that holds @playwright/test")
	flag.IntVar(&b.rounds, "rounds", 3, "interleaved rounds of each comparison")
	only := flag.String("only", "suite,page,scale", "the measurements to make")
	flag.Parse()
	if err := b.measure(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) measure(names []string) (err error) {
	if b.browser, err = browser.Find(""); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "plainstep-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.binary, _ = filepath.Abs(b.binary)
	b.modules, _ = filepath.Abs(b.modules)
	if err := os.Symlink(b.modules, filepath.Join(b.dir, "node_modules")); err != nil {
		return err
	}
	server := httptest.NewServer(site())
	defer server.Close()
	b.url = server.URL
	for _, name := range names {
		measurement := map[string]func() error{"suite": b.suite, "page": b.largePage, "scale": b.scale}[name]
		if measurement == nil {
			return fmt.Errorf("there is no measurement named %q", name)
		}
		if err := measurement(); err != nil {
			return err
		}
	}
	return nil
}

// plainstep returns the command that runs a test file, with default settings.
func (b *bench) plainstep(tests string) (*exec.Cmd, error) {
	command := exec.CommandContext(context.Background(), b.binary, "run", "bench.md", "--url", b.url, "--browser", b.browser)
	command.Dir = b.dir
	return command, os.WriteFile(filepath.Join(b.dir, "bench.md"), []byte(tests), 0o600)
}

// playwright returns the command that runs a spec, with a worker for each core.
func (b *bench) playwright(tests string) (*exec.Cmd, error) {
	head := fmt.Sprintf("const { test, expect } = require('@playwright/test');\ntest.describe.configure({ mode: 'parallel' });\n"+
		"test.use({ baseURL: %q, launchOptions: { executablePath: %q } });\n", b.url, b.browser)
	command := exec.CommandContext(context.Background(), "node", "node_modules/@playwright/test/cli.js", "test", "--workers=100%", "--reporter=dot", "--output=pw-results")
	command.Dir = b.dir
	return command, os.WriteFile(filepath.Join(b.dir, "bench.spec.js"), []byte(head+tests), 0o600)
}

// timed runs a command that must succeed.
func timed(command *exec.Cmd, err error) (seconds float64, output string, _ error) {
	if err != nil {
		return 0, "", err
	}
	began := time.Now()
	printed, err := command.CombinedOutput()
	if err != nil {
		return 0, "", fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return time.Since(began).Seconds(), string(printed), nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
