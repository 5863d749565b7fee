package mcpserver

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/draft"
)

const maxPages = 8

// pages holds the open pages by id. Ids stand in for a session, which the protocol no longer has.
type pages struct {
	idle time.Duration

	mu     sync.Mutex
	open   map[string]*page
	opened int
}

type page struct {
	id      string
	refused *refusals

	// mu is held for the whole of a call. The draft is nil once the page is closed.
	mu    sync.Mutex
	draft *draft.Draft
	used  time.Time
	timer *time.Timer
}

func (ps *pages) add(d *draft.Draft, refused *refusals) (id string, err error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if len(ps.open) >= maxPages {
		return "", fmt.Errorf("%d pages are open, which is the limit; close one of %v with page_close", maxPages, slices.Sorted(maps.Keys(ps.open)))
	}
	ps.opened++
	p := &page{id: fmt.Sprint("p", ps.opened), draft: d, refused: refused, used: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(ps.idle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if time.Since(p.used) >= ps.idle {
			ps.close(p)
		}
	})
	ps.open[p.id] = p
	return p.id, nil
}

// use gives a call the page to itself.
func (ps *pages) use(id string, call func(*page) error) error {
	ps.mu.Lock()
	p := ps.open[id]
	ps.mu.Unlock()
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
	}
	if p == nil || p.draft == nil {
		return fmt.Errorf("no page %q is open; a page is closed after %s without use. Call page_open", id, ps.idle)
	}
	defer func() {
		if p.used = time.Now(); p.draft != nil {
			p.timer.Reset(ps.idle)
		}
	}()
	return call(p)
}

// close needs the page's lock to be held.
func (ps *pages) close(p *page) {
	if p.draft == nil {
		return
	}
	p.timer.Stop()
	p.draft.Close()
	p.draft = nil
	ps.mu.Lock()
	defer ps.mu.Unlock()
	delete(ps.open, p.id)
}

func (ps *pages) closeAll() {
	ps.mu.Lock()
	ids := slices.Collect(maps.Keys(ps.open))
	ps.mu.Unlock()
	for _, id := range ids {
		_ = ps.use(id, func(p *page) error { ps.close(p); return nil })
	}
}
