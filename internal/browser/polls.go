package browser

import (
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
)

// The watcher script calls the page's timers through functions of these names, so that a request's stack tells whether
// a step or a clock caused it.
const (
	calledForStep  = "plainstepWork"
	calledForClock = "plainstepIdle"
)

const (
	// A request is a poll once it has been made this often, over this long, with no input in between.
	pollRepeats = 3
	pollSpan    = 400 * time.Millisecond
	// A request that follows input this closely is the input's doing, even if it is also polled for.
	promptRequest = 150 * time.Millisecond
)

// cacheBuster matches the time stamps and random numbers that make each poll's address differ.
var cacheBuster = regexp.MustCompile(`=[0-9.]{6,}`)

// pollDetector tells the requests that a page makes by itself from those that a step caused.
type pollDetector struct {
	repeats map[string]repeat
	known   map[string]bool
	relays  map[string]relay
}

type repeat struct {
	first time.Time
	count int
}

func (p *pollDetector) isPoll(r *request, initiator *network.Initiator, lastInput time.Time) bool {
	if initiator != nil && initiator.Stack != nil {
		for _, call := range initiator.Stack.CallFrames {
			if strings.HasSuffix(call.FunctionName, calledForClock) {
				return true
			} else if strings.HasSuffix(call.FunctionName, calledForStep) {
				return false
			}
		}
	}
	if r.Began.Sub(lastInput) < promptRequest {
		return false
	}
	key := r.Method + cacheBuster.ReplaceAllString(r.URL, "=")
	if p.known[key] || p.known[endpoint(r)] {
		return true
	}
	seen := p.repeats[key]
	if seen.count == 0 || seen.first.Before(lastInput) {
		seen = repeat{first: r.Began}
	}
	seen.count++
	if p.repeats == nil || len(p.repeats) > maxJournalEntries {
		p.repeats = map[string]repeat{}
	}
	p.repeats[key] = seen
	if seen.count >= pollRepeats && r.Began.Sub(seen.first) >= pollSpan {
		p.learn(key)
	}
	return p.known[key]
}

func (p *pollDetector) learn(key string) {
	if p.known == nil {
		p.known = map[string]bool{}
	}
	p.known[key] = true
}

// endpoint leaves the query out, since a long poll carries a cursor there.
func endpoint(r *request) string {
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Method + path + "?…"
}
