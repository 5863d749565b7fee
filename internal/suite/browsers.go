package suite

import (
	"context"
	"sync"

	"github.com/plainstep/plainstep/internal/browser"
)

// Browsers keeps one browser alive for the workers to share, and starts another when it dies.
type Browsers struct {
	options browser.Options
	mu      sync.Mutex
	current *browser.Browser
}

// Launch starts the first browser.
func Launch(ctx context.Context, options browser.Options) (*Browsers, error) {
	b := &Browsers{options: options}
	_, err := b.Get(ctx)
	return b, err
}

// Get returns a live browser.
func (b *Browsers) Get(ctx context.Context) (*browser.Browser, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		if b.current.Err() == nil {
			return b.current, nil
		}
		b.current.Close()
	}
	var err error
	b.current, err = browser.Launch(ctx, b.options)
	return b.current, err
}

// Close ends the browser.
func (b *Browsers) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		b.current.Close()
		b.current = nil
	}
}
