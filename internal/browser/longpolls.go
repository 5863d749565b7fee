package browser

import (
	"net/url"
	"regexp"
	"strings"
	"time"
)

const (
	// A request that looks like a long poll is taken for one once the server has held it this long.
	heldOpen = 1500 * time.Millisecond
	// A read that is sent this soon after the answer to its like continues it.
	sentAgain = 250 * time.Millisecond
	// Reads that continue each other may be the pages of a list, until they have gone on for this long.
	longRelay = 3 * time.Second
)

var (
	// longPollWord is a part of a path that only long polls have. everydayWord also names calendars and newsletters.
	longPollWord = regexp.MustCompile(`(?i)(^|[^a-z])(long[-_]?poll(ing)?|polling|cometd?|bayeux|(web)?socket|sockjs|signalr|engine\.io|message[-_]bus|bosh|http-bind)([^a-z]|$)`)
	everydayWord = regexp.MustCompile(`(?i)(^|[^a-z])(poll|subscribe|stream(ing)?|events|listen|watch|hubs?|sse|realtime|updates|changes)([^a-z]|$)`)
	camelHump    = regexp.MustCompile(`([a-z])([A-Z])`)
	recordPath   = regexp.MustCompile(`/\d+/?$`)
)

// relay is a run of reads in which each was sent as soon as the last was answered.
type relay struct {
	began, answered time.Time
	length          int
	// slowest is the longest that one of them took, and held says that one was not waited out.
	slowest time.Duration
	held    bool
	// prompted says that a gesture began it.
	prompted bool
}

// suspectLongPoll decides how long a new request may stay open before it counts as a long poll.
func (p *pollDetector) suspectLongPoll(r *request, lastInput time.Time) {
	r.relay = relay{began: r.Began, prompted: r.prompted}
	key := subject(r)
	last, found := p.relays[key]
	delete(p.relays, key)
	continues := found && last.answered.After(lastInput) && (last.held || r.Began.Sub(last.answered) < sentAgain)
	path, _, _ := strings.Cut(r.URL, "?")
	if parsed, err := url.Parse(path); err == nil {
		path = camelHump.ReplaceAllString(parsed.Path, "$1-$2")
	}
	certain := longPollWord.MatchString(path)
	switch {
	case continues && last.prompted && !last.held && !certain && !r.IsWrite():
		// What a click asks for page by page gets the whole of a wait.
		r.relay, r.pollLike = last, true
	// Writes to one address differ in their bodies, so only a name can tell that one is a poll.
	case continues && (certain || !r.IsWrite()):
		r.relay, r.pollLike = last, true
		r.relay.length++
		r.pollAt = r.Began.Add(heldOpen + last.slowest)
		if last.held || r.relay.length >= pollRepeats-1 && r.Began.Sub(last.began) >= longRelay {
			r.Background, r.relay.held = true, true
		}
	case certain && (!r.IsWrite() || !r.prompted):
		r.pollLike, r.pollAt = true, r.Began.Add(heldOpen)
	case everydayWord.MatchString(path) && !recordPath.MatchString(path) && !r.isOwedWrite():
		// What a click asks for under such a name is more likely a slow list, so it gets the whole of a wait.
		if r.pollLike = true; !r.prompted {
			r.pollAt = r.Began.Add(heldOpen)
		}
	}
}

// noteAnswer remembers an answer, or the end of its body, in case the request is sent again.
func (p *pollDetector) noteAnswer(r *request) {
	now := time.Now()
	run := r.relay
	run.answered, run.slowest = now, max(run.slowest, now.Sub(r.Began))
	run.held = run.held || r.overdue || r.isHeld(now)
	// What follows a refusal is a second try.
	if run.began.IsZero() || r.Status >= 400 && !run.held {
		return
	}
	if p.relays == nil || len(p.relays) > maxJournalEntries {
		p.relays = map[string]relay{}
	}
	p.relays[subject(r)] = run
}

func (r *request) isHeld(now time.Time) bool { return !r.pollAt.IsZero() && now.After(r.pollAt) }

// subject is a request without the parts of its query that could be a cursor.
func subject(r *request) string {
	key, query, _ := strings.Cut(r.Method+r.URL, "?")
	for part := range strings.SplitSeq(query, "&") {
		if _, value, _ := strings.Cut(part, "="); value != "" && !strings.ContainsAny(value, "0123456789") {
			key += "&" + part
		}
	}
	return key
}
