package step

import "slices"

func pointerVerbs() []entry {
	const family = "Pointer"
	const scroll = "scroll [{page}] [back] [all the way]"
	const carry = "((drag [and drop~]|drop) {target}|drag {target} and drop it) [to] [just|right|directly]"
	const side = " [of {page}|of {target}]"
	return []entry{{
		verb: Click, family: family,
		forms: []form{
			{pattern: "(click|tap|left-click) [on] {target}"},
			{"(press|push|hit) [on] {target}", func(r *reading) bool {
				at := slices.IndexFunc(r.target, func(t token) bool { return t.word == "key" })
				return at != len(r.target)-1 && (at < 1 || !r.target[at-1].quoted() || kinds[r.target[at+1].word])
			}},
			{pattern: "(follow|toggle) {target}"},
			{pattern: "(confirm|continue|proceed|finish|submit|save) [it] by (clicking|tapping) [on] {target}"},
			{pattern: "(in|on|under) {within} , (click|tap) [on] {target}"},
			{"(select|choose|pick|switch to) {target}", endingIn("tab link button card item option icon cell image")},
		},
		sentence: "Click {control}", help: "Clicks, once the element is visible, still, enabled and uncovered. `twice` or `3 times` repeats it.",
		examples: []string{"Click Save", `Click Remove in the row containing "Blue mug"`, "Press the Save button", "Follow the Docs link", `Click "Sports" > "Fitness"`},
	}, {
		verb: DoubleClick, family: family, forms: forms("(double-click|double click~|doubleclick|double-tap|double tap) [on] {target}"),
		sentence: "Double-click {control}", help: "Double-clicks.", examples: []string{`Double-click "notes.txt"`},
	}, {
		verb: RightClick, family: family, forms: forms("(right-click|right click~|rightclick|open the context menu (of|on|for)) [on] {target}"),
		sentence: "Right-click {control}", help: "Clicks with the right button.", examples: []string{"Right-click the first row"},
	}, {
		verb: Open, family: family, forms: forms("(open|expand|unfold) {target}"),
		sentence: "Open {control}", help: "Opens a menu, a dropdown or a folded section.", examples: []string{"Open the File menu", "Expand Details"},
	}, {
		verb: Close, family: family, forms: forms("(close|collapse|fold|dismiss) {target}"),
		sentence: "Close {control}", help: "Closes one, or a dialog of the page.", examples: []string{"Collapse Details", "Close the dialog"},
	}, {
		verb: OpenTab, family: family, forms: forms("open tab {quoted} in {target}"),
		sentence: "Open tab {value} in {control}", help: "Opens a tab of a tab list.", examples: []string{`Open tab "Billing" in tabs "Settings"`},
	}, {
		verb: Hover, family: family, forms: forms("(hover [the mouse] [over|on]|mouse over|mouseover|point at|move the (mouse|pointer|cursor) (over|to|onto)) {target}"),
		sentence: "Hover over {control}", help: "Moves the pointer onto an element.", examples: []string{"Hover over Products"},
	}, {
		verb: Drag, family: family,
		forms: append(forms("drag [and drop~] {target} onto {onto}", "drag [and drop~] {target} (to|into|over) {onto}",
			"drag {target} and drop it (on|onto|in|into) {onto}", "drop {target} (on|onto|into) {onto}"),
			form{carry + " (above|before|ahead of|in front of) {onto}", withExtra("above")}, form{carry + " (below|after|beneath|underneath) {onto}", withExtra("below")}),
		sentence: "Drag {control} {side} {onto}", help: "Drags one element and drops it on another, or just `above` or `below` it in its list.",
		examples: []string{`Drag "Paint fence" onto "Done"`, `Drag "Print badges" above "Book room"`},
	}, {
		verb: ScrollTo, family: family, forms: forms("scroll [down|up] to {target}", "scroll {target} into view", "scroll [down|up] until {target} is visible"),
		sentence: "Scroll to {control}", help: "Brings an element into view. Other steps do so by themselves.", examples: []string{"Scroll to the Reviews heading"},
	}, {
		verb: Scroll, family: family,
		forms: []form{
			{scroll + " [down] to [the] (bottom|end)" + side + "|scroll {target} to the (bottom|end)", withValue("bottom")},
			{scroll + " [up] to [the] top" + side + "|scroll {target} to the top", withValue("top")},
			{scroll + " down [[on] {page}|(in|on) {target}]|scroll {target} down", withValue("down")},
			{scroll + " up [[on] {page}|(in|on) {target}]|scroll {target} up", withValue("up")},
		},
		sentence: "Scroll {scroll}", help: "Scrolls the page, or a box in it.", examples: []string{"Scroll to the bottom", "Scroll down", "Scroll to the top of the list"},
	}}
}

func inputVerbs() []entry {
	const family = "Fields"
	const typing = "(type|enter|input|write|put|fill) [in] [[the] (text|value)]"
	const textKinds = "field box input area textarea textbox editor"
	const within = "(in|from|on|under|for|as)"
	const sortBy = "sort [{target}] by [the] [column] {value} [column]"
	const file = "(attach|upload) [[the|a] (file|image|document)]"
	const toField = " [(to|in|into|as|using|with|via|through|on|for) {target}]"
	// What stands open on the page has its options clicked.
	isOpenList := endingIn("menu list results suggestions dialog")
	choosing := func(verb string) []form {
		return []form{
			{verb + " [[the] (option|value)] {value} [option] " + within + " {target}", notAKind},
			{pattern: verb + " the {quoted} option [" + within + " {target}]"},
			{verb + " [[the] option] {value} [option]", notAKind},
			{verb + " {target} [:|as] {quoted}", isLabel},
			{verb + " [the] {quoted} {target}", func(r *reading) bool { return isLabel(r) && !kinds.in(r.target) && !prepositions.in(r.target) }},
			{pattern: verb + " [the] {quoted} {noun} (from|in) {target}"},
			{pattern: verb + " the option (with [the] (text|label)|labelled|labeled|named) {quoted} " + within + " {target}"},
			{pattern: "(in|from) {target} , " + verb + " {value}"},
			{pattern: verb + " {quoted} within {target}"},
			{verb + " the {place} (option|choice|value) (in|from|of|for|under) {target}", func(r *reading) bool { return isNarrated(r.target) || !isOpenList(r) }},
			{verb + " the {place} (item|entry|one) (in|from|of) {target}", endingIn("dropdown select combobox")},
		}
	}
	return []entry{{
		verb: Fill, family: family,
		forms: []form{
			{pattern: typing + " {value} (into|in to) {target}"},
			{pattern: typing + " {value} (in|on|as|for) {target}"},
			{pattern: "(fill [in|out]|populate) {target} with [[the|some] (text|value|date|time)] {value}"},
			{pattern: "fill [in|out] {target} with {literal} (within|in|inside) {within}"},
			{pattern: "(type|enter) [in] [the text] {literal}"},
			{"(type|enter|input|fill) [in|into] {target} [:|as] {literal}", isLabel},
			{pattern: "in {target} , (type|enter) {value}"},
			{pattern: "replace the (text|value|contents) (of|in) {target} with {value}"},
		},
		sentence: "Type {value}[ into {control}]",
		help:     "Replaces what a field holds, with real key events. Dates are written as `2031-03-09`. With no field named, it types where the focus is.",
		examples: []string{`Type "ana" into Username`, `Fill in the email field with "ana@example.test"`, `Enter email "ana@example.test" and password ${PASSWORD}`},
	}, {
		verb: Set, family: family, forms: forms("(set|change|update) [the value of] {target} to {value}", "(slide|move) {target} to {number}", "(rate|give) {target} [with] {number} star~"),
		sentence: "Set {control} to {value}", help: "Does what suits the control: types, chooses, slides or ticks.", examples: []string{"Set Quantity to 2"},
	}, {
		verb: Append, family: family, forms: forms("append [the text] {value} (to|in|into) {target}"),
		sentence: "Append {value} to {control}", help: "Types after what the field holds.", examples: []string{`Append " (draft)" to Title`},
	}, {
		verb: Clear, family: family,
		forms: []form{
			{pattern: "(clear [out]|erase) [the (text|value|contents) (of|in|from)] {target}"},
			{"(delete|remove) the (text|value|contents) (of|in|from) {target}", endingIn(textKinds)},
			// "Empty the cart" is no field's business.
			{"empty {target}", endingIn(textKinds)},
			{pattern: "leave {target} (empty|blank)"},
		},
		sentence: "Clear {control}", help: "Empties a field.", examples: []string{"Clear the search box", "Empty the Notes field", "Leave Phone empty"},
	}, {
		verb: Press, family: family, forms: forms("(press|hit) [the] [key|keys] {key} [key|keys] [on the keyboard|somewhere|anywhere|globally|(in|on|inside) {target}]"),
		sentence: "Press {value}[ on {control}]", help: "Presses a key or a chord. To click a button that is named like a key, write `the Delete button`.",
		examples: []string{"Press Enter", "Press Control+A", "Press Escape in the search box"},
	}, {
		verb: Focus, family: family, forms: forms("(focus [on]|(set|move) [the] focus (on|to)) {target}"),
		sentence: "Focus {control}", help: "Gives an element the keyboard focus.", examples: []string{"Focus the email field"},
	}, {
		verb: Select, family: family, forms: choosing("select"),
		sentence: "Select option {value}[ in {control}]", help: "Picks an option of a select, a radio group or a custom dropdown. In the first two it may go by its place, which does not count a prompt such as \"Choose…\".",
		examples: []string{`Select "Poetry" from the Genre dropdown`, `Select "Standard"`, "Select the second option in Size"},
	}, {
		verb: Choose, family: family, forms: choosing("choose"),
		sentence: "Choose {value}[ in {control}]", help: "The same as `Select`.", examples: []string{`Choose "3MF" in Format`, `Choose Color "blue" and Size "Medium"`},
	}, {
		verb: Pick, family: family, forms: choosing("pick"),
		sentence: "Pick {value}[ in {control}]", help: "The same as `Select`.", examples: []string{`Pick "Lisbon" in City`},
	}, {
		verb: ChooseMany, family: family,
		forms:    forms("(choose|select|pick) [the] options {quoted} "+within+" {target}", "(choose|select|pick) [[the] options] {list} "+within+" {target}"),
		sentence: "Choose options {value} in {control}", help: "Picks several options of one list.", examples: []string{`Select "Red" and "Blue" from Colours`},
	}, {
		verb: SelectPath, family: family, forms: forms("(select|choose|pick) {path} " + within + " {target}"),
		sentence: "Select {path} from {control}", help: "Picks an option of a cascade or a tree, by the way to it.", examples: []string{`Select "Portugal" > "Porto" from Region`},
	}, {
		verb: Remove, family: family,
		forms:    forms("(remove|deselect|unselect) [the] [chip|tag|option] {quoted} [chip|tag|option] (from|in) {target}", "delete [the] ((chip|tag) {quoted}|{quoted} (chip|tag)) (from|in) {target}"),
		sentence: "Remove {value} from {control}", help: "Takes one chip or choice out of a field, and leaves the others.", examples: []string{`Remove "French" from Languages`},
	}, {
		verb: PickDate, family: family, forms: forms("(pick|choose|select) [the] (date [and time]|time|day) {literal} " + within + " {target}"),
		sentence: "Pick date {value} in {control}", help: "Sets a date or a time, in the field's [calendar or its sections](widgets.md#dates-and-times).",
		examples: []string{`Pick date "2031-03-09" in Arrival`, `Pick time "14:30" in Start`},
	}, {
		verb: PickDates, family: family, forms: forms("(pick|choose|select) [the] (dates|[date] range) [from] {literal} (to|until|through|-) {extra} " + within + " {target}"),
		sentence: "Pick dates {value} to {extra} in {control}", help: "Sets a range of dates.", examples: []string{`Pick dates "2031-03-10" to "2031-03-14" in Offer period`},
	}, {
		verb: Sort, family: family,
		forms: []form{
			{sortBy + " [[,] [in] ascending [order]|[,] [from] (a to z|low to high)]", withExtra("ascending")},
			{sortBy + " [,] ([in] descending [order]|[from] (z to a|high to low))", withExtra("descending")},
			{"sort [{target}] ascending by {value}", withExtra("ascending")}, {"sort [{target}] descending by {value}", withExtra("descending")},
		},
		sentence: "Sort[ {control}] by {value} {direction}", help: "Clicks a column's header until its rows are in that order.",
		examples: []string{"Sort the table by Price", "Sort the Orders table by Date descending"},
	}, {
		verb: SelectRow, family: family, forms: []form{{"(select|choose|pick|switch to) {target}", endingIn("row")}, {pattern: "add {target} to the selection"}},
		sentence: "Add {control} to the selection", help: "Ticks a row's checkbox, or clicks the row if it has none.", examples: []string{`Select the row containing "Ana"`},
	}, {
		verb: DeselectRow, family: family, forms: []form{{"(deselect|unselect) {target}", endingIn("row")}, {pattern: "take {target} out of the selection"}},
		sentence: "Take {control} out of the selection", help: "Takes that back.", examples: []string{`Deselect the row containing "Ana"`},
	}, {
		verb: Check, family: family,
		forms: []form{
			{pattern: "tick {target}"},
			{"check {target}", isTickable},
			{"(select|choose|pick|mark) {target}", func(r *reading) bool {
				return slices.ContainsFunc(head(r.target), func(t token) bool { return t.word == "checkbox" || t.word == "radio" }) &&
					!prepositions.in(head(r.target))
			}},
		},
		sentence: "Check {control}", help: "Ticks a checkbox or a radio button. Nothing happens if it already is.", examples: []string{`Check "Remember me"`, "Tick In stock"},
	}, {
		verb: Uncheck, family: family, forms: forms("(uncheck|untick|un-check|deselect|unselect) {target}"),
		sentence: "Uncheck {control}", help: "Takes the tick away.", examples: []string{"Uncheck the newsletter checkbox"},
	}, {
		verb: TurnOn, family: family, forms: forms("((turn|switch|toggle) on|enable) {target}", "(turn|switch|toggle) {target} on"),
		sentence: "Turn on {control}", help: "Turns a switch on. Nothing happens if it already is.", examples: []string{"Turn on Dark mode"},
	}, {
		verb: TurnOff, family: family, forms: forms("((turn|switch|toggle) off|disable) {target}", "(turn|switch|toggle) {target} off"),
		sentence: "Turn off {control}", help: "Turns it off.", examples: []string{"Turn off Notifications"},
	}, {
		verb: Attach, family: family, forms: append(forms(file+" [named|called|at] {literal} [file]"+toField, "(choose|select) ([the] file {literal}|[the|a] file [named|called] {literal} to upload) [(in|for) {target}]",
			"fill [in] {target} with the file {quoted}"),
			form{"(attach|upload) [the|a|an] {noun} [file] [named|called] {quoted}" + toField, func(r *reading) bool { return fileName.MatchString(r.Value) }}),
		sentence: "Attach {value}[ to {control}]", help: "Gives a file to a file field, or to a button that opens a file chooser. The path is relative to the test file.",
		examples: []string{`Attach "receipt.pdf" to Receipt`, `Upload "photo.png" to the "Add a photo" button`},
	}, {
		verb: AttachMadeUp, family: family, forms: forms("(attach|upload) a made-up (file|image) [named|called] {quoted}" + toField),
		sentence: "Attach a made-up file named {value}[ to {control}]", help: "Makes a small text file or picture of that name, and attaches it. The name ends in `.txt`, `.md`, `.csv`, `.png`, `.jpg` or `.gif`.",
		examples: []string{`Attach a made-up file named "photo-${unique}.png" to Photo`},
	}}
}

// isLabel accepts a target that stands next to its value with no word between them, as in: Enter email "a@example.test".
func isLabel(r *reading) bool {
	return !hasQuote(r.target) && !joiners.in(r.target) && !prepositions[r.target[0].word] &&
		!prepositions[r.target[len(r.target)-1].word] && (r.Verb == Fill || !clickableKinds.in(r.target) && len(head(r.target)) == len(r.target))
}

// notAKind turns down "Select Remember me checkbox", whose bare words are an element and not an option.
func notAKind(r *reading) bool {
	tokens, _ := tokenize(r.Value)
	return !r.guessed || len(tokens) == 0 || !clickableKinds[tokens[len(tokens)-1].word]
}

// isTickable tells "Check Remember me" from "Check the total is right" and "Check for errors".
func isTickable(r *reading) bool {
	last := r.target[len(r.target)-1].word
	switch first := r.target[0]; first.word {
	case "that", "if", "whether", "for":
		return first.capitalised()
	}
	return !isStatement(r.target) || last == "checkbox" || last == "box"
}
