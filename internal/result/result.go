// Package result is the record of a run. Every report is rendered from it, and razo-steps.json is its stored form.
package result

import (
	"time"

	"github.com/plainstep/plainstep/internal/diag"
)

// Version is the version of the fields that plainstep adds to razo's format.
const Version = 1

// Status is the outcome of a test or a step.
type Status string

// The statuses that plainstep writes. Other tools write more.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Running is for showing a try that is under way. It is never stored.
	Running Status = "running"
)

// Test is the story of one try of one test. It holds no secret.
type Test struct {
	Test         string   `json:"test" mask:"-"`
	File         string   `json:"file" mask:"-"`
	Status       Status   `json:"status"`
	DurationMs   int64    `json:"durationMs"`
	Error        string   `json:"error,omitempty"`
	Steps        []Step   `json:"steps"`
	Signals      []Signal `json:"signals,omitempty"`
	FirstAnomaly *Signal  `json:"firstAnomaly,omitempty"`
	Retry        int      `json:"retry,omitempty"`
	Project      string   `json:"project,omitempty"`

	// Version is 0 in a file that another tool wrote.
	Version   int       `json:"plainstep,omitempty"`
	Line      int       `json:"line,omitempty"`
	Tags      []string  `json:"tags,omitempty"`
	BaseURL   string    `json:"baseUrl,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Failure is the first failure, in full.
	Failure *diag.Diagnostic `json:"failure,omitempty"`
	// Scene is the page as it was at the failure.
	Scene *Scene `json:"scene,omitempty"`
	// Trace is the name of a file beside razo-steps.json, a page on which to step through a try that failed.
	Trace string `json:"trace,omitempty" mask:"-"`
	// HasPassed says that the lock file remembers a passing run, so that Step.Usual and Signal.Usual mean something.
	HasPassed bool `json:"hasPassed,omitempty"`
	// SignedIn says that the test began with a saved session.
	SignedIn bool `json:"signedIn,omitempty"`
	// NotRun holds, as written, the steps after the one that failed.
	NotRun []string `json:"notRun,omitempty"`
	// Interrupted says that the user stopped the run during this test.
	Interrupted bool `json:"interrupted,omitempty"`
	// BrowserFault says that the browser or the machine failed, not the app or the test.
	BrowserFault bool `json:"browserFault,omitempty"`
	// Findings holds what else was seen to be wrong with the app.
	Findings []Finding `json:"findings,omitempty"`
	// FailedOn is the finding that failed a test whose steps all passed.
	FailedOn *Finding `json:"failedOn,omitempty"`
	// ChaosSeed is not 0 when the try ran in chaos mode.
	ChaosSeed int `json:"chaosSeed,omitempty"`
	// Hook is set on the record of "Before all" or "After all".
	Hook Hook `json:"hook,omitempty"`
	// Skip is the author's reason not to run the test, and Blocked says that "Before all" has failed.
	Skip    string `json:"skip,omitempty"`
	Blocked bool   `json:"blocked,omitempty"`
	// KnownBug is the author's reason to expect a failure, and Bug what came of it.
	KnownBug string `json:"knownBug,omitempty"`
	Bug      Bug    `json:"bug,omitempty"`

	// Attachments holds the evidence files that steps name, by file name, until they are stored.
	Attachments map[string][]byte `json:"-"`
}

// Step is razo's StepEvent, followed by plainstep's own fields.
type Step struct {
	Action        string    `json:"action" mask:"-"`
	ControlType   string    `json:"controlType" mask:"-"`
	Name          string    `json:"name"`
	Sentence      string    `json:"sentence"`
	Detail        string    `json:"detail,omitempty"`
	Expected      string    `json:"expected,omitempty"`
	Actual        string    `json:"actual,omitempty"`
	Selector      string    `json:"selector"`
	Status        Status    `json:"status"`
	Error         string    `json:"error,omitempty"`
	Healed        *Healed   `json:"healed,omitempty"`
	DOMCandidates []string  `json:"domCandidates,omitempty"`
	Timestamp     time.Time `json:"timestamp"`

	// Text is the step as its author wrote it.
	Text string `json:"text,omitempty"`
	// File is set when the step stands in another file than its test.
	File       string `json:"file,omitempty" mask:"-"`
	Line       int    `json:"line,omitempty"`
	DurationMs int64  `json:"durationMs,omitempty"`
	// URL is the page's address when the step ended, or when its screenshot was taken.
	URL string `json:"url,omitempty"`
	// ResolvedBy says who chose the element: "text", "selector", "lock", "model" or "heal".
	ResolvedBy string `json:"resolvedBy,omitempty" mask:"-"`
	// Model names the model that decided, if one did.
	Model string `json:"model,omitempty" mask:"-"`
	// Why tells how the element won, for --verbose.
	Why string `json:"why,omitempty"`
	// Notes are things that a reader should know of a step even when it passed, such as a dismissed dialog.
	Notes []string `json:"notes,omitempty"`
	// Trouble says in what way a failed step failed.
	Trouble Trouble `json:"trouble,omitempty"`
	// Hindrance says why its element was not ready, and Answered is the error status that the step's own request got.
	Hindrance Hindrance `json:"hindrance,omitempty"`
	Answered  int       `json:"answered,omitempty"`
	// User is who did the step, in a test with several. Skipped says that its condition did not hold.
	User    string `json:"user,omitempty"`
	Skipped bool   `json:"skipped,omitempty"`
	// Negated marks a check that something is not so.
	Negated bool `json:"negated,omitempty"`
	// Untried says that the step was not in the test when it last passed.
	Untried bool `json:"untried,omitempty"`
	// Nearest names the controls that came closest, or that tied, when none could be chosen.
	Nearest []string `json:"nearest,omitempty"`
	// Requests holds what the page asked of the network from this action until the next, polling aside.
	Requests []Request `json:"requests,omitempty"`
	// Effects is what an action caused, and Usual what it caused when the test last passed.
	Effects *Effects `json:"effects,omitempty"`
	Usual   *Effects `json:"usual,omitempty"`
	// From is the free-form sentence that a model translated into this step.
	From string `json:"from,omitempty"`
	// Chaos tells of the noise that chaos mode made after the step.
	Chaos string `json:"chaos,omitempty"`
	// After marks a step of "After each".
	After bool `json:"after,omitempty"`
	// Screenshot and Snapshot are names of files beside razo-steps.json.
	Screenshot string `json:"screenshot,omitempty" mask:"-"`
	Snapshot   string `json:"snapshot,omitempty" mask:"-"`
	// Outline is the element's place in the screenshot, as fractions of its width and height.
	Outline *Outline `json:"outline,omitempty"`
	// Pictures is set on a failed check of a picture.
	Pictures *Pictures `json:"pictures,omitempty"`
}

// Outline is a rectangle within a screenshot.
type Outline struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Healed records that a step followed a control that has changed.
type Healed struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Wording is the step, rewritten to name the control as it is now.
	Wording string `json:"wording,omitempty"`
}

// SignalKind says what sort of trouble a page showed.
type SignalKind string

// The kinds of signal.
const (
	ConsoleError  SignalKind = "console-error"
	PageError     SignalKind = "page-error"
	RequestFailed SignalKind = "request-failed"
	HTTPError     SignalKind = "http-error"
)

// Policy is the Resource of a console error in which the browser says what a content policy has blocked.
const Policy = "Policy"

// MaxSignals is how many signals one test keeps, beside the first few of each sort.
const MaxSignals = 50

// Signal is a sign of trouble that the page gave while the test ran.
type Signal struct {
	Kind      SignalKind `json:"kind"`
	Text      string     `json:"text"`
	Method    string     `json:"method,omitempty"`
	URL       string     `json:"url,omitempty"`
	Status    int        `json:"status,omitempty"`
	Timestamp time.Time  `json:"timestamp"`
	AfterStep string     `json:"afterStep,omitempty"`

	// Step is the index in Steps of the last action before the signal.
	Step int `json:"step,omitempty"`
	// Resource is the kind of request, such as "Document", "Fetch", "Script" or "Image".
	Resource string `json:"resource,omitempty" mask:"-"`
	// Usual says that passing runs gave this signal too.
	Usual bool `json:"usual,omitempty"`
}
