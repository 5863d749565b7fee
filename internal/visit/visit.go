// Package visit lets the crawler and the generator use an app as a signed-in person would, through steps of the test
// language, behind a guard that keeps them on the allowed domains and from changing what they must not.
package visit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// App is an app to visit, and how.
type App struct {
	URL     string
	Domains []string
	// Login, if set, is the test whose steps sign in.
	Login *testfile.Test
	// Lenient lets a visit go on if only the checks at its end fail, as they may once tests have added records.
	Lenient bool
	// Older holds the pages whose records no write may change.
	Older appmap.Pages
	// Browser returns a live browser.
	Browser func(context.Context) (*browser.Browser, error)
	// Options are those of any run. The visit adds its guard, and uses no lock and no model.
	Options runner.Options
}

// Visit is one signed-in stay in a fresh context.
type Visit struct {
	*runner.Live
	app   App
	guard *guard
	// Page is the page after the last step, at rest.
	Page *dom.Snapshot
	// Welcomed says that the login file's last checks held, and landing is the page on which they were made.
	Welcomed bool
	landing  string
	// withheld counts the messages that were kept from the page's sockets while those were muted.
	muted    bool
	withheld int
	// sealed says that a page has been sealed since trouble was last taken.
	sealed bool
}

// Open signs in. With write set, the visit may change the app. It must be closed unless there is an error.
func (a App) Open(ctx context.Context, write bool) (*Visit, error) {
	b, err := a.Browser(ctx)
	if err != nil {
		return nil, err
	}
	v := &Visit{app: a, guard: &guard{domains: a.Domains, older: a.Older, write: write}}
	options, test := a.Options, &testfile.Test{Title: "Exploring"}
	options.BaseURL, options.Locks, options.Resolve.Adviser = a.URL, nil, nil
	options.Confine.Routes = append(slices.Clone(options.Confine.Routes), v.guard.rule)
	if a.Login != nil {
		test.Settings, test.Vars = a.Login.Settings, a.Login.Vars
	}
	v.Live = runner.New(options).Open(ctx, b, test, runner.Try{})
	v.Interactive = true
	if failure := v.Failure(); failure != nil {
		err = failure
	} else {
		err = v.SignIn(ctx)
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Leave ends the visit, and keeps its context warm for the next.
func (v *Visit) Leave(ctx context.Context) {
	// The last step's write must not be cut off.
	_ = v.look(ctx)
	v.seal(ctx)
	v.Abandon(ctx)
}

// Close ends the visit at once.
func (v *Visit) Close() {
	over, cancel := context.WithCancel(context.Background())
	cancel()
	v.Finish(over)
}

// Step carries out one sentence, and looks at the page. The sentence may hold a page's text, so it must be a single
// step that only uses the page.
func (v *Visit) Step(ctx context.Context, sentence string) error {
	s, err := Parse(sentence)
	if err != nil {
		return err
	}
	return v.Replay(ctx, []step.Step{s})
}

// Replay carries steps out with no pause between them, and looks at the page.
func (v *Visit) Replay(ctx context.Context, steps []step.Step) error {
	for _, s := range steps {
		loads := s.Verb == step.Navigate && s.Target == "" || s.Verb == step.Reload
		if loads && len(v.Steps()) > 0 {
			// What the last click started must not pass for the new page's own.
			_ = v.look(ctx)
		}
		if loads {
			if s.Verb == step.Reload || !v.staysInDocument(s.Value) {
				v.seal(ctx)
			}
			v.guard.enter(loading)
		} else if !s.Verb.IsCheck() {
			v.guard.enter(acting)
			v.guardSockets(ctx)
		}
		if !v.Do(ctx, s) {
			return errors.Join(ctx.Err(), v.Failure())
		}
	}
	if !v.Settle(ctx) {
		return errors.Join(ctx.Err(), v.Failure())
	}
	return v.look(ctx)
}

// guardSockets withholds what a step sends over a WebSocket, unless the visit may write. What a page sends while it
// loads gets through, since a new document starts with its sockets on.
func (v *Visit) guardSockets(ctx context.Context) {
	var mute bool
	if v.guard.set(func() { mute = !v.guard.write }); (mute || v.muted) && !v.Asks() {
		// A page that cannot be reached gets no step either.
		withheld, _ := v.Tab().MuteSockets(ctx, mute)
		v.muted, v.withheld = mute, v.withheld+withheld
	}
}

func (v *Visit) look(ctx context.Context) error {
	page, err := v.Look(ctx)
	if errors.Is(err, browser.ErrDialog) {
		return nil
	} else if err == nil && page.Root == nil {
		return errors.New("the page is empty")
	} else if err == nil {
		v.Page = page
	}
	return err
}

// Follow carries out a route. Unless the page is known to be fresh, a navigation that only changes the fragment is
// followed by a reload, so that no dialog of the last state stays open.
func (v *Visit) Follow(ctx context.Context, route []string) error {
	v.Context().HoldDialogs(false)
	for i, sentence := range route {
		before := v.Page
		if err := v.Step(ctx, sentence); err != nil {
			return err
		}
		if i == 0 && before != nil && before.Root.Ref == v.Page.Root.Ref && (v.Page.Modal() != nil || v.guard.actedSinceLoad()) {
			if err := v.Step(ctx, "Reload the page"); err != nil {
				return err
			}
		}
	}
	return nil
}

// Allows reports whether an address is on one of the app's domains.
func (v *Visit) Allows(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && appmap.Allowed(parsed, v.app.Domains)
}

// Asks reports whether a native dialog is open.
func (v *Visit) Asks() bool {
	_, open := v.Context().Dialog()
	return open
}

// Blocked returns the requests that the guard has refused since it was last asked, and that a step caused.
func (v *Visit) Blocked(ctx context.Context) []string {
	var patterns []string
	if v.muted {
		v.guardSockets(ctx)
	}
	if v.withheld > 0 {
		patterns, v.withheld = []string{"a message on a WebSocket"}, 0
	}
	for _, r := range v.guard.drain() {
		patterns = append(patterns, lock.RequestPattern(r.Method, v.Mask(r.URL)))
	}
	return patterns
}

// CloseOtherTabs closes what a step has opened, and returns the addresses.
func (v *Visit) CloseOtherTabs(ctx context.Context) (addresses []string) {
	for _, tab := range v.Context().Tabs() {
		if tab != v.Tab() && !tab.Closed() {
			addresses = append(addresses, tab.URL())
			_ = tab.Close(ctx)
		}
	}
	return addresses
}

var pageVariable = regexp.MustCompile(`^[a-z]+_page$`)

// Parse reads a sentence that was put together from a page's text, and refuses it unless it is what it was meant to
// be: one step that reaches no file, no script, and no variable but the built-in ones and the addresses that it has kept.
func Parse(sentence string) (step.Step, error) {
	steps, err := step.Parse(sentence)
	if err != nil {
		return step.Step{}, err
	}
	s := steps[0]
	foreign := slices.ContainsFunc(s.Variables(), func(name string) bool { return !step.IsBuiltIn(name) && !pageVariable.MatchString(name) })
	keepsPage := s.Verb == step.RememberURL && pageVariable.MatchString(s.Extra) && s.If == nil && s.User == ""
	if len(steps) > 1 || foreign || s.As != "" || s.Privileged() && !keepsPage || strings.Contains(sentence, secret.Mask) {
		return step.Step{}, fmt.Errorf("%q is not a plain step", sentence)
	}
	return s, nil
}

// GoTo returns the step that opens an address.
func (v *Visit) GoTo(address string) string { return GoTo(v.Mask(address), v.app.URL) }

// GoTo returns the step that opens an address, which is a path if it has the origin of base.
func GoTo(address, base string) string {
	local := appmap.Local(address, base)
	if s, err := Parse("Go to " + local); err == nil && s.Verb == step.Navigate && s.Value == local && len(s.Variables()) == 0 {
		return "Go to " + local
	}
	return "Go to " + step.Quote(local)
}

// Describe returns a wording for an element of the current page, or "" if there is none that would last.
func (v *Visit) Describe(n *dom.Node, purpose match.Purpose) string {
	wording, ok := match.Wording(v.Page, n, purpose)
	if !ok {
		return ""
	}
	// A count in a name, as in "Inbox (2)", will be another on the next run.
	if name := n.Name(); appmap.WithoutNumbers(name) != name && strings.Contains(wording, step.Quote(name)) && (appmap.RecordOf(n) == nil || n.FormControl() || appmap.MadeByATest(name)) {
		words := slices.Collect(dom.IdentifierWords(n.Attr("name")))
		for _, lasting := range append(words[max(len(words)-1, 0):], appmap.BeforeNumbers(name), strings.Trim(appmap.WithoutNumbers(name), " #.:()[]")) {
			other := strings.Replace(wording, step.Quote(name), step.Quote(lasting), 1)
			if appmap.Steady(strings.ReplaceAll(lasting, v.Unique(), "")) && match.Find(v.Page, match.Query{Target: step.Describe(other, nil), Purpose: purpose}).Node == n {
				return v.Generalize(other)
			}
		}
	}
	return v.Generalize(wording)
}

// Generalize puts ${unique} in place of this visit's own word, and masks secrets, which makes a step that holds one fail.
func (v *Visit) Generalize(sentence string) string {
	return strings.ReplaceAll(v.Mask(sentence), v.Unique(), "${unique}")
}

// ParseAll is Parse for several sentences.
func ParseAll(sentences []string) ([]step.Step, error) {
	steps := make([]step.Step, len(sentences))
	for i, sentence := range sentences {
		var err error
		if steps[i], err = Parse(sentence); err != nil {
			return nil, err
		}
	}
	return steps, nil
}
