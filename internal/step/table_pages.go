package step

import (
	"slices"
	"time"
)

// DefaultWait is how long a bare "Wait" lasts.
const DefaultWait = 1500 * time.Millisecond

const remember = "(remember|store|save|note|capture)"

const goTo = "((go|navigate|browse|return) [back] to|visit|(start|begin) (on|at|from))"

func pageVerbs() []entry {
	const tab = "[browser] (tab|window|pop-up|popup) [window]"
	const switchTo = "(switch [back]|go back|return) to [the]"
	return []entry{{
		verb: Navigate, family: "Pages",
		forms: []form{
			{pattern: "(" + goTo + "|open|load|launch) [[the] (url|page|address)] [:] {url}"},
			{pattern: "(" + goTo + "|open|load|launch) {home}|go home"},
			{"(" + goTo + "|open) {target} (at|:|-) {url}", func(r *reading) bool { r.target = nil; return true }},
			{"(" + goTo + "|open|load|launch) ({target} [on|with|to] {url}|[the] {url} (page|site|website|url))", isOnlyAnAddress},
			{goTo + " {literal}", func(r *reading) bool {
				return variableSpan.MatchString(r.Value) || pageFile.MatchString(r.Value) || barePath.MatchString(r.Value)
			}},
			{"(" + goTo + "|open) {target} page", linkToPage},
			{pattern: goTo + " {target}"},
		},
		sentence: "Go to {destination}",
		help: "Loads an address; `/path` is relative to the base URL's origin. With a name in place of an address it follows the link so named. " +
			"It fails on a network error or a 5xx answer.",
		examples: []string{"Go to /cart", "Open https://example.com/", "Go to the home page", "Go to Pricing"},
	}, {
		verb: Reload, family: "Pages", forms: forms("(reload|refresh) [{page}|this page|the browser]"),
		sentence: "Reload the page", help: "Loads the page again.", examples: []string{"Reload the page"},
	}, {
		verb: Back, family: "Pages", forms: forms("(go|navigate|move) (back|backward|backwards) [one page|a page|in the browser]",
			"((go|navigate|move|come) back|return [back]) to [the] (previous|preceding|prior) (page|screen)",
			"(click|press|use) [on] [the] (browser|browser's) back [button]"),
		sentence: "Go back", help: "Does what the browser's Back button does.", examples: []string{"Go back"},
	}, {
		verb: Forward, family: "Pages", forms: forms("(go|navigate|move) (forward|forwards) [one page|a page|in the browser]"),
		sentence: "Go forward", help: "Does what the browser's Forward button does.", examples: []string{"Go forward"},
	}, {
		verb: SwitchTab, family: "Pages",
		forms: []form{
			{switchTo + " ((new|newly opened|newest) " + tab + "|(pop-up|popup) [window])", withExtra("new")},
			{switchTo + " (last|latest) " + tab, withExtra("last")},
			{switchTo + " (previous|other) " + tab, withExtra("previous")},
			{switchTo + " (original|main) " + tab, withExtra("1")},
			{pattern: switchTo + " {position} " + tab},
			{pattern: switchTo + " " + tab + " (titled|named|called|with [the] title) {value}"},
		},
		sentence: "Switch to the {tab}", help: "Moves to another browser tab. A pop-up is a tab.",
		examples: []string{"Switch to the new tab", "Switch to the first tab", `Switch to the tab titled "Invoice"`},
	}, {
		verb: CloseTab, family: "Pages", forms: forms("close [the|this] [current|new] [browser] (tab|window)", "close the (pop-up|popup) window"),
		sentence: "Close the tab", help: "Closes the current browser tab.", examples: []string{"Close the tab"},
	}, {
		verb: AcceptDialog, family: "Browser dialogs", forms: forms("(accept|confirm|ok) {native}", "confirm [the] (popup|pop-up)"),
		sentence: "Accept the dialog",
		help:     "Presses OK in the alert, confirm or prompt that the step before opened. A dialog that no step answers is dismissed, and the report says so.",
		examples: []string{"Accept the dialog"},
	}, {
		verb: DismissDialog, family: "Browser dialogs", forms: forms("(dismiss|cancel|decline|reject) {native}"),
		sentence: "Dismiss the dialog", help: "Presses Cancel in it.", examples: []string{"Dismiss the dialog"},
	}, {
		verb: AnswerPrompt, family: "Browser dialogs", forms: forms("(answer|accept|reply to|respond to) {native} with {value}", "answer {quoted} (to|in) {native}"),
		sentence: "Answer the prompt with {value}", help: "Types into a prompt and accepts it.", examples: []string{`Answer the prompt with "Taxes"`},
	}}
}

var siteWords = wordsOf("page site website webpage homepage url address app application browser portal")

// isOnlyAnAddress accepts the words beside an address if they only say what is there: "the website", "the login page".
func isOnlyAnAddress(r *reading) bool {
	words := r.target
	r.target = nil
	return len(words) == 0 || siteWords[words[len(words)-1].word] && !joiners.in(words)
}

// linkToPage drops the word "page" from the name of a link, unless the name needs it: "the next page", "Ana's page".
func linkToPage(r *reading) bool {
	last := r.target[len(r.target)-1].word
	return !possessive.MatchString(last) && !slices.Contains([]string{"next", "previous", "last"}, last) && !slices.Contains(ordinalWords, last)
}

func setupVerbs() []entry {
	const mock = "(mock|stub) [{method}] [requests to] {literal} (with|to return|returning|as) [a|the]"
	const status = "([http] status [code] {status}|{status} [status|error|response])"
	return []entry{{
		verb: Wait, family: "Set-up and bookkeeping",
		forms: []form{
			{"(wait|pause) [a moment|a bit|briefly]", func(r *reading) bool { r.Duration = DefaultWait; return true }},
			{pattern: "(wait|pause|sleep) [for] {duration}"},
			{pattern: "wait (for|until) {page} (to load|to finish loading|to reload|load~|(is|has|to be) [fully] loaded|(is|to be) ready)"},
			{pattern: "wait (for|until) [the|all] ajax [request~|call~] [to (finish|complete)|[is|are|has|have] (finished|done|complete)]"},
		},
		sentence: "Wait {duration}",
		help:     "Pauses; for 1.5 s if no time is given. It is rarely needed, since every step waits for the work that earlier steps started. `Wait for` and `Wait until` are checks.",
		examples: []string{"Wait 2 seconds", "Wait"},
	}, {
		verb: RememberText, family: "Set-up and bookkeeping", forms: forms(remember+" [the] text (of|in|from) {target} as {name}", "remember {target} as {name}"),
		sentence: "Remember the text of {control} as {name}", help: "Keeps an element's text for later steps to use as `${NAME}`.",
		examples: []string{"Remember the text of the order number as order"},
	}, {
		verb: RememberValue, family: "Set-up and bookkeeping", forms: forms(remember + " [the] value (of|in|from) {target} as {name}"),
		sentence: "Remember the value of {control} as {name}", help: "Keeps what a field holds.",
		examples: []string{"Remember the value of the Quantity field as quantity"},
	}, {
		verb: RememberURL, family: "Set-up and bookkeeping", forms: forms(remember + " ({address}|the (url|address) of {page}) as {name}"),
		sentence: "Remember the URL as {name}", help: "Keeps the page's whole address, which `Go to ${NAME}` opens again.",
		examples: []string{"Remember the URL as order_page"},
	}, {
		verb: RememberTitle, family: "Set-up and bookkeeping",
		// "The title" alone may as well be a heading or a field.
		forms:    forms(remember + " (the title of {page}|[the] (page|page's|document|browser|window) title) as {name}"),
		sentence: "Remember the page title as {name}", help: "Keeps the title of the browser tab.", examples: []string{"Remember the page title as title"},
	}, {
		verb: Mock, family: "Set-up and bookkeeping",
		forms:    forms(mock+" "+status+" [(and|with) [the] [body|json|file] {body}]", mock+" [body|json|file] {body} [(and|with) "+status+"]"),
		sentence: "Mock [{method} ]{address} with {answer}",
		help:     "Answers the page's matching requests with a status, JSON, or a file beside the test. `*` in the address stands for anything.",
		examples: []string{"Mock GET /api/cart with status 500", `Mock /api/items with "items.json"`},
	}, {
		verb: Block, family: "Set-up and bookkeeping", forms: forms("block [{method}] [[all] requests to] {literal}"),
		sentence: "Block [{method} ]{address}", help: "Makes the page's matching requests fail.", examples: []string{"Block /ads/*"},
	}, {
		verb: Script, family: "Set-up and bookkeeping", forms: forms("(run|execute|evaluate) [the] (script|javascript|js) [:] {code}"),
		sentence: "Run the script {code}", help: "Runs JavaScript in the page.", examples: []string{"Run the script `localStorage.clear()`"},
	}, {
		verb: Run, family: "Set-up and bookkeeping", forms: forms("run [[the] steps [:]] {value}", "run the {quoted} steps"),
		sentence: "Run {value}", help: "Runs the steps under the heading `## Steps: NAME`, from any file of the suite.", examples: []string{`Run "Sign in"`},
	}, {
		verb: FreeForm, sentence: "{sentence}",
	}, {
		verb: FreeCheck, sentence: "{sentence}",
	}}
}
