// Package editor is the logic of the dashboard's step editor: steps as rows and as text, their mistakes, and Markdown files.
package editor

import (
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

// Sentence is the action of a row that holds a whole step in the author's own words.
const Sentence = "Own words"

// Action is one kind of row.
type Action struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	// Hints says what each of a row's fields holds. A field with no hint is ignored, and so cannot be edited.
	Hints [Fields]string `json:"hints"`

	verb     step.Verb
	template string
}

// Fields is how many fields a row has.
const Fields = 3

// In a template, {part:Hint} stands for the next field of the row, and names the part of the step that it becomes.
// Between quotes, it is quoted.
var slot = regexp.MustCompile(`("?)\{(\w+):([^}]+)\}"?`)

// Actions lists what the editor offers, in the order of its menu.
func Actions() []Action {
	var all []Action
	var group string
	add := func(name string, verb step.Verb, template string) {
		template = strings.NewReplacer("{T}", "{target:Element}", "{F}", "{target:Field}", "{V}", `"{value:Text}"`).Replace(template)
		a := Action{Name: name, Group: group, verb: verb, template: template}
		for i, found := range slots(template) {
			a.Hints[i] = found[3]
		}
		all = append(all, a)
	}

	group = "Most used"
	add("Navigate", step.Navigate, "Go to {place:/path, address or link}")
	add("Click", step.Click, "Click {T}")
	add("Type", step.Fill, "Type {V} into {F}")
	add("Wait", step.Wait, "Wait {duration:2 seconds}")
	add("Assert", step.AssertVisible, "Assert {T} is visible")
	add("Assert page shows", step.AssertPageText, "Assert the page shows {V}")
	add(Sentence, step.FreeForm, "{sentence:A step in plain English}")

	group = "Fields"
	add("Select", step.Select, `Select "{value:Option}" from {F}`)
	add("Select several", step.ChooseMany, `Choose options "{value:Options, with commas between}" in {F}`)
	add("Set", step.Set, `Set {F} to "{value:Value}"`)
	add("Append", step.Append, "Append {V} to {F}")
	add("Clear", step.Clear, "Clear {F}")
	add("Tick", step.Check, "Tick {target:Checkbox}")
	add("Untick", step.Uncheck, "Untick {target:Checkbox}")
	add("Turn on", step.TurnOn, "Turn on {target:Switch}")
	add("Turn off", step.TurnOff, "Turn off {target:Switch}")
	add("Pick date", step.PickDate, `Pick date "{value:2031-03-09}" in {F}`)
	add("Remove choice", step.Remove, `Remove "{value:Chip or option}" from {F}`)
	add("Pick dates", step.PickDates, `Pick dates "{value:First day}" to "{extra:Last day}" in {F}`)
	add("Press key", step.Press, "Press {value:Enter, or Control+A}")
	add("Focus", step.Focus, "Focus {T}")

	group = "Pointer"
	add("Double-click", step.DoubleClick, "Double-click {T}")
	add("Right-click", step.RightClick, "Right-click {T}")
	add("Hover", step.Hover, "Hover over {T}")
	add("Drag", step.Drag, "Drag {T} onto {onto:Where to drop it}")
	add("Drag above", step.Drag, "Drag {T} above {onto:The item after it}")
	add("Drag below", step.Drag, "Drag {T} below {onto:The item before it}")
	add("Select row", step.SelectRow, "Add {target:Row} to the selection")
	add("Deselect row", step.DeselectRow, "Take {target:Row} out of the selection")
	add("Sort", step.Sort, `Sort {target:Table} by "{value:Column}" {extra:ascending or descending}`)
	add("Expand", step.Open, "Expand {T}")
	add("Collapse", step.Close, "Collapse {T}")
	add("Open tab of list", step.OpenTab, `Open tab "{value:Tab}" in {target:Tab list}`)
	add("Scroll to", step.ScrollTo, "Scroll to {T}")
	add("Scroll page", step.Scroll, "Scroll to the {value:top or bottom}")

	group = "Pages and dialogs"
	add("Reload", step.Reload, "Reload the page")
	add("Go back", step.Back, "Go back")
	add("Go forward", step.Forward, "Go forward")
	add("Switch tab", step.SwitchTab, "Switch to the {extra:new, first or previous} tab")
	add("Close tab", step.CloseTab, "Close the tab")
	add("Accept dialog", step.AcceptDialog, "Accept the dialog")
	add("Dismiss dialog", step.DismissDialog, "Dismiss the dialog")
	add("Answer prompt", step.AnswerPrompt, "Answer the prompt with {V}")

	group = "Checks of the page"
	add("Assert page lacks", step.AssertPageText, "Assert the page does not show {V}")
	add("Assert URL is", step.AssertURL, `Assert the URL is "{value:Address}"`)
	add("Assert URL contains", step.AssertURLContains, "Assert the URL contains {V}")
	add("Assert URL starts with", step.AssertURLStarts, "Assert the URL starts with {V}")
	add("Assert URL ends with", step.AssertURLEnds, "Assert the URL ends with {V}")
	add("Assert URL matches", step.AssertURLMatches, `Assert the URL matches "{value:Regular expression}"`)
	add("Assert page is", step.AssertPage, `Assert the "{value:Name}" page is shown`)
	add("Assert home page", step.AssertHome, "Assert the user is on the home page")
	add("Assert status", step.AssertStatus, "Assert the response status code is {value:500}")
	add("Assert title is", step.AssertTitle, "Assert the title is {V}")
	add("Assert title contains", step.AssertTitleHas, "Assert the title contains {V}")
	add("Assert order", step.AssertOrder, `Assert "{value:Earlier text}" comes before "{extra:Later text}"`)
	add("Assert dialog says", step.AssertDialog, "Assert the dialog says {V}")
	add("Assert download", step.AssertDownload, `Assert a file named "{value:File name}" is downloaded`)
	add("Assert download has", step.AssertDownloadHas, "Assert the download contains {V}")

	group = "Checks of an element"
	add("Assert text is", step.AssertText, "Assert {T} has text {V}")
	add("Assert text contains", step.AssertContainsText, "Assert {T} contains {V}")
	add("Assert text matches", step.AssertMatches, `Assert {T} matches the pattern "{value:Regular expression}"`)
	add("Assert value", step.AssertValue, `Assert {F} has value "{value:Value}"`)
	add("Assert option", step.AssertSelected, `Assert {F} has option "{value:Option}" selected`)
	add("Assert link", step.AssertHref, `Assert {target:Link} points to "{value:Address}"`)
	add("Assert attribute", step.AssertAttribute, `Assert {T} attribute "{extra:Attribute}" is "{value:Value}"`)
	add("Assert colour", step.AssertColour, "Assert {T} is {value:red, green or grey}")
	add("Assert alt text", step.AssertAlt, "Assert {target:Image} has alt text {V}")
	add("Assert tooltip", step.AssertTooltip, "Assert {T} has the tooltip {V}")
	add("Assert validation", step.AssertValidation, "Assert {F} has the validation message {V}")
	add("Assert active tab", step.AssertActiveTab, `Assert {target:Tab list} has active tab "{value:Tab}"`)
	add("Assert some row has", step.AssertRowContains, "Assert {target:Table} has a row containing {V}")
	add("Assert row count", step.AssertRowCount, "Assert {target:Table} has {value:3, or at least 3} rows")
	add("Assert item count", step.AssertItemCount, "Assert {target:List} has {value:3, or at least 3} items")
	add("Assert count", step.AssertCount, "Assert {T} appears {value:3, or at least 3} times")
	add("Assert number", step.AssertNumber, "Assert {T} is {comparison:greater than 3}")

	group = "Checks of state"
	for _, verb := range []step.Verb{
		step.AssertHidden, step.AssertEnabled, step.AssertDisabled, step.AssertChecked, step.AssertUnchecked, step.AssertMixed, step.AssertOn, step.AssertOff,
		step.AssertOpen, step.AssertClosed, step.AssertEmpty, step.AssertIsSelected, step.AssertLoaded, step.AssertFocused,
	} {
		state := string(verb[strings.LastIndex(string(verb), "-")+1:])
		if verb == step.AssertMixed {
			state = "partly checked"
		}
		add("Assert "+state, verb, "Assert {T} is "+state)
	}
	add("Assert read-only", step.AssertReadOnly, "Assert {F} is read-only")
	add("Assert required", step.AssertRequired, "Assert {F} is marked as required")

	group = "Set-up"
	add("Remember text", step.RememberText, "Remember the text of {T} as {extra:Name}")
	add("Remember value", step.RememberValue, "Remember the value of {F} as {extra:Name}")
	add("Remember URL", step.RememberURL, "Remember the URL as {extra:Name}")
	add("Remember title", step.RememberTitle, "Remember the page title as {extra:Name}")
	add("Attach made-up file", step.AttachMadeUp, `Attach a made-up file named "{value:photo.png}" to {F}`)
	add("Mock status", step.Mock, "Mock {value:/api/*} with status {status:500}")
	add("Mock answer", step.Mock, `Mock {value:/api/*} with "{extra:JSON}"`)
	add("Block requests", step.Block, "Block {value:/ads/*}")
	add("Run script", step.Script, `Run the script "{value:JavaScript}"`)

	group = "Requests"
	const field = `"{extra:Path, such as items.0.id}" in the response `
	add("Send request", step.Send, "Send {method:GET or DELETE} to {value:/path or address}")
	add("Send with body", step.Send, `Send {method:POST or PUT} to {value:/path or address} with "{extra:JSON}"`)
	add("Assert answer is", step.AssertField, "Assert "+field+`is "{value:Value}"`)
	add("Assert answer contains", step.AssertFieldHas, "Assert "+field+`contains "{value:Value}"`)
	add("Assert answer has", step.AssertFieldExists, "Assert "+field+"exists")
	add("Remember from answer", step.RememberField, `Remember "{value:Path, such as items.0.id}" from the response as {extra:Name}`)
	add("Assert page sent", step.AssertSent, "Assert a {method:POST or PUT} to {value:/api/*} has been sent")

	group = "Mail and one-time codes"
	add("Open email", step.OpenMail, `Open the latest email to "{value:Email address}"`)
	add("Open email again", step.ReopenMail, "Open the same email again")
	add("Assert email", step.AssertMail, `Assert an email to "{value:Email address}"`)
	add("Assert no email", step.AssertMail, `Assert no email to "{value:Email address}"`)
	add("Remember code", step.RememberCode, "Remember the code in the email as {extra:Name}")
	add("Type one-time code", step.FillCode, `Type the one-time code for "{value:Secret}" into {F}`)

	group = "The browser"
	add("Switch user", step.SwitchUser, `Switch to user "{value:Name}"`)
	add("Set clock", step.SetClock, `Set the clock to "{value:2031-03-09 10:00}"`)
	add("Move clock", step.MoveClock, "Move the clock forward {value:2 hours}")
	add("Clear cookies", step.ClearCookies, "Clear cookies")
	add("Clear storage", step.ClearStorage, "Clear local storage")
	add("New tab", step.NewTab, "Open a new tab")
	add("Go offline", step.GoOffline, "Go offline")
	add("Go online", step.GoOnline, "Go online")
	add("Set location", step.SetLocation, "Set the location to {value:38.72, -9.14}")
	add("Resize", step.Resize, "Resize the window to {value:390x844}")
	add("Copy", step.Copy, "Copy {V} to the clipboard")
	add("Paste", step.Paste, "Paste into {F}")
	add("Assert clipboard is", step.AssertClipboard, "Assert the clipboard is {V}")
	add("Assert clipboard contains", step.AssertClipboardHas, "Assert the clipboard contains {V}")
	return all
}

// slots returns the slots of a template in the order of a row's fields: the element first, wherever the sentence has it.
func slots(template string) (ordered [][]string) {
	for _, found := range slot.FindAllStringSubmatch(template, -1) {
		if found[2] == "target" {
			ordered = append([][]string{found}, ordered...)
		} else {
			ordered = append(ordered, found)
		}
	}
	return ordered
}
