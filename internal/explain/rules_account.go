package explain

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// maxSignInFields is a name, a password and "remember me".
const maxSignInFields = 3

var (
	signInDemand     = anyOf(`(?:please|must|need to|have to)(?: be)? (?:sign|log)(?:ged|ed)? ?in`, `(?:sign|log) ?in (?:first|again|required|to (?:continue|see|view))`, `session (?:has )?(?:expired|ended|timed out)`)
	credentialsWords = anyOf(`(?:wrong|invalid|incorrect|bad|correct|unknown) (?:\w+ ){0,3}(?:password|credentials|login|user(?:name)?)`, `password (?:\w+ ){0,2}(?:incorrect|wrong|invalid|not right)`,
		`(?:log|sign)[ -]?in failed`, `authentication failed`, `failed to (?:authenticate|log ?in|sign ?in)`, `(?:could|can)(?: ?not|n.t) (?:sign|log) you in`, `(?:do|did)(?: not|n.t) match (?:our|an|any)`)
)

// sentPassword returns the index of the last step that sent a password to sign in with, or -1.
func (s *story) sentPassword() int {
	at, passwords := -1, 0
	for i, e := range s.steps {
		if e.User != s.failed.User {
			continue
		}
		if is(e, step.Fill) && (e.Detail == step.Mask || containsFold(e.Name, "password")) {
			passwords++
		}
		if slices.ContainsFunc(e.Requests, isWrite) {
			// A form that asks for it twice sets a password.
			signsIn := signInWords.MatchString(e.Sentence) || slices.ContainsFunc(e.Requests, func(r result.Request) bool { return isWrite(r) && sessionWords.MatchString(s.short(r.URL)) })
			if passwords == 1 && (signsIn || i == s.actionAt && s.says(credentialsWords) != "") {
				at = i
			}
			passwords = 0
		}
	}
	return at
}

// refusedSignIn is for a name and a password that the app does not take.
func (s *story) refusedSignIn() *verdict {
	at := s.sentPassword()
	if at != s.actionAt || at < 0 {
		// A page may check a password by itself.
		if at = s.actionAt; s.says(credentialsWords) == "" || !slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.InputType == "password" && f.Touched }) {
			return nil
		}
	}
	said := s.says(credentialsWords)
	refused := slices.IndexFunc(s.faults, func(f fault) bool { return f.Step == at && slices.Contains([]int{400, 401, 403, 422}, f.Status) })
	stayed := slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.InputType == "password" })
	if s.expectsComplaint() || s.says(anyOf("csrf")) != "" || said == "" && (s.says(askingWords) != "" || !stayed || refused < 0 && len(s.scene.Complaints) == 0) {
		return nil
	}
	said = cmp.Or(said, append(slices.Clone(s.scene.Complaints), "")[0])
	// The account is one that the test itself has made or changed.
	for _, w := range slices.Backward(s.writes) {
		if w.at < at && slices.ContainsFunc(s.steps[:w.at], func(e result.Step) bool { return e.Detail == step.Mask }) && s.HasPassed {
			return s.lost(w, medium, "the app then refuses to sign that account in", pageSays(said))
		}
	}
	v := &verdict{
		cause: result.MissingPrecondition, confidence: high, action: &s.steps[at], group: "wrong password " + s.BaseURL, summary: "The app did not accept the name and password that the test signs in with.",
		fix: "Check the password, or the variable that holds it, and that the account exists and is not locked.",
	}
	if said != "" {
		v.summary += " It says " + quote(said) + "."
	}
	return v
}

// signedOut is for an app that asks who is there, where the test does not expect it.
func (s *story) signedOut() *verdict {
	why, fix := "the test is not signed in", `Sign in first: add the steps to "Before each", or name a login file in the front matter.`
	if at := s.sentPassword(); s.SignedIn || at >= 0 && at < s.actionAt || s.says(anyOf(`session (?:has )?(?:expired|ended|timed out)`)) != "" {
		why, fix = "the test's session has expired or was ended", "Make sessions last as long as the run, and see that no other test signs this account out or changes its password."
	}
	if v := s.blame(status(http.StatusUnauthorized, http.StatusProxyAuthRequired, 419, 440), result.MissingPrecondition, ", so "+why, fix); v != nil {
		return v
	}
	v := &verdict{cause: result.MissingPrecondition, confidence: high, fix: fix, group: "signed out " + s.BaseURL}
	// A script's request may be sent on to the sign-in page, while the page itself stays.
	for i, r := range s.action.Requests {
		if i > 0 && s.action.Requests[i-1].Status/100 == 3 && r.Resource != "Document" && signInWords.MatchString(s.short(r.URL)) &&
			!slices.Contains(s.usual.Requests, lock.RequestPattern(r.Method, r.URL)) {
			sent := s.action.Requests[i-1]
			v.summary = fmt.Sprintf("%s %s was redirected to %s, so %s.", sent.Method, s.short(sent.URL), s.short(r.URL), why)
			return v
		}
	}
	if s.failed.Trouble == result.NoMail || !s.meetsSignInWall() {
		return nil
	} else if !s.HasPassed && s.says(signInDemand) == "" {
		v.confidence = medium
	}
	v.summary = fmt.Sprintf("The app asks to sign in, at %s%s: %s.", s.here(), s.after(), why)
	v.evidence = []string{pageSays(cmp.Or(s.says(signInDemand), s.shows(signInWords)))}
	return v
}

func (s *story) meetsSignInWall() bool {
	demandedOfWrite := slices.ContainsFunc(s.writes, func(w write) bool {
		e := s.steps[w.at]
		return s.hasNewWords(e) && slices.ContainsFunc(orZero(e.Effects).Appeared, signInDemand.MatchString)
	})
	if s.says(signInDemand) != "" || demandedOfWrite && s.shows(signInDemand) != "" {
		return true
	}
	moved := s.usual.Page != "" && s.effects.Page != s.usual.Page
	password := slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.InputType == "password" && (!f.Touched || moved && f.Empty) })
	signInAddress := signInWords.MatchString(s.short(s.scene.URL))
	diverted := moved && (signInAddress || password)
	// A test that asked for the sign-in page, or fills it in, is not surprised by it.
	intended := signInWords.MatchString(s.action.Sentence) || signInWords.MatchString(s.usual.Page) || s.action.Detail == step.Mask ||
		slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.Touched && (!diverted || !f.Empty) }) ||
		containsFold(s.failed.Text+strings.Join(s.NotRun, " "), "password") && !diverted
	return !intended && (signInAddress || password && s.shows(signInWords) != "" && s.arrived() && len(s.scene.Fields) <= maxSignInFields)
}
