package draft

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

// openAfter runs a test, for a draft of the steps that are to follow its own.
func openAfter(ctx context.Context, b *browser.Browser, options Options) (*Draft, error) {
	test := options.Test
	content, err := os.ReadFile(test.File)
	if err != nil {
		return nil, err
	} else if _, err := testfile.WithSteps(test, string(content), nil); err != nil {
		return nil, err
	}
	options.Runner.Frozen = true
	d := on(runner.New(options.Runner).Open(ctx, b, test, runner.Try{}), options, cmp.Or(options.Runner.BaseURL, test.URL, options.Runner.DefaultURL))
	d.original, d.saved[test.File] = string(content), string(content)
	if d.live.Failure() != nil || !d.live.Do(ctx, test.Steps...) || !d.live.Settle(ctx) {
		failure := d.live.Failure()
		d.Close()
		return nil, fmt.Errorf("the test must pass before it can go on: %s:%d: %s", failure.Place.File, failure.Place.Line, failure.Message)
	}
	d.live.Interactive = true
	return d, nil
}

// Earlier returns how many steps of an existing test come before the draft's own.
func (d *Draft) Earlier() int {
	if test := d.options.Test; test != nil {
		return len(test.Steps) - test.Opening
	}
	return 0
}
