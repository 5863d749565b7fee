package explain

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/result"
)

// saving is a test that used to pass, and whose click on Save no longer brings up "Profile saved".
func saving(changes ...func(*result.Test)) *result.Test {
	t := &result.Test{
		Test: "Saves", File: "profile.md", Status: result.Failed, Version: result.Version, HasPassed: true, BaseURL: "http://app.test",
		Scene: &result.Scene{URL: "http://app.test/profile", Status: 200, Lines: []string{"Profile"}, Fields: []result.Field{{ControlType: "field", Name: "Nickname", Touched: true}}},
		Steps: []result.Step{
			{Action: "navigate", Sentence: "Go to /profile", Detail: "/profile", Status: result.Passed},
			{Action: "fill", Sentence: `Type "Kit" into field "Nickname"`, Detail: "Kit", Status: result.Passed},
			{
				Action: "click", ControlType: "button", Name: "Save", Sentence: `Click button "Save"`, Text: "Click Save", Line: 3, Status: result.Passed,
				Requests: []result.Request{{Method: "POST", URL: "http://app.test/api/save", Resource: "Fetch", Status: 200}},
				Effects:  &result.Effects{Requests: []string{"POST /api/save"}},
				Usual:    &result.Effects{Requests: []string{"POST /api/save"}, Appeared: []string{"Profile saved"}},
			},
			{
				Action: "assert-page-text", Sentence: "Assert the page shows it", Text: `Expect the page to show "Profile saved"`, Line: 4,
				Expected: "Profile saved", Status: result.Failed, Trouble: result.Mismatch, Error: "the page does not show it",
			},
		},
	}
	for _, change := range changes {
		change(t)
	}
	return t
}

type change = func(*result.Test)

func answers(status int) change {
	return func(t *result.Test) {
		t.Steps[2].Requests[0].Status = status
		if status >= 500 {
			signals(result.Signal{Kind: result.HTTPError, Method: "POST", URL: "http://app.test/api/save", Status: status, Resource: "Fetch", Step: 2})(t)
		}
	}
}

func signals(list ...result.Signal) change {
	return func(t *result.Test) { t.Signals = append(t.Signals, list...) }
}

func shows(line string) change {
	return func(t *result.Test) { t.Steps[2].Effects.Appeared, t.Steps[3].Actual = []string{line}, line }
}

func expects(line string) change {
	return func(t *result.Test) { t.Steps[3].Expected, t.Steps[2].Usual.Appeared = line, []string{line} }
}

func sendsNothing(t *result.Test) {
	t.Steps[2].Requests, t.Steps[2].Effects = nil, &result.Effects{None: true}
}

func askedWhoIsThere(t *result.Test) {
	t.Steps[0].Requests = []result.Request{{Method: "GET", URL: "http://app.test/api/me", Resource: "Fetch", Status: 401}}
}

func reloads(t *result.Test) {
	reload := result.Step{Action: "reload", Sentence: "Reload the page", Status: result.Passed, Effects: &result.Effects{Appeared: []string{"Opened 5 seconds ago"}}}
	t.Steps, t.HasPassed = slices.Insert(t.Steps, 3, reload), false
}

func has(f result.Field) change {
	return func(t *result.Test) { t.Scene.Fields = append(t.Scene.Fields, f) }
}

func outcome(tests ...*result.Test) (o result.Outcome) {
	for _, t := range tests {
		o.Tries = append(o.Tries, result.Try{Test: t})
	}
	return o
}

func TestCauses(t *testing.T) {
	thrown := result.Signal{Kind: result.PageError, Text: "TypeError: x is null\n at save", Step: 2}
	refused := result.Signal{Kind: result.RequestFailed, Method: "GET", URL: "http://cdn.test/lib.js", Text: "net::ERR_CONNECTION_REFUSED", Resource: "Script"}
	usual := thrown
	usual.Usual = true
	for name, c := range map[string]struct {
		test    *result.Test
		cause   result.Cause
		mention string
	}{
		"500":                         {saving(answers(500)), result.AppBug, "POST /api/save answered 500"},
		"a past tense is no slip":     {saving(sendsNothing, func(t *result.Test) { t.Scene.Lines, t.Steps[len(t.Steps)-1].Expected = []string{"Save"}, "Saved" }), result.AppBug, "no longer does anything"},
		"504":                         {saving(answers(504)), result.Environment, "504"},
		"429":                         {saving(answers(429)), result.Environment, "rate limit"},
		"401":                         {saving(answers(401)), result.MissingPrecondition, "not signed in"},
		"401 before signing in":       {saving(askedWhoIsThere, shows("Total: NaN")), result.AppBug, "NaN"},
		"401 for a mere visitor":      {saving(askedWhoIsThere, sendsNothing, func(t *result.Test) { t.HasPassed = false }), result.AppBug, "no longer does anything"},
		"401 on a page that was left": {saving(askedWhoIsThere, sendsNothing, func(t *result.Test) { t.Steps[1].Action = "navigate" }), result.AppBug, "no longer does anything"},
		"401 that nothing overcame":   {saving(askedWhoIsThere, sendsNothing), result.MissingPrecondition, "/api/me"},
		"403":                         {saving(answers(403)), result.MissingPrecondition, "may not"},
		"409":                         {saving(answers(409)), result.MissingPrecondition, "${unique}"},
		"404 from its own API":        {saving(answers(404)), result.AppBug, "404"},
		"422 for an untouched field":  {saving(answers(422), has(result.Field{ControlType: "select", Name: "Land", Empty: true, Options: []string{"Choose…", "Peru"}})), result.MissingPrecondition, `Select "Peru" in "Land"`},
		"422 for a filled field":      {saving(answers(422), shows("Nickname is required")), result.AppBug, "although the test filled it in"},
		"exception":                   {saving(signals(thrown)), result.AppBug, "TypeError"},
		"outage outranks exception":   {saving(signals(thrown, refused)), result.Environment, "lib.js"},
		"old noise":                   {saving(signals(usual), shows("Changes stored")), result.OutdatedExpectation, "Changes stored"},
		"new noise before a success":  {saving(signals(refused), shows("Changes stored")), result.OutdatedExpectation, "Changes stored"},
		"dead button":                 {saving(sendsNothing), result.AppBug, "no longer does anything"},
		"browser's own validation":    {saving(sendsNothing, has(result.Field{ControlType: "field", Name: "Phone", Empty: true, Required: true})), result.MissingPrecondition, "Phone"},
		"an optional field":           {saving(sendsNothing, has(result.Field{ControlType: "field", Name: "Phone", Empty: true})), result.AppBug, "no longer does anything"},
		"swallowed error":             {saving(shows("Something went wrong")), result.AppBug, "no request failed"},
		"no confirmation":             {saving(), result.AppBug, "nothing new appears"},
		"NaN":                         {saving(shows("Total: NaN")), result.AppBug, `"NaN" stands`},
		"wrong amount":                {saving(expects("Total: $45.00"), shows("Total: $25.00")), result.AppBug, "25.00"},
		"wrong sign":                  {saving(expects("Balance: $20"), shows("Balance: -$20")), result.AppBug, "-$20"},
		"amount in a new format":      {saving(expects("1,234.50 EUR"), shows("1.234,50 €")), result.OutdatedExpectation, "1.234,50"},
		"date in a new format":        {saving(expects("Due 03/14/2026"), shows("Due 14 March 2026")), result.OutdatedExpectation, "new format"},
		"value left out":              {saving(expects("Your code is X7K"), shows("Your code is")), result.AppBug, "missing"},
		"another person":              {saving(expects("Signed in as Ana"), shows("Signed in as Bo")), result.AppBug, "someone else"},
		"a share as a percentage":     {saving(expects("Rate: 0.25"), shows("Rate: 25%")), result.OutdatedExpectation, "new format"},
		"other words and numbers":     {saving(expects("Sent 1 note"), shows("We reply within 2 days")), result.OutdatedExpectation, "where the test expects"},
		"escaped twice":               {saving(shows("Tom &amp; Jo")), result.AppBug, "&amp;"},
		"a reworded complaint":        {saving(expects("Phone is required"), shows("Please enter your phone"), has(result.Field{Name: "Phone", Empty: true})), result.OutdatedExpectation, "wording"},
		"wrong day":                   {saving(expects("Due 14 March 2026"), shows("Due 13 March 2026")), result.AppBug, "13 March"},
		"entered value lost":          {saving(expects("Saved Kit"), shows("Saved")), result.AppBug, "has been lost"},
		"opposite":                    {saving(shows("Profile unsaved")), result.AppBug, "opposite"},
		"state of the data":           {saving(shows("That name is already in use")), result.MissingPrecondition, "already"},
		"a sort order is no demand":   {saving(shows("Newest first"), has(result.Field{ControlType: "field", Name: "q", Empty: true})), result.OutdatedExpectation, "where the test expects"},
		"a step that must come first": {saving(sendsNothing, shows("Upload a file first")), result.MissingPrecondition, "a step is missing"},
		"a form that was taken":       {saving(answers(303), shows("Orders must ship by noon"), has(result.Field{ControlType: "field", Name: "q", Empty: true})), result.OutdatedExpectation, "where the test expects"},
		"an empty list after a write": {saving(func(t *result.Test) {
			t.HasPassed, t.Steps[2].Usual, t.Scene.Lines = false, nil, []string{"No orders found"}
		}), result.Unknown, "whether the app lost"},
		"another line of a fresh page": {saving(answers(303), shows("Ticket is new"), func(t *result.Test) { t.HasPassed, t.Steps[2].Usual = false, nil }), result.Unknown, "does not show why"},
		"lost over a reload":           {saving(expects("Kit"), reloads), result.AppBug, `"Kit" is missing from /profile`},
		"nothing to go on":             {&result.Test{Status: "timedOut"}, result.Unknown, "timedOut"},
	} {
		t.Run(name, func(t *testing.T) {
			e := Outcome(outcome(c.test))
			if e.Cause != c.cause || !strings.Contains(e.Summary+" "+e.Fix, c.mention) {
				t.Errorf("got %s: %s %s\nwant %s, with %q", e.Cause, e.Summary, e.Fix, c.cause, c.mention)
			}
			if e.Cause == result.AppBug && e.Edit != nil {
				t.Errorf("an app bug comes with the edit %+v", e.Edit)
			}
		})
	}
}

func TestARewordingIsClaimedOnlyOnEvidence(t *testing.T) {
	wasThere := func(t *result.Test) { t.Steps[2].Usual.Appeared = t.Steps[2].Effects.Appeared }
	onlyReads := func(t *result.Test) { t.Steps[2].Requests = nil }
	for want, test := range map[string]*result.Test{
		`The wording has changed: the page says "Your profile was saved"`: saving(shows("Your profile was saved")),
		`The page says "Changes stored" where`:                            saving(shows("Changes stored")),
		`It has "Newest first", which may or may not`:                     saving(shows("Newest first"), onlyReads),
		`The page does not show "Profile saved" any more`:                 saving(shows("Newest first"), onlyReads, wasThere),
	} {
		if e := Outcome(outcome(test)); !strings.Contains(e.Summary, want) {
			t.Errorf("got %s\nwant %s", e.Summary, want)
		}
	}
}

func TestAStepThatFailsByItselfIsThePlace(t *testing.T) {
	for _, trouble := range []result.Trouble{result.BadStep, result.Stuck, ""} {
		script := result.Step{Action: "run-script", Sentence: "Run the script `x()`", Status: result.Failed, Trouble: trouble, Error: "x is not defined"}
		e := Outcome(outcome(saving(func(t *result.Test) { t.Steps, t.HasPassed = append(t.Steps[:1], script), false })))
		if e.Action != script.Sentence {
			t.Errorf("with the trouble %q, the place is %s", trouble, e.Action)
		}
	}
}

func TestARetryThatPassesMakesAFlake(t *testing.T) {
	passed := &result.Test{Status: result.Passed}
	if e := Outcome(outcome(saving(answers(500)), passed)); e.Cause != result.Flake || !strings.Contains(e.Summary, "500") {
		t.Errorf("got %+v", e)
	}
	if e := Outcome(outcome(passed)); e != nil {
		t.Errorf("a test that passed is explained: %+v", e)
	}
}

func TestARecordThatAnotherTestTookMeanwhile(t *testing.T) {
	began := time.Now()
	for offset, mention := range map[time.Duration]bool{time.Second: true, -time.Hour: false} {
		failed := &result.Test{Test: "Opens", Status: result.Failed, Version: result.Version, StartedAt: began, DurationMs: 5000, Steps: []result.Step{
			{Action: "click", Text: `Click View for "Petrel"`, Status: result.Failed, Trouble: result.NotFound},
		}}
		other := &result.Test{Test: "Scraps a boat", Status: result.Passed, Steps: []result.Step{
			{Action: "click", Timestamp: began.Add(offset), Requests: []result.Request{{Method: "DELETE", URL: "/boats/3", Status: 204, Carries: []string{"Petrel"}}}},
		}}
		run := &result.Run{Outcomes: []result.Outcome{outcome(failed), outcome(other)}}
		if Run(run); strings.Contains(List(run)[0].Summary, `"Scraps a boat" changed "Petrel"`) != mention {
			t.Errorf("at %s: %s", offset, List(run)[0].Summary)
		}
	}
}

func TestFailuresWithOneFaultAreGrouped(t *testing.T) {
	run := &result.Run{Outcomes: []result.Outcome{outcome(saving(answers(503))), outcome(saving(sendsNothing)), outcome(saving(answers(503)))}}
	Run(run)
	if groups := run.Groups(); len(groups) != 2 || len(groups[0]) != 2 {
		t.Errorf("got %d groups", len(groups))
	}
}

func TestARecordOfRazo(t *testing.T) {
	failed := outcome(&result.Test{Test: "ships", File: "ship.spec.ts", Status: result.Failed, Steps: []result.Step{
		{Action: "fill", Sentence: `Type "Oslo" into field "City"`, Detail: "Oslo", Status: result.Passed},
		{Action: "click", Sentence: `Click button "Ship"`, Status: result.Passed},
		{Action: "assert-text", Sentence: `Assert label "Status" has text`, Expected: "Shipped to Oslo (Express)", Actual: "Error: missing fields", Status: result.Failed},
	}})
	e := Outcome(failed)
	if e.Cause != result.MissingPrecondition || !strings.Contains(e.Fix, `"Express"`) || e.Action != `Click button "Ship"` || e.Edit != nil {
		t.Errorf("got %+v", e)
	}
	const choice = `Select option "Express" in radio group "Speed"`
	run := &result.Run{Outcomes: []result.Outcome{failed, outcome(&result.Test{Status: result.Passed, Steps: []result.Step{{Action: "select", Name: "Speed", Detail: "Express", Sentence: choice}}})}}
	if Run(run); !strings.HasSuffix(List(run)[0].Fix, choice) {
		t.Errorf("the passing test's step is not offered: %+v", List(run)[0])
	}
}

func TestRewrite(t *testing.T) {
	const file = "# T\r\n\r\n1. Type a\r\n2. Click Save\r\n3. Expect b\r\n\r\n1. Other"
	got, err := Rewrite(file, &result.Edit{Line: 4, Old: "Click Save", New: "Check Terms", Insert: true})
	if want := "# T\r\n\r\n1. Type a\r\n2. Check Terms\r\n3. Click Save\r\n4. Expect b\r\n\r\n1. Other"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	got, _ = Rewrite("- a\n- Expect b", &result.Edit{Line: 2, Old: "Expect b", New: "Expect c"})
	if got != "- a\n- Expect c" {
		t.Errorf("got %q", got)
	}
	for _, line := range []int{0, 3, 99} {
		if _, err := Rewrite(file, &result.Edit{Line: line, Old: "Click Save", New: "x"}); err == nil {
			t.Errorf("line %d, which holds something else, was changed", line)
		}
	}
}

func TestRewriteKeepsTheKeywordsOfAFeature(t *testing.T) {
	const file = "Scenario: A\n  When I click Save\n  Then I see \"<a>\"\n  - Click Go\n"
	got, err := Rewrite(file, &result.Edit{File: "a.feature", Line: 2, Old: "I click Save", New: "Check Terms", Insert: true})
	if want := strings.Replace(file, "  When", "  When Check Terms\n  When", 1); got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for line, old := range map[int]string{3: `I see "b"`, 4: "Click Go"} {
		if _, err := Rewrite(file, &result.Edit{File: "a.feature", Line: line, Old: old, New: "x"}); err == nil {
			t.Errorf("line %d, which is not that step as written, was changed", line)
		}
	}
}

type cannedModel string

func (cannedModel) Name() string { return "canned" }

func (m cannedModel) Complete(context.Context, llm.Prompt) (llm.Reply, error) {
	return llm.Reply{Text: string(m)}, nil
}

func TestAModelAddsProseThatCitesRealSteps(t *testing.T) {
	long := saving(answers(500))
	long.Scene.Lines = slices.Repeat([]string{strings.Repeat("long ", 60)}, 500)
	run := &result.Run{Outcomes: []result.Outcome{outcome(long)}}
	Run(run)
	q, e := Questions(run)[0], run.Outcomes[0].Explanation
	if len(q.Prompt.User) > PromptBudget || !strings.Contains(q.Prompt.User, `3. [passed] Click button "Save"`) {
		t.Errorf("the prompt has %d bytes:\n%.600s", len(q.Prompt.User), q.Prompt.User)
	}
	for _, answer := range []string{`{"cause":"flake","analysis":"x","steps":[9]}`, `{"cause":"flake","analysis":"x"}`, `{"cause":"luck","analysis":"x","steps":[1]}`, `no`} {
		if err := q.Ask(t.Context(), llm.NewAdviser(cannedModel(answer), nil)); err == nil || e.Analysis != nil {
			t.Errorf("%s was accepted", answer)
		}
	}
	err := q.Ask(t.Context(), llm.NewAdviser(cannedModel(`{"cause":"flake","analysis":"Saving broke.","steps":[3]}`), nil))
	if err != nil || e.Analysis.Text != "Saving broke." || e.Cause != result.AppBug {
		t.Errorf("got %+v, %v", e, err)
	}
}

// FuzzRecord stands for the records of other tools, and those that were damaged or edited.
func FuzzRecord(f *testing.F) {
	for _, record := range []*result.Test{saving(answers(500)), saving(askedWhoIsThere, shows("Due 14 March, 2pm: -$1,200.50")), saving(sendsNothing)} {
		data, _ := json.Marshal(record)
		f.Add(data)
	}
	f.Add([]byte(`{"status":"failed","steps":[{"action":"click","status":"failed"}],"signals":[{"kind":"page-error","step":-3,"afterStep":"x"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var record result.Test
		if json.Unmarshal(data, &record) != nil || record.Status == result.Passed || record.Interrupted {
			return
		}
		if e := Outcome(outcome(&record)); e == nil || e.Cause == "" || e.Summary == "" {
			t.Fatalf("got %+v", e)
		}
	})
}
