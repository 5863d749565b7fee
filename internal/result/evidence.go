package result

import "encoding/json"

// Trouble is the way in which a step failed.
type Trouble string

// The ways in which a step fails.
const (
	NotFound    Trouble = "not-found"    // No element, option, tab, dialog or download fits.
	Ambiguous   Trouble = "ambiguous"    // Several fit equally.
	NotReady    Trouble = "not-ready"    // The element stayed disabled, covered, read-only or moving.
	Mismatch    Trouble = "mismatch"     // A check did not hold, or a control did not take what it was given.
	Unsure      Trouble = "unsure"       // The page gave no evidence either way.
	Unreachable Trouble = "unreachable"  // A navigation or a Send met a network error or an error status.
	Unanswered  Trouble = "unanswered"   // A request or a navigation was still pending.
	Stuck       Trouble = "stuck"        // The page stopped responding, or its tab crashed.
	BadHeal     Trouble = "heal-refused" // The control has changed, and following it was forbidden or did something else.
	NoMail      Trouble = "no-email"     // The message did not come.
	NoMailbox   Trouble = "no-mailbox"   // The mail server could not be read.
	NoModel     Trouble = "no-model"     // The model gave no translation of a free-form sentence.
	BadStep     Trouble = "bad-step"     // The step cannot be done as written.
)

// Hindrance is what kept an element from being used.
type Hindrance string

// The hindrances that have a cause of their own.
const (
	Disabled Hindrance = "disabled"
	Covered  Hindrance = "covered"
)

// Request is one request of the page.
type Request struct {
	Method string `json:"method" mask:"-"`
	URL    string `json:"url"`
	// Resource is its kind, such as "Document", "Fetch", "Script" or "Image".
	Resource string `json:"resource,omitempty" mask:"-"`
	// Status is 0 when there was no answer. Failure then says why, unless the request was still pending.
	Status     int    `json:"status,omitempty"`
	Failure    string `json:"failure,omitempty"`
	DurationMs int64  `json:"durationMs,omitempty"`
	// Mocked says that a step or a setting answered or blocked it.
	Mocked bool `json:"mocked,omitempty"`
	// Carries holds the test's data that went out in a write: values that it entered, and names of records that it acted on.
	Carries []string `json:"carries,omitempty"`
	// Usual says that passing runs got this same refusal, a status from 400 to 499.
	Usual bool `json:"usual,omitempty"`
}

// Effects is what an action caused, in terms that stay the same from run to run.
type Effects struct {
	// Requests holds patterns such as "POST /api/orders/:id", sorted.
	Requests []string `json:"requests,omitempty" yaml:"requests,omitempty"`
	// Page is the pattern of the address that the action led to, if it led anywhere.
	Page string `json:"page,omitempty" yaml:"page,omitempty"`
	// Appeared holds the first lines of text that were not there before.
	Appeared []string `json:"appeared,omitempty" yaml:"appeared,omitempty"`
	// Sent holds the test's data that the action's writes carried. Of all that has been sent so far, Shown is what the
	// page then showed and Absent what it did not. What is in neither was not looked for, or differs from run to run.
	Sent   []string `json:"sent,omitempty" yaml:"sent,omitempty,flow"`
	Shown  []string `json:"shown,omitempty" yaml:"shown,omitempty,flow"`
	Absent []string `json:"absent,omitempty" yaml:"absent,omitempty,flow"`
	// None says that nothing at all was seen to happen: no request, dialog, tab or change to the page.
	None bool `json:"none,omitempty" yaml:"none,omitempty"`
}

// Scene is what an explanation needs to know of the page at the moment of failure.
type Scene struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Status is the HTTP status of the page's document.
	Status int `json:"status,omitempty"`
	// Lines holds the page's text, as far as it fits.
	Lines []string `json:"lines,omitempty"`
	// Fields holds the form controls that are showing. If the last action sent a form, they are that form's alone.
	Fields []Field `json:"fields,omitempty"`
	// Complaints holds the messages that read or look like errors, and were not there before the last action.
	Complaints []string `json:"complaints,omitempty"`
	// Unloaded holds the scripts that the first page was refused, before any step.
	Unloaded []Request `json:"unloaded,omitempty"`
	// Pending holds the requests that were still unanswered.
	Pending []Request `json:"pending,omitempty"`
}

// Field is a form control in a Scene.
type Field struct {
	ControlType string `json:"controlType" mask:"-"`
	Name        string `json:"name"`
	// InputType is the type of an input element, such as "email" or "password".
	InputType string `json:"inputType,omitempty" mask:"-"`
	// Empty says that it holds no text, has no option chosen, or is not checked.
	Empty    bool `json:"empty,omitempty"`
	Required bool `json:"required,omitempty"`
	// Invalid says that the browser or the page has marked its value as wrong.
	Invalid bool `json:"invalid,omitempty"`
	// Complaint is the one of the scene's Complaints that stands at this field, or the browser's own.
	Complaint string `json:"complaint,omitempty"`
	// Touched says that a step has used it.
	Touched bool     `json:"touched,omitempty"`
	Options []string `json:"options,omitempty"`
}

// Clone returns a deep copy of the record, without its attachments.
func (t *Test) Clone() *Test {
	var copied Test
	// A record is plain data, so neither call can fail.
	encoded, _ := json.Marshal(t)
	_ = json.Unmarshal(encoded, &copied)
	return &copied
}
