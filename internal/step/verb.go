package step

import "strings"

// Verb says what a step does. It is the "action" of the step's event.
type Verb string

// Verbs that move between pages and tabs.
const (
	Navigate  Verb = "navigate" // Value is an address, or empty for the base URL; or Target names a link to follow
	Reload    Verb = "reload"
	Back      Verb = "go-back"
	Forward   Verb = "go-forward"
	SwitchTab Verb = "switch-tab" // Value is a title; or Extra is "new", "last", "previous" or a position from 1
	CloseTab  Verb = "close-tab"
)

// Verbs that act on Target.
const (
	Click       Verb = "click"
	DoubleClick Verb = "double-click"
	RightClick  Verb = "right-click"
	Open        Verb = "open"     // also Expand
	Close       Verb = "close"    // also Collapse
	OpenTab     Verb = "open-tab" // Value is a tab of the tab list Target
	Hover       Verb = "hover"
	Focus       Verb = "focus"
	Drag        Verb = "drag" // Extra is "above" or "below", or empty for onto
	Fill        Verb = "fill" // with no Target, types where the focus is
	Append      Verb = "append"
	Clear       Verb = "clear"
	Set         Verb = "set"    // does what suits the control: types, chooses, slides or ticks
	Press       Verb = "press"  // Value is a key or a chord such as "Control+A"; Target is optional
	Select      Verb = "select" // Value is the option, or Extra its position from 1 or "last"; Target is optional
	Choose      Verb = "choose"
	ChooseMany  Verb = "choose-many" // Value lists the options, with commas between
	Pick        Verb = "pick"
	SelectPath  Verb = "select-path" // Value is the way through a cascade, with PathMark between its options
	Remove      Verb = "remove"      // Value is a chip or a choice of Target
	PickDate    Verb = "pick-date"
	PickDates   Verb = "pick-dates" // from Value to Extra
	Sort        Verb = "sort"       // Value is the column, and Extra "ascending" or "descending"; Target is optional
	SelectRow   Verb = "select-row"
	DeselectRow Verb = "deselect-row"
	Check       Verb = "check"
	Uncheck     Verb = "uncheck"
	TurnOn      Verb = "turn-on"
	TurnOff     Verb = "turn-off"
	Attach      Verb = "attach" // Value is a path; Target is optional
	ScrollTo    Verb = "scroll-to"
	Scroll      Verb = "scroll" // Value is "top", "bottom", "up" or "down"; Target is an optional scrolling box
)

// PathMark stands between the options of a SelectPath.
const PathMark = " > "

// Verbs for native dialogs, set-up and bookkeeping.
const (
	AcceptDialog  Verb = "accept-dialog"
	DismissDialog Verb = "dismiss-dialog"
	AnswerPrompt  Verb = "answer-prompt"
	Wait          Verb = "wait"           // only a pause: "Wait for T" and "Wait until" are checks
	RememberText  Verb = "remember-text"  // Extra is the variable's name
	RememberValue Verb = "remember-value" // Extra is the variable's name
	RememberURL   Verb = "remember-url"   // Extra is the variable's name
	RememberTitle Verb = "remember-title" // Extra is the variable's name
	Send          Verb = "send"           // Value is the address, Extra the body
	Mock          Verb = "mock"           // Value is the address pattern, Extra a file or a literal JSON body
	Block         Verb = "block"          // Value is the address pattern
	Script        Verb = "run-script"     // Value is the source
	Run           Verb = "run"            // Value names reusable steps; they take its place when a file is loaded
	FreeForm      Verb = "free-form"      // Value is a sentence for a model to translate
	FreeCheck     Verb = "assert-free-form"
)

// Checks. Value is what is expected.
const (
	AssertPageText     Verb = "assert-page-text" // Extra may be a colour, or the side of Target that the text is on
	AssertVisible      Verb = "assert-visible"
	AssertHidden       Verb = "assert-hidden"
	AssertEnabled      Verb = "assert-enabled"
	AssertDisabled     Verb = "assert-disabled"
	AssertFocused      Verb = "assert-focused"
	AssertChecked      Verb = "assert-checked"
	AssertUnchecked    Verb = "assert-unchecked"
	AssertMixed        Verb = "assert-partly-checked"
	AssertOn           Verb = "assert-on"
	AssertOff          Verb = "assert-off"
	AssertEmpty        Verb = "assert-empty"
	AssertOpen         Verb = "assert-open"   // also "is expanded"
	AssertClosed       Verb = "assert-closed" // also "is collapsed"
	AssertLoaded       Verb = "assert-loaded"
	AssertIsSelected   Verb = "assert-is-selected"
	AssertRequired     Verb = "assert-required"
	AssertReadOnly     Verb = "assert-read-only"
	AssertText         Verb = "assert-text"
	AssertContainsText Verb = "assert-contains-text"
	AssertMatches      Verb = "assert-matches" // Value is a Go regular expression
	AssertValue        Verb = "assert-value"
	AssertSelected     Verb = "assert-selected" // Value is the option
	AssertHref         Verb = "assert-href"
	AssertAttribute    Verb = "assert-attribute" // Extra is the attribute's name
	AssertAlt          Verb = "assert-alt"
	AssertTooltip      Verb = "assert-tooltip"
	AssertValidation   Verb = "assert-validation-message"
	AssertActiveTab    Verb = "assert-active-tab"
	AssertRowContains  Verb = "assert-row-contains"
	AssertRowCount     Verb = "assert-row-count"  // with Compare
	AssertItemCount    Verb = "assert-item-count" // with Compare
	AssertCount        Verb = "assert-count"      // with Compare; Target may be a plural
	AssertNumber       Verb = "assert-number"     // with Compare
	AssertOrder        Verb = "assert-order"      // Value comes before Extra; Target is an optional container
	AssertURL          Verb = "assert-url"
	AssertPage         Verb = "assert-page" // Value is the page's name
	AssertHome         Verb = "assert-home"
	AssertStatus       Verb = "assert-status"
	AssertURLMatches   Verb = "assert-url-matches" // Value is a Go regular expression
	AssertURLContains  Verb = "assert-url-contains"
	AssertURLStarts    Verb = "assert-url-starts"
	AssertURLEnds      Verb = "assert-url-ends"
	AssertTitle        Verb = "assert-title"
	AssertTitleHas     Verb = "assert-title-contains"
	AssertDialog       Verb = "assert-dialog"
	AssertDownload     Verb = "assert-download" // Value is the file's name, or empty for any
	AssertDownloadHas  Verb = "assert-download-contains"
)

// IsCheck says whether the verb looks at the page without touching it.
func (v Verb) IsCheck() bool { return strings.HasPrefix(string(v), "assert-") }

// Remembers says whether the verb gives a value to the variable that Extra names.
func (v Verb) Remembers() bool { return strings.HasPrefix(string(v), "remember-") }

// Privileged says whether the verb can do more than a visitor of the page could: reach files, scripts, the network or
// variables. A step that a page's text may have steered must have no such verb.
func (v Verb) Privileged() bool {
	return v.Remembers() || v == Script || v == Send || v == Mock || v == Block || v == Attach || v == Run
}

// IsFreeForm says whether the step is a sentence outside the language, for a model to translate.
func (v Verb) IsFreeForm() bool { return v == FreeForm || v == FreeCheck }
