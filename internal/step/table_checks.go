package step

import (
	"slices"
	"strings"
)

const container = "[(in|inside|within|on|from) {within}] {onpage}"

// seen is {sees} without a negation, after which "not" could deny the element or what is said of it.
const seen = "[{actor}] [should|can] see~"

// namesByQuote accepts a target that ends with its name in quotes, or with a word for what that is, so that what follows is no part of it.
func namesByQuote(r *reading) bool {
	last := r.target[max(len(r.target)-2, 0):]
	return hasQuote(last) && !slices.ContainsFunc(r.target, func(t token) bool { return prepositions[t.word] && t.word != "with" }) &&
		!negations.in(r.target) && !statingVerbs.in(r.target) && !states.in(r.target)
}

func stateChecks() []entry {
	state := func(verb, opposite Verb, words, sentence, help, example string, more ...string) entry {
		return entry{
			verb: verb, opposite: opposite, family: "Checks of state",
			forms:    append(forms(append(more, "{target} {is} ("+words+")")...), form{seen + " ({target} [not {not}] (" + words + ")|(" + words + ") the {target})", namesByQuote}),
			sentence: "Assert {control} " + sentence, help: help, examples: []string{example},
		}
	}
	return []entry{{
		verb: AssertVisible, opposite: AssertHidden, family: "Checks of presence",
		forms: []form{
			{pattern: "{target} {shown} {onpage}"},
			{pattern: "{target} {shown} " + container},
			{"{no} {target} {shown} " + container, func(r *reading) bool { return r.Negated }},
			{"{no} {target}", func(r *reading) bool { return namesElement(r.target) && !isStatement(r.target) }},
			{pattern: "{sees} [{no}|any] {target} {onpage}"},
			{"{sees} {target} (visible|displayed|shown|listed) " + container, namesByQuote},
			{"{page} ({shows}|{has}) [{no}|any] {target}", func(r *reading) bool { return articles[r.target[0].word] || namesElement(r.target) }},
			{"{within} ({shows}|{has}) [{no}] {target}", func(r *reading) bool { return namesElement(r.target) && (r.Negated || articles[r.target[0].word]) }},
			{"there {is} {target} {onpage}", func(r *reading) bool { return articles[r.target[0].word] || r.target[0].quoted() }},
		},
		sentence: "Assert {control} is visible", help: "A person can see the element, after scrolling if need be.",
		examples: []string{"Expect the Save button to be visible", "Assert the Welcome heading", "Wait for the results table"},
	}, {
		verb: AssertHidden, opposite: AssertVisible, family: "Checks of presence",
		forms: forms("{target} ({is} (hidden|gone|invisible|absent|missing)|{does} (disappear~|vanish~|go~ away)|(has|have) (disappeared|gone)) "+container,
			"{target} {is} removed from {within}"),
		sentence: "Assert {control} is hidden", help: "Nothing visible could be what is described, once the page's work has ended.",
		examples: []string{"Expect the dialog to be gone", "The Delete button should not be visible", "Wait for the spinner to disappear"},
	},
		state(AssertEnabled, AssertDisabled, "enabled", "is enabled", "It can be used.", "Expect the Save button to be enabled"),
		state(AssertDisabled, AssertEnabled, "disabled|greyed out|grayed out", "is disabled", "It cannot be used.", "Expect the Save button to be disabled"),
		state(AssertChecked, AssertUnchecked, "checked|ticked", "is checked", "It is ticked.", `Expect "Remember me" to be checked`),
		state(AssertUnchecked, AssertChecked, "unchecked|unticked", "is not checked", "It is there, and not ticked.", "Verify that In stock is not checked"),
		state(AssertMixed, "", "(partly|partially|half) (checked|ticked|selected)|half-checked|half-ticked|indeterminate", "<is|is not> partly checked",
			"It stands for some ticked boxes and some that are not.", `Expect "Select all" to be partly checked`),
		state(AssertOn, AssertOff, "[turned|switched|toggled] on", "is on", "A switch is on.", "Expect Dark mode to be on"),
		state(AssertOff, AssertOn, "[turned|switched|toggled] off", "is off", "A switch is off.", "Expect Dark mode to be off"),
		state(AssertOpen, AssertClosed, "open|opened|expanded", "is open", "A menu, a section or a dialog is open.", "Expect Details to be expanded",
			"{target} ({modal} open|opens)"),
		state(AssertClosed, AssertOpen, "closed|collapsed", "is closed", "It is closed.", "Expect the File menu to be closed",
			"{target} ({modal} close|closes)"),
		state(AssertEmpty, "", "empty|blank|cleared", "<is|is not> empty", "It holds no value, text or records.", "Expect the search box to be empty"),
		state(AssertIsSelected, "", "selected", "<is|is not> selected", "A tab, an option or a row is the selected one.", "Expect the Billing tab to be selected"),
		state(AssertLoaded, "", "loaded", "<is|is not> loaded", "An image or a frame has loaded.", "Expect the logo to be loaded"),
		state(AssertFocused, "", "focused|in focus", "<is|is not> focused", "It has the keyboard focus.", "Expect the email field to be focused",
			"{target} {has} [the] focus", "[the] focus {is} (on|in) {target}"),
		state(AssertReadOnly, "", "read-only|read only|readonly", "<is|is not> read-only", "A field shows its value, and takes no typing.",
			"Expect Order number to be read-only"),
		{
			verb: AssertRequired, family: "Checks of state",
			forms:    []form{{pattern: "{target} {is} marked [as] (required|mandatory)"}, {"{target} {is} (required|mandatory)", isNoMessage}},
			sentence: "Assert {control} <is|is not> marked as required", help: "A field has `required` or `aria-required`. This does not try the form.",
			examples: []string{"Expect the Email field to be required", "Expect Email to be marked as required"},
		},
	}
}

func contentChecks() []entry {
	const family, counts = "Checks of content", "Checks of numbers"
	const holds = "({has}|{shows})"
	const validation = "[built-in|browser|browser's|native|html5] validation (message|error)"
	none := withValue("0")
	return []entry{{
		verb: AssertText, family: family,
		forms: []form{
			{pattern: "{target} {has} [the] [exact] text {value}"},
			{"[the text (of|in)] {target} ({is} [exactly|equal to]|{does} (equal~|read~)|{shows} exactly) {literal}", func(r *reading) bool {
				return !isBareTitle(r)
			}},
			// With both in quotes, either could be the value.
			{"{literal} {is} (shown|displayed) as {target}", func(r *reading) bool { return !isValue(r.target) && !states.in(r.target) }},
			{"{target} {is} (shown|displayed) as {literal}", func(r *reading) bool { return !isValue(r.target) }},
		},
		sentence: "Assert {control} <has|does not have> text {value}", help: "All of its text is this.",
		examples: []string{`Expect the status to have text "Paid"`, `"9" is shown as Total`},
	}, {
		verb: AssertContainsText, family: family,
		forms: []form{
			{"[the text (of|in)] {target} ({shows}|{does} say~) [{text}] {value}", func(r *reading) bool { return !isBareTitle(r) && notAKind(r) }},
			{pattern: "{sees} [{text}] {quoted} [value] (in|inside|within) {target}"},
			{pattern: "{text} {quoted} {shown} (in|inside|within) {target}"},
		},
		sentence: "Assert {control} <contains|does not contain> text {value}", help: `Its text holds this. "1 item" is not found in "11 items".`,
		examples: []string{`Expect the error message to contain "required"`, `The cart should not contain "Blue mug"`},
	}, {
		verb: AssertMatches, family: family,
		forms: []form{
			{"[the text (of|in)] {target} {does} match~ ({regexp}|the (pattern|regexp|regex) {quoted})", isNotTheURL},
			{"{sees} text matching ({regexp}|{quoted})", func(r *reading) bool { r.Target = "css=body"; return true }},
		},
		sentence: "Assert {control} <matches|does not match> {regexp}", help: "Its text matches a regular expression, in Go's syntax.",
		examples: []string{`Expect the order number to match /^A-\d+$/`},
	}, {
		verb: AssertValue, family: family,
		forms: append(forms("{target} "+holds+" [the|a] value [of] {value}", seen+" {target} (filled|prefilled) with {quoted}", "{target} {does} match~ [the] value {quoted}", "[the] value (of|in) {target} ({is} [equal to]|{does} equal~) {value}",
			"{target} value ({is}|{does} equal~) {quoted}", "{target} {is} (set to|filled with|prefilled with) {value}"),
			// Every text contains the empty one, so of a field this can only mean all that it holds.
			form{"{target} {does} contain~ {quoted}", func(r *reading) bool { r.loose--; return r.Value == "" && r.target[len(r.target)-1].word == "field" }}),
		sentence: "Assert {control} <has|does not have> value {value}", help: "A field holds exactly this.", examples: []string{`Expect Price to have value "12.50"`},
	}, {
		verb: AssertSelected, family: family,
		forms: forms("{target} {has} [[the] option] {literal} (selected|chosen)", "[[the] option] {quoted} {is} (selected|chosen) (in|for) {target}",
			"the selected (option|value) (of|in) {target} {is} {value}", "{sees} ({quoted} selected|selected {quoted}) (in|for) {target}"),
		sentence: "Assert {control} <has|does not have> option {value} selected", help: "This option is the chosen one.", examples: []string{`Expect Genre to have "Poetry" selected`},
	}, {
		verb: AssertHref, family: family,
		forms: []form{
			{pattern: "{target} ({does} (point~|link~|lead~) to|{has} [the] href) {literal}"},
			{"{sees} {target} ((to|with) {url}|((pointing|linking|leading) to|with [the] (href|url)) {literal})", func(r *reading) bool {
				return !r.Negated && hasQuote(r.target) && linkWords.in(r.target) && !prepositions.in(r.target)
			}},
		},
		sentence: "Assert {control} <points|does not point> to {value}", help: "A link leads to this address.", examples: []string{`Expect the Docs link to point to "/docs"`},
	}, {
		verb: AssertAttribute, family: family,
		forms: forms("{target} attribute {extra} {is} {value}", "{target} {has} [the|an] attribute ({extra}|{name}) (=|set to|equal to|of|with [the] value) {value}",
			"the ({extra}|{name}) attribute of {target} {is} {value}"),
		sentence: "Assert {control} attribute {extra} <is|is not> {value}", help: "An HTML attribute has this value.",
		examples: []string{`Expect the "aria-invalid" attribute of Email to be "true"`},
	}, {
		verb: AssertAlt, family: family, forms: forms("{target} {has} [the] alt [text] {value}"),
		sentence: "Assert {control} <has|does not have> alt text {value}", help: "An image has this alternative text.", examples: []string{`Expect the logo to have alt text "Acme"`},
	}, {
		verb: AssertTooltip, family: family,
		forms: []form{
			{pattern: "{target} {has} [the|a] tooltip {value}"},
			{pattern: "the tooltip (of|on|for) {target} ({does} (say~|read~)|{is}) {value}"},
			{"{target} {does} say~ {quoted}", func(r *reading) bool { r.loose--; return r.asserted && isNarrated(r.target) }},
		},
		sentence: "Assert {control} {says} {value}", help: "Its tooltip says this.", examples: []string{`Expect the info icon to have the tooltip "Per month"`},
	}, {
		verb: AssertValidation, family: family,
		forms: forms("{target} "+holds+" [the|a] "+validation+" [of|saying] {quoted}", "[the] "+validation+" (of|for|on) {target} ({is}|{does} (say~|read~|contain~)) {quoted}",
			"[the|a] "+validation+" {quoted} {shown} (for|on) {target}"),
		sentence: "Assert {control} <has|does not have> the validation message {value}",
		help:     "The browser has refused the field with a message that holds this text, or the page shows the text by the field.",
		examples: []string{`Expect Email to have the validation message "Please fill out this field"`},
	}, {
		verb: AssertActiveTab, family: family, forms: forms("{target} {has} [the] active tab {value}"),
		sentence: "Assert {control} <has|does not have> active tab {value}", help: "This tab of a tab list is the open one.", examples: []string{`Assert tabs "Settings" has active tab "Billing"`},
	}, {
		verb: AssertRowContains, family: family, forms: forms("{target} " + holds + " (a|{no}) row (containing|with) {literal}"),
		sentence: "Assert {control} <has|does not have> a row containing {value}", help: "Some row of a table holds this text.",
		examples: []string{`Expect the table to have a row containing "Ana"`},
	}, {
		verb: AssertOrder, family: family,
		forms: []form{
			{pattern: "{literal} ({does} (come~|appear~)|{is} [listed|shown|displayed]) before {extra} [in {target}]"},
			{pattern: "{sees} {quoted} before {extra} [in {target}]"},
			{"({literal} ({does} (come~|appear~)|{is} [listed|shown|displayed])|{sees} {quoted}) after {extra} [in {target}]", func(r *reading) bool {
				r.Value, r.Extra = r.Extra, r.Value
				return true
			}},
		},
		sentence: "Assert {value} <comes|does not come> before {extra}[ in {control}]", help: "Both texts are there, in this order on the screen.",
		examples: []string{`Expect "Apples" to come before "Pears"`},
	}, {
		verb: AssertRowCount, family: counts,
		forms:    []form{{pattern: "({target} " + holds + "|" + seen + " {target} with) {compare} {count} row~"}, {"{target} " + holds + " no row~", none}},
		sentence: "Assert {control} <has|does not have> {compare}{count} rows", help: "A table has so many rows, its header aside.",
		examples: []string{"Expect the table to have 3 rows"},
	}, {
		verb: AssertItemCount, family: counts,
		forms:    []form{{pattern: "({target} " + holds + "|" + seen + " {target} with) {compare} {count} (item~|entry|entries)"}, {"{target} " + holds + " no (item~|entries)", none}},
		sentence: "Assert {control} <has|does not have> {compare}{count} items", help: "A list has so many items.",
		examples: []string{"Expect the results list to have at least 2 items"},
	}, {
		verb: AssertCount, family: counts,
		forms: []form{
			{pattern: "(there {is}|{sees}|{page} " + holds + ") {compare} {count} {target} [visible|shown|displayed] {onpage}"},
			{"{sees} {compare} {quoted} {target} {onpage}", func(r *reading) bool {
				things := beforePlace(r.target)
				return wholeNumber.MatchString(r.Value) && isPlural(things[len(things)-1].text) && !prepositions.in(things)
			}},
			{"there {is} no {target} [visible|shown|displayed] {onpage}", none},
			{pattern: "{compare} {count} {target} {shown} " + container},
			{"{compare} {count} {target}", func(r *reading) bool {
				return len(r.target) <= 2 && kinds[strings.TrimSuffix(r.target[len(r.target)-1].word, "s")] && !plainVerbs[r.target[0].word]
			}},
			{pattern: "{within} " + holds + " {compare} {count} {target}"},
			{pattern: "{target} ({does} appear~|{is} (shown|displayed|listed|visible)) {compare} {times} " + container},
			{"({sees}|{page} {shows}) {target} {compare} {times} " + container, namesOneThing},
			{"{within} {shows} {target} {compare} {times}", func(r *reading) bool { return len(r.target) == 1 && r.target[0].quoted() }},
			{pattern: "the number of {target} {is} {compare} {count}"},
		},
		sentence: "Assert {control} <appears|does not appear> {compare}{count} times", help: "So many elements fit the description.",
		examples: []string{"Verify that there are 3 Remove buttons", "Verify that there are no error messages", `I should see "Ana" exactly twice`},
	}, {
		verb: AssertNumber, family: counts,
		forms: []form{
			{"{target} ({is} [equal to]|{does} equal~) {compare} {number}", func(r *reading) bool { r.loose--; return !isBareTitle(r) }},
			{"{target} {is} {compare} {literal}", func(r *reading) bool { return r.Compare != Equal }},
		},
		sentence: "Assert {control} <is|is not> {comparison} {number}", help: "The number in an element compares so: also `less than`, `at least` and `at most`.",
		examples: []string{"Expect the total to be greater than 3"},
	}}
}

func isValue(tokens []token) bool {
	return len(tokens) == 1 && (tokens[0].quoted() || isLiteral(tokens[0]))
}

func namesOneThing(r *reading) bool { return namesElement(r.target) }

// isNoMessage tells "the Email field is required" from the words of a complaint: "Email is required", "This field is required".
func isNoMessage(r *reading) bool {
	return isNarrated(r.target) || r.target[0].word == "the" && namesElement(r.target)
}

// isBareTitle spots "Title", which may be a field or the page's title.
func isBareTitle(r *reading) bool { return len(r.target) == 1 && r.target[0].word == "title" }

// isNotTheURL turns down a form for elements when its subject is the page's address.
func isNotTheURL(r *reading) bool {
	return r.target[len(r.target)-1].word != "url" || prepositions.in(r.target)
}

func pageChecks() []entry {
	const family = "Checks of the page"
	const equals = "({is} [exactly|equal to]|{does} (equal~|read~))"
	const contains = "{does} (contain~|include~)"
	const file = "[a|the] file [named|called]"
	return []entry{{
		verb: AssertPageText, family: family,
		forms: append([]form{
			{"{page} ({shows}|{has}|{does} say~) [{text}] {value}", notAKind},
			{pattern: "{sees} ([{text}] {literal}|[the] {quoted} text) {onpage}"},
			{pattern: "{text} {quoted} {shown} {onpage}"},
			{pattern: arrives + " a page (showing|containing|saying|that (shows|says|contains)|with [the] text) {quoted}"},
			{"{text} {quoted}", func(r *reading) bool { r.bare = true; return true }},
			{pattern: "{text} {quoted} {not} ({is} (gone|hidden)|{does} disappear~) {onpage}"},
			{pattern: "{quoted} {is} on {page}"},
		}, textPlaces()...),
		sentence: "Assert the page <shows|does not show> {value}", help: "A person can read this text somewhere on the page. It may have to stand right `below`, `above` or `next to` an element, or be red, green, blue, yellow or orange, by its letters or its box.",
		examples: []string{`Expect the page to show "Your cart is empty"`, `I should not see "Error"`, `The message "Saved" is displayed`, `"Required" is shown below Name`, `"Saved" is shown in a green box`},
	}, {
		verb: AssertURL, family: family,
		forms:    forms("{address} "+equals+" {literal}", "[{actor}|{page}] ({is}|am [not {not}]) (on|at|(redirected|taken|sent) to) ({url}|[the] {url} (page|url))"),
		sentence: "Assert the URL <is|is not> {value}", help: "The page has this address.", examples: []string{`Expect the URL to be "/cart"`},
	}, {
		verb: AssertURLContains, family: family, forms: forms("{address} " + contains + " {value}"),
		sentence: "Assert the URL <contains|does not contain> {value}", help: "Its address holds this text.", examples: []string{`Expect the URL to contain "/orders/"`},
	}, {
		verb: AssertURLStarts, family: family, forms: forms("{address} {does} (start~|begin~) with {literal}"),
		sentence: "Assert the URL <starts|does not start> with {value}", help: "Its address begins so; `/path` is relative to the base URL's origin.",
		examples: []string{`Expect the URL to start with "/orders/"`},
	}, {
		verb: AssertURLEnds, family: family, forms: forms("{address} {does} end~ (with|in) {literal}"),
		sentence: "Assert the URL <ends|does not end> with {value}", help: "Its whole address, query and fragment included, ends so.",
		examples: []string{`Expect the URL to end with "/edit"`},
	}, {
		verb: AssertTitle, family: family, forms: forms("{title} "+equals+" {value}", "{page} ({has} [the] title|{is} titled) {value}", "{sees} the page title {quoted}"),
		sentence: "Assert the title <is|is not> {value}", help: "The browser tab has this title.", examples: []string{`Expect the title to be "Cart"`},
	}, {
		verb: AssertTitleHas, family: family, forms: forms("{title} " + contains + " {value}"),
		sentence: "Assert the title <contains|does not contain> {value}", help: "Its title holds this text.", examples: []string{`Expect the title to contain "Cart"`},
	}, {
		verb: AssertDialog, family: family, forms: forms("[the|a] [browser|native] (dialog|prompt|confirm dialog|alert dialog|browser alert) {does} (say~|ask~) {value}"),
		sentence: "Assert the dialog <says|does not say> {value}", help: "The browser dialog that the step before opened holds this text.",
		examples: []string{`Verify that the dialog says "Delete 3 files?"`},
	}, {
		verb: AssertDownload, family: family,
		forms: forms("("+file+" [{literal}]|{literal}) ({is}|was|{does} have been) downloaded", "{no} file ({is}|was) downloaded",
			"(a|the) download {does} (start~|begin~|finish~|complete~)", "the (download|downloaded file) {is} (named|called) {literal}"),
		sentence: "Assert a file[ named {filename}] <is|is not> downloaded", help: "A download has finished.", examples: []string{`Verify that a file named "report.csv" is downloaded`},
	}, {
		verb: AssertDownloadHas, family: family, forms: forms("the (download|downloaded file) " + contains + " [the text] {value}"),
		sentence: "Assert the download <contains|does not contain> {value}", help: "The latest download holds this text.", examples: []string{`Expect the download to contain "Ana"`},
	}}
}
