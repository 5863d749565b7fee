package step

import (
	"slices"
	"strings"
)

const (
	anEmail   = "(email|e-mail|mail|message)"
	recipient = "[sent|addressed] (to|for) {recipient} [[,] (with [the] subject|whose subject (is|contains)|titled|about) {extra}]"
)

func apiVerbs() []entry {
	const family = "Requests"
	const further = "((with|and|, [and]) [the|a] header {header}|(and|, [and]) {header_in_words})"
	const headers = "[(with|and|, [and]) [the|a] header~ {header} [" + further + " [" + further + " [" + further + "]]]]"
	const field = "[the] [field|value] {field} [field|value] (in|of|from) the response [body|json]"
	const request = "[request~] (to|for) {url}"
	return []entry{{
		verb: Send, family: family,
		forms:    forms("(send|make) [a|an] {method} [request] [to] {url} " + headers + " [(with|and) [[the] (body|json)] {body} " + headers + "]"),
		sentence: "Send {method} to {address}{headers}[ with {body}]",
		help:     "Makes a request with the test's cookies. It fails on an error status, unless the next step checks the status.",
		examples: []string{`Send POST to /api/seed with '{"n": 1}'`, `Send GET to /api/team with header "X-Team" set to "blue"`},
	}, {
		verb: AssertField, family: family,
		forms:    forms(field+" ({is} [equal to]|{does} equal~) {compare} {json}", "the response field {field} ({is} [equal to]|{does} equal~) {compare} {json}", "the response {has} {field} (set to|equal to) {json}"),
		sentence: "Assert {extra} in the response <is|is not> {compare}{value}", help: "The JSON that the last `Send` got has this value at this path.",
		examples: []string{`Expect "people.0.name" in the response to be "Ana"`, `Expect "people.#" in the response to be at least 2`},
	}, {
		verb: AssertFieldHas, family: family, forms: forms(field + " {does} (contain~|include~) {json}"),
		sentence: "Assert {extra} in the response <contains|does not contain> {value}", help: "The text there holds these words, or the list there this item.",
		examples: []string{`Expect "roles" in the response to contain "admin"`},
	}, {
		verb: AssertFieldExists, family: family, forms: forms(field+" ({does} exist~|{is} (present|{not} (absent|missing)))", "the response {has} [a|the] (field {field}|{field} field)"),
		sentence: "Assert {extra} in the response <exists|does not exist>", help: "The JSON has this path.", examples: []string{`Expect "password" in the response not to exist`},
	}, {
		verb: AssertResponseStatus, sentence: "Assert the response status <is|is not> {number}",
	}, {
		verb: AssertResponseHas, sentence: "Assert the response <contains|does not contain> {value}",
	}, {
		verb: RememberField, family: family, forms: forms(remember + " " + field + " as {name}"),
		sentence: "Remember {value} from the response as {name}", help: "Keeps the value at a path.", examples: []string{`Remember "id" from the response as order`},
	}, {
		verb: AssertSent, family: family,
		forms: forms("(a|an|the|{no}) {method} "+request+" ({is}|(was|were) [not {not}]|(has|have) not {not} been) (sent|made) [[exactly|only] {often}]",
			"(a|an|the|{no}) {method} [request] ({is}|(was|were) [not {not}]) (sent|made) (to|for) {url}",
			"{page} ({does} have|has [not {not}]) (sent|made) (a|an|{no}) {method} "+request),
		sentence: "Assert a {method} to {address} <has|has not> been sent{often}",
		help:     "The page has made this request; `*` in the address stands for anything. One that a check saw before the last action does not count again.",
		examples: []string{"Expect a POST to /api/orders to have been sent", "Expect no DELETE to /api/orders/* to have been sent", "Expect a POST to /pay to have been sent once"},
	}}
}

func mailVerbs() []entry {
	const family = "Mail and one-time codes"
	const oneTime = "[the|a] [current] (one-time|one time|totp|otp|2fa|two-factor|authenticator) (code|password) (for|from|of) [the] [secret] {literal}"
	const theEmail = "(the|this) (email|e-mail|mail)"
	return []entry{{
		verb: OpenMail, family: family,
		forms:    forms("(open|read|view) [the] [latest|last|newest|most recent|new] " + anEmail + " " + recipient),
		sentence: "Open the latest email to {value}[ with subject {subject}]", help: "Waits for [a message](journeys.md#mail), and makes it the page.",
		examples: []string{`Open the latest email to "bo@example.test"`, `Open the latest email to "bo@example.test" with subject "Welcome"`},
	}, {
		verb: ReopenMail, family: family, forms: forms("(open|read) (the same (email|e-mail|mail) [again]|" + theEmail + " again)"),
		sentence: "Open the same email again", help: "Shows the message that was opened last.", examples: []string{"Open the same email again"},
	}, {
		verb: AssertMail, family: family,
		forms: forms("(a|an|{no}) [new] "+anEmail+" ("+recipient+" [({is}|was [not {not}]) (sent|received|delivered)|{does} arrive~]|({is}|was [not {not}]) (sent|delivered) "+recipient+")",
			"{recipient} ({does} (receive~|get~|have received)|has [not {not}] received) (a|an|any|{no}) [new] "+anEmail+" [with [the] subject {extra}]"),
		sentence: "Assert <an|no> email to {value}[ with subject {subject}]", help: "Such a message has come, that no step has dealt with before the last action.",
		examples: []string{`Expect an email to "bo@example.test"`, `Expect no email to "bo@example.test"`},
	}, {
		verb: RememberCode, family: family,
		forms:    forms(remember + " the [verification|confirmation|sign-in|login|security|one-time] (code|pin|otp|passcode) (in|from|of) " + theEmail + " as {name}"),
		sentence: "Remember the code in the email as {name}", help: "Keeps the one code of the message that was opened last, as a secret.",
		examples: []string{"Remember the code in the email as code"},
	}, {
		verb: FillCode, family: family, forms: forms("(type|enter|input) "+oneTime+" (into|in) {target}", "fill [in] {target} with "+oneTime),
		sentence: "Type the one-time code for {value} into {control}", help: "Types what an authenticator app would show for this secret or `otpauth://` address.",
		examples: []string{"Type the one-time code for ${TOTP_SECRET} into Code"},
	}}
}

func browserVerbs() []entry {
	const family = "The browser"
	const clock = "[the] [browser|browser's|system] clock"
	const clipboard = "[the] clipboard [text|content~]"
	return []entry{{
		verb: SwitchUser, family: family, forms: forms("as {user}", "(switch [back] to [the] user|continue as|act as) {user}"),
		sentence: "Switch to user {value}", help: "Goes on as [another user](journeys.md#several-users). `As Ana,` may also begin any step.",
		examples: []string{"Switch to user Ana"},
	}, {
		verb: SetClock, family: family, forms: forms("set (" + clock + "|[the] (system|browser|browser's) (time|date)) to {literal}"),
		sentence: "Set the clock to {value}", help: "Sets the time that pages read, in the test's time zone. It runs on from there.",
		examples: []string{`Set the clock to "2031-03-09 10:00"`},
	}, {
		verb: MoveClock, family: family, forms: forms("(move|put|set|turn|wind) "+clock+" (forward|forwards|ahead|on) [by] {span}", "(advance|fast-forward|fast forward) ("+clock+"|time) [by] {span}", "(fast-forward|fast forward) [by] {span}"),
		sentence: "Move the clock forward {sentence}", help: "Each timer of the page that falls due on the way fires once.", examples: []string{"Move the clock forward 2 hours"},
	}, {
		verb: ClearCookies, family: family, forms: forms("(clear|delete|remove) [all] [the|my] [browser|browser's] cookies"),
		sentence: "Clear cookies", help: "Removes the current user's cookies.", examples: []string{"Clear cookies"},
	}, {
		verb: ClearStorage, family: family, forms: forms("clear [the] [browser|browser's] (local storage|localstorage|session storage|sessionstorage)"),
		sentence: "Clear local storage", help: "Empties the page's local and session storage.", examples: []string{"Clear local storage"},
	}, {
		verb: NewTab, family: family, forms: forms("open (a new|another|a second|a blank) [browser] (tab|window) [(at|on|with|to) {url}]", "open {url} in (a new|another) [browser] (tab|window)"),
		sentence: "Open a new tab[ at {location}]", help: "Opens a tab of the same user, and moves to it.", examples: []string{"Open a new tab", "Open /cart in a new tab"},
	}, {
		verb: GoOffline, family: family, forms: forms("go offline", "(take|set|put) the browser offline"),
		sentence: "Go offline", help: "Makes the page's requests fail, and tells it so.", examples: []string{"Go offline"},
	}, {
		verb: GoOnline, family: family, forms: forms("(go|come) [back] online", "(take|set|put|bring) the browser [back] online"),
		sentence: "Go online", help: "Undoes that.", examples: []string{"Go online"},
	}, {
		verb: SetLocation, family: family, forms: forms("set [the|my] [browser|browser's|gps] (location|geolocation|position) to {coordinates}"),
		sentence: "Set the location to {sentence}", help: "Allows pages to ask where they are, and gives them this latitude and longitude.",
		examples: []string{"Set the location to 38.72, -9.14"},
	}, {
		verb: Resize, family: family, forms: forms("(resize|set) [the] (window|browser|browser window|viewport) [size] to {size}"),
		sentence: "Resize the window to {sentence}", help: "Changes the size of the page.", examples: []string{"Resize the window to 390x844"},
	}, {
		verb: Copy, family: family, forms: forms("(copy|put) {quoted} (to|on|onto|into) the clipboard"),
		sentence: "Copy {value} to the clipboard", help: "Puts a text on the test's clipboard.", examples: []string{`Copy "A-17" to the clipboard`},
	}, {
		verb: Paste, family: family, forms: forms("paste [it|[from] " + clipboard + "] [(into|in) {target}]"),
		sentence: "Paste[ into {control}]", help: "Pastes what was last copied.", examples: []string{"Paste into Notes"},
	}, {
		verb: AssertClipboardHas, family: family, forms: forms(clipboard + " {does} (contain~|include~|hold~) [the text] {literal}"),
		sentence: "Assert the clipboard <contains|does not contain> {value}", help: "What was last copied holds this text.", examples: []string{`Expect the clipboard to contain "/invite/"`},
	}, {
		verb: AssertClipboard, family: family, forms: forms(clipboard + " ({is}|{does} equal~) {literal}"),
		sentence: "Assert the clipboard <is|is not> {value}", help: "It is just this text.", examples: []string{`Expect the clipboard to be "A-17"`},
	}}
}

// journeySlot returns the slots that only these verbs have, or nil.
func journeySlot(name string) slot {
	switch name {
	case "recipient":
		return one(func(r *reading, t token) bool {
			r.Value = t.text
			return strings.Contains(t.text, "@") || variableSpan.FindString(t.text) == t.text && t.text != ""
		})
	case "field":
		return one(func(r *reading, t token) bool {
			if r.Verb == RememberField {
				r.Value = t.text
			} else {
				r.Extra = t.text
			}
			return t.quoted()
		})
	case "json":
		return one(func(r *reading, t token) bool {
			r.Value = t.text
			return t.quoted() || isLiteral(t) || slices.Contains([]string{"true", "false", "null"}, t.text)
		})
	case "often":
		counted := times()
		return func(r reading, tokens []token, then next) bool {
			return counted(r, tokens, func(often reading, rest []token) bool {
				r.Extra = often.Value
				return then(r, rest)
			})
		}
	case "header":
		return header
	case "header_in_words":
		// A body may have a colon too.
		return func(r reading, tokens []token, then next) bool {
			return len(tokens) > 0 && !strings.Contains(tokens[0].text, ":") && header(r, tokens, then)
		}
	case "user":
		return userName
	case "span":
		return written(spanText)
	case "coordinates":
		return written(coordinatesText)
	case "size":
		return written(sizeText)
	}
	return nil
}

// header takes `"X-Team" set to "blue"`, or the two in one quote as a request has them.
func header(r reading, tokens []token, then next) bool {
	if len(tokens) == 0 || tokens[0].kind != wordToken && !tokens[0].quoted() {
		return false
	}
	name, value, joined := strings.Cut(tokens[0].text, ":")
	rest := tokens[1:]
	if !joined {
		for len(rest) > 1 && slices.Contains([]string{"set", "to", "of", "as", "=", ":"}, rest[0].word) {
			rest = rest[1:]
		}
		if len(rest) == 0 || len(rest) == len(tokens)-1 || !rest[0].quoted() && !isLiteral(rest[0]) {
			return false
		}
		value, rest = rest[0].text, rest[1:]
	}
	r.Headers += name + ": " + strings.TrimSpace(value) + "\n"
	return !strings.Contains(name+value, "\n") && then(r, rest)
}
