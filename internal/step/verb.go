package step

import (
	"slices"
	"strings"
)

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
	Click        Verb = "click"
	DoubleClick  Verb = "double-click"
	RightClick   Verb = "right-click"
	Open         Verb = "open"     // also Expand
	Close        Verb = "close"    // also Collapse
	OpenTab      Verb = "open-tab" // Value is a tab of the tab list Target
	Hover        Verb = "hover"
	Focus        Verb = "focus"
	Drag         Verb = "drag" // Extra is "above" or "below", or empty for onto
	Fill         Verb = "fill" // with no Target, types where the focus is
	Append       Verb = "append"
	Clear        Verb = "clear"
	Set          Verb = "set"    // does what suits the control: types, chooses, slides or ticks
	Press        Verb = "press"  // Value is a key or a chord such as "Control+A"; Target is optional
	Select       Verb = "select" // Value is the option, or Extra its position from 1 or "last"; Target is optional
	Choose       Verb = "choose"
	ChooseMany   Verb = "choose-many" // Value lists the options, with commas between
	Pick         Verb = "pick"
	SelectPath   Verb = "select-path" // Value is the way through a cascade, with PathMark between its options
	Remove       Verb = "remove"      // Value is a chip or a choice of Target
	PickDate     Verb = "pick-date"
	PickDates    Verb = "pick-dates" // from Value to Extra
	Sort         Verb = "sort"       // Value is the column, and Extra "ascending" or "descending"; Target is optional
	SelectRow    Verb = "select-row"
	DeselectRow  Verb = "deselect-row"
	Check        Verb = "check"
	Uncheck      Verb = "uncheck"
	TurnOn       Verb = "turn-on"
	TurnOff      Verb = "turn-off"
	Attach       Verb = "attach"         // Value is a path; Target is optional
	AttachMadeUp Verb = "attach-made-up" // Value is a file's name; Target is optional
	ScrollTo     Verb = "scroll-to"
	Scroll       Verb = "scroll" // Value is "top", "bottom", "up" or "down"; Target is an optional scrolling box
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

// Verbs for mail, other users, and the browser itself.
const (
	RememberField Verb = "remember-field" // Value is a path into the response, and Extra the variable's name
	OpenMail      Verb = "open-email"     // Value is the recipient, and Extra a part of the subject
	ReopenMail    Verb = "reopen-email"
	RememberCode  Verb = "remember-code"      // Extra is the variable's name
	FillCode      Verb = "fill-one-time-code" // Value is the secret
	SwitchUser    Verb = "switch-user"        // Value is the name
	SetClock      Verb = "set-clock"
	MoveClock     Verb = "move-clock"
	ClearCookies  Verb = "clear-cookies"
	ClearStorage  Verb = "clear-storage"
	NewTab        Verb = "new-tab" // Value is an optional address
	GoOffline     Verb = "go-offline"
	GoOnline      Verb = "go-online"
	SetLocation   Verb = "set-location"
	Resize        Verb = "resize"
	Copy          Verb = "copy"
	Paste         Verb = "paste" // Target is optional
)

// Checks. Value is what is expected.
const (
	AssertPageText       Verb = "assert-page-text" // Extra may be a colour, or the side of Target that the text is on
	AssertVisible        Verb = "assert-visible"
	AssertHidden         Verb = "assert-hidden"
	AssertEnabled        Verb = "assert-enabled"
	AssertDisabled       Verb = "assert-disabled"
	AssertFocused        Verb = "assert-focused"
	AssertChecked        Verb = "assert-checked"
	AssertUnchecked      Verb = "assert-unchecked"
	AssertMixed          Verb = "assert-partly-checked"
	AssertOn             Verb = "assert-on"
	AssertOff            Verb = "assert-off"
	AssertEmpty          Verb = "assert-empty"
	AssertOpen           Verb = "assert-open"   // also "is expanded"
	AssertClosed         Verb = "assert-closed" // also "is collapsed"
	AssertLoaded         Verb = "assert-loaded"
	AssertIsSelected     Verb = "assert-is-selected"
	AssertRequired       Verb = "assert-required"
	AssertReadOnly       Verb = "assert-read-only"
	AssertText           Verb = "assert-text"
	AssertContainsText   Verb = "assert-contains-text"
	AssertMatches        Verb = "assert-matches" // Value is a Go regular expression
	AssertValue          Verb = "assert-value"
	AssertSelected       Verb = "assert-selected" // Value is the option
	AssertHref           Verb = "assert-href"
	AssertAttribute      Verb = "assert-attribute" // Extra is the attribute's name
	AssertAlt            Verb = "assert-alt"
	AssertTooltip        Verb = "assert-tooltip"
	AssertValidation     Verb = "assert-validation-message"
	AssertActiveTab      Verb = "assert-active-tab"
	AssertRowContains    Verb = "assert-row-contains"
	AssertRowCount       Verb = "assert-row-count"  // with Compare
	AssertItemCount      Verb = "assert-item-count" // with Compare
	AssertCount          Verb = "assert-count"      // with Compare; Target may be a plural
	AssertNumber         Verb = "assert-number"     // with Compare
	AssertOrder          Verb = "assert-order"      // Value comes before Extra; Target is an optional container
	AssertURL            Verb = "assert-url"
	AssertPage           Verb = "assert-page" // Value is the page's name
	AssertHome           Verb = "assert-home"
	AssertStatus         Verb = "assert-status"
	AssertURLMatches     Verb = "assert-url-matches" // Value is a Go regular expression
	AssertURLContains    Verb = "assert-url-contains"
	AssertURLStarts      Verb = "assert-url-starts"
	AssertURLEnds        Verb = "assert-url-ends"
	AssertTitle          Verb = "assert-title"
	AssertTitleHas       Verb = "assert-title-contains"
	AssertDialog         Verb = "assert-dialog"
	AssertDownload       Verb = "assert-download" // Value is the file's name, or empty for any
	AssertDownloadHas    Verb = "assert-download-contains"
	AssertField          Verb = "assert-field" // with Compare; Extra is a path into the response, as in the next two
	AssertFieldHas       Verb = "assert-field-contains"
	AssertFieldExists    Verb = "assert-field-exists"
	AssertResponseStatus Verb = "assert-response-status"   // what AssertStatus is right after a Send
	AssertResponseHas    Verb = "assert-response-contains" // what "the response contains" is then
	AssertSent           Verb = "assert-sent"              // Value is the address pattern, and Extra how often, or empty
	AssertMail           Verb = "assert-email"             // Value is the recipient, and Extra a part of the subject
	AssertClipboard      Verb = "assert-clipboard"
	AssertClipboardHas   Verb = "assert-clipboard-contains"
	AssertPicture        Verb = "assert-picture" // Value names the baseline; with no Target, of the whole page
	AssertColour         Verb = "assert-colour"  // Extra may name the part of Target that has it
)

// IsCheck says whether the verb looks at the page without touching it.
func (v Verb) IsCheck() bool { return strings.HasPrefix(string(v), "assert-") }

// Remembers says whether the verb gives a value to the variable that Extra names.
func (v Verb) Remembers() bool { return strings.HasPrefix(string(v), "remember-") }

// Privileged says whether the step can do more than a visitor of the page could: reach files, scripts, the network, mail,
// variables or the browser's settings. A step that a page's text may have steered must not.
func (s Step) Privileged() bool {
	return s.User != "" || s.If != nil || s.Verb.Remembers() || slices.Contains([]Verb{
		Script, Send, Mock, Block, Attach, Run, OpenMail, ReopenMail, AssertMail, FillCode, SwitchUser, SetClock, MoveClock,
		ClearCookies, ClearStorage, NewTab, GoOffline, GoOnline, SetLocation, Resize, AssertPicture,
	}, s.Verb)
}

// IsFreeForm says whether the step is a sentence outside the language, for a model to translate.
func (v Verb) IsFreeForm() bool { return v == FreeForm || v == FreeCheck }
