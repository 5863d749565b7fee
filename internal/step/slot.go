package step

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A slot takes some tokens from the start, stores what they mean in the reading, and goes on.
type slot func(r reading, tokens []token, then next) bool

// slotNamed returns the slot that a pattern writes as {name}, or nil if that is a phrase.
func slotNamed(name string) slot {
	switch name {
	case "target":
		return description(func(r *reading, t []token) { r.target = t })
	case "onto":
		return description(func(r *reading, t []token) { r.onto = t })
	case "within":
		return description(func(r *reading, t []token) { r.within = t })
	case "value":
		return value
	case "quoted":
		return one(func(r *reading, t token) bool { r.Value = t.text; return t.quoted() })
	case "literal":
		return one(func(r *reading, t token) bool { r.Value = t.text; return t.quoted() || isLiteral(t) })
	case "extra":
		return one(func(r *reading, t token) bool { r.Extra = t.text; return t.quoted() || isLiteral(t) })
	case "name":
		return one(variableName)
	case "noun":
		// A noun only says what a value is, as "plan" does in `the "Pro" plan`.
		return one(func(r *reading, t token) bool {
			r.loose++
			return t.word != "" && t.text == t.word && !kinds[t.word] && !prepositions[t.word] && !joiners[t.word] && !describing[t.word] && !isLiteral(t)
		})
	case "list":
		return list
	case "path":
		return path
	case "code":
		return one(func(r *reading, t token) bool { r.Value = t.code; return t.quoted() })
	case "body":
		return one(body)
	case "regexp":
		return one(func(r *reading, t token) bool { r.Value = t.text; return t.kind == regexpToken })
	case "url":
		return one(func(r *reading, t token) (ok bool) { r.Value, ok = address(t.text); return ok })
	case "method":
		return one(func(r *reading, t token) bool { r.Method = strings.ToUpper(t.word); return methods[t.word] })
	case "status":
		return one(func(r *reading, t token) bool { r.Status, _ = strconv.Atoi(t.word); return r.Status > 0 })
	case "count":
		return one(func(r *reading, t token) (ok bool) { r.Value, ok = count(t); return ok })
	case "times":
		return times()
	case "number":
		return one(func(r *reading, t token) bool { r.Value = t.text; return plainNumber.MatchString(t.word) })
	case "position":
		return one(func(r *reading, t token) (ok bool) { r.Extra, ok = position(t.word); return ok })
	case "place":
		return one(func(r *reading, t token) (ok bool) {
			if r.Extra, ok = position(t.word); t.word == "last" {
				r.Extra, ok = "last", true
			}
			return ok
		})
	case "pagename":
		return pageName
	case "colour":
		return one(colour)
	case "ignored":
		return ignored
	case "duration":
		return duration
	case "key":
		return key
	case "compare":
		return comparison()
	case "no":
		// A capital "No" inside a sentence may start a name, such as "No results".
		return one(func(r *reading, t token) bool {
			r.Negated = !r.Negated
			return t.word == "no" && (!t.capitalised() || strings.TrimSpace(r.line[:t.start]) == "")
		})
	case "not":
		return func(r reading, tokens []token, then next) bool { r.Negated = !r.Negated; return then(r, tokens) }
	}
	return journeySlot(name)
}

// phrase returns the pattern of a stretch of grammar that many forms share. Patterns are constants, so an unknown name is a bug.
func phrase(name string) string {
	switch name {
	case "actor":
		return "i|we|you|he|she|they|[the|a] (user|visitor)"
	case "modal":
		return "(not to {not}|(to|should|must|will|shall) [(not|no longer) {not}]|(does|do) not {not}) [now|still|also]"
	case "does":
		return "[{modal}|no longer {not}|still]"
	case "is":
		return "({modal} (be|become|remain|stay|get|have been)|(is|are|becomes|remains|stays|gets|has been|have been) [(not|no longer) {not}] [now|still|also])"
	case "has":
		return "{does} (has|have)"
	case "shows":
		return "({does} (show~|display~|contain~|include~|read~)|{is} (showing|displaying))"
	case "sees":
		return "[{actor}] (can [(not|no longer) {not}]|{does}) [be able to] see~"
	case "shown":
		return "({is} (visible|displayed|shown|present|there|showing|listed)|{does} (appear~|exist~|show~ up))"
	case "page":
		return "[the] [current] (page|screen)"
	case "onpage":
		return "[anywhere] [(on|in|from) [the] (page|screen)]"
	case "text":
		return "[the [following]|a] (text|message|words|phrase|content) [saying|:]"
	case "address":
		return "[the] [current] [page|browser|page's|browser's] (url|address bar)"
	case "title":
		return "(the title [of the page]|[the] (page|page's|document|browser|window) title)"
	case "native":
		return "[the|a|an] [browser|native] (dialog|alert|confirm|prompt|confirmation) [dialog|box]"
	case "home":
		return "[the] (home page|homepage|start page|front page|base url|site|website|app|application)"
	}
	panic("step: no slot is named " + name)
}

// one makes a slot of a single token.
func one(take func(r *reading, t token) bool) slot {
	return func(r reading, tokens []token, then next) bool {
		return len(tokens) > 0 && take(&r, tokens[0]) && then(r, tokens[1:])
	}
}

// description takes as few tokens as will do. Whether they can describe an element is judged once the whole form fits.
func description(store func(*reading, []token)) slot {
	return func(r reading, tokens []token, then next) bool {
		for n := 1; n <= len(tokens); n++ {
			store(&r, tokens[:n])
			r.loose++
			if n < len(tokens) && auxiliaries[tokens[n-1].word] && infinitives[tokens[n].word] {
				continue
			}
			// "The box next to Show all" is no box that is to show something.
			if n+1 < len(tokens) && tokens[n-1].text == "next" && tokens[n].word == "to" && tokens[n+1].capitalised() {
				continue
			}
			if then(r, tokens[n:]) {
				return true
			}
		}
		return false
	}
}

// maxBareWords is the longest value that may go without quotes.
const maxBareWords = 4

// value takes a quoted text, or a few words that can only be meant as they stand: "Blue mug", but not "a valid address".
func value(r reading, tokens []token, then next) bool {
	if len(tokens) > 0 && tokens[0].quoted() {
		r.Value = tokens[0].text
		return then(r, tokens[1:])
	}
	for n := 1; n <= min(len(tokens), maxBareWords); n++ {
		t := tokens[n-1]
		if t.kind != wordToken || isCall(t) || joiners[t.word] || prepositions[t.word] && n > 1 || describing[t.word] && t.text != "A" || n > 1 && pointers[tokens[0].text] {
			return false
		}
		r.Value, r.guessed = r.source(tokens[:n]), n > 1 || !isLiteral(t)
		r.loose++
		if then(r, tokens[n:]) {
			return true
		}
	}
	return false
}

// isLiteral says whether a bare word is plainly data: a number, an address or a variable.
func isLiteral(t token) bool {
	return t.kind == wordToken && len(t.word) > 0 && !joiners[t.word] && !isCall(t) &&
		strings.ContainsAny(t.word, "0123456789$/@#=*.") && !ordinalNumber.MatchString(t.word)
}

// list takes two or more quoted options.
func list(r reading, tokens []token, then next) bool {
	var options []string
	for len(tokens) > 0 && tokens[0].quoted() && !strings.Contains(tokens[0].text, ",") {
		options, tokens = append(options, tokens[0].text), tokens[1:]
		for len(tokens) > 1 && (tokens[0].word == "," || tokens[0].word == "and") {
			tokens = tokens[1:]
		}
	}
	r.Value = strings.Join(options, ", ")
	return len(options) > 1 && then(r, tokens)
}

// path takes two or more quoted options with arrows between them.
func path(r reading, tokens []token, then next) bool {
	var options []string
	for len(tokens) > 0 && tokens[0].quoted() && !strings.Contains(tokens[0].text, PathMark) {
		if options, tokens = append(options, tokens[0].text), tokens[1:]; len(tokens) < 2 || !arrows[tokens[0].word] {
			r.Value = strings.Join(options, PathMark)
			return len(options) > 1 && then(r, tokens)
		}
		tokens = tokens[1:]
	}
	return false
}

var (
	validName     = regexp.MustCompile(`^[\pL_][\pL\pN_ .-]*$`)
	plainNumber   = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	wholeNumber   = regexp.MustCompile(`^(\d{1,9}|\$\{[^{}]+\})$`)
	ordinalNumber = regexp.MustCompile(`^([1-9]\d{0,2})(st|nd|rd|th)$`)
	markdownLink  = regexp.MustCompile(`^(?:<(.+)>|(?:\[.*\])?\((.+)\))$`)
	fullAddress   = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|about:|data:|\.{0,2}/|[#?]\S|\$\{[^}]*\}/|\$\{[^}]*(url|link|path|address|href)[^}]*\})`)
	pageFile      = regexp.MustCompile(`(?i)^\S+\.(html?|php|aspx?)([?#]\S*)?$`)
	fileName      = regexp.MustCompile(`\.[a-z]\w{1,4}$`)
	localAddress  = regexp.MustCompile(`(?i)^(localhost|\d+\.\d+\.\d+\.\d+)(:\d+)?(/\S*)?$`)
	publicAddress = regexp.MustCompile(`(?i)^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev))(/\S*)?$`)
	// barePath has no first slash: user/login.
	barePath     = regexp.MustCompile(`^[a-z][a-z0-9_-]*(/[\w.%-]*)+([?#]\S*)?$`)
	durationText = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) ?(?:(ms|millisecond)|(s|sec|second)|(m|min|minute))s?$`)
)

func variableName(r *reading, t token) bool {
	r.Extra = strings.TrimSuffix(strings.TrimPrefix(t.text, "${"), "}")
	return validName.MatchString(r.Extra)
}

// body takes quoted JSON or the name of a file.
func body(r *reading, t token) bool {
	r.Extra = t.code
	if !t.quoted() {
		r.Extra = t.text
	}
	return t.quoted() || isLiteral(t) && !plainNumber.MatchString(t.word)
}

// address returns text as an address to go to, if it is one.
func address(text string) (string, bool) {
	if link := markdownLink.FindStringSubmatch(text); link != nil {
		text = link[1] + link[2]
	}
	switch {
	case localAddress.MatchString(text):
		return "http://" + text, true
	case publicAddress.MatchString(text):
		return "https://" + text, true
	}
	return text, fullAddress.MatchString(text)
}

func count(t token) (string, bool) {
	if n := slices.Index(numberWords, t.word); n >= 0 {
		return strconv.Itoa(n), true
	}
	return t.text, wholeNumber.MatchString(t.word)
}

// times takes "once", "twice" or "3 times".
func times() slot {
	counted, quoted := compile("{count} time~"), compile("{quoted} time~")
	return func(r reading, tokens []token, then next) bool {
		if len(tokens) > 0 && (tokens[0].word == "once" || tokens[0].word == "twice") {
			r.Value = map[string]string{"once": "1", "twice": "2"}[tokens[0].word]
			return then(r, tokens[1:])
		}
		return counted.match(r, tokens, then) || len(tokens) > 0 && wholeNumber.MatchString(tokens[0].text) && quoted.match(r, tokens, then)
	}
}

func position(word string) (string, bool) {
	if n := slices.Index(ordinalWords, word); n >= 0 {
		return strconv.Itoa(n + 1), true
	}
	if found := ordinalNumber.FindStringSubmatch(word); found != nil {
		return found[1], true
	}
	return "", false
}

func duration(r reading, tokens []token, then next) bool {
	for n := 1; n <= min(2, len(tokens)); n++ {
		text := strings.ToLower(tokens[0].text)
		if number, ok := count(tokens[0]); ok {
			text = number
		} else if text == "a" {
			text = "1"
		}
		if n == 2 {
			text += " " + tokens[1].word
		}
		found := durationText.FindStringSubmatch(text)
		if found == nil {
			continue
		}
		unit := "s"
		if found[2] != "" {
			unit = "ms"
		} else if found[4] != "" {
			unit = "m"
		}
		var err error
		if r.Duration, err = time.ParseDuration(found[1] + unit); err == nil && then(r, tokens[n:]) {
			return true
		}
	}
	return false
}

// comparison takes the words, if any, that say how a number is to be compared.
func comparison() slot {
	ways := []struct {
		words   pattern
		compare Comparison
	}{
		{compile("at least|no (fewer|less) than|(greater|more) than or equal to|>="), AtLeast},
		{compile("at most|no more than|up to|(less|fewer) than or equal to|<="), AtMost},
		{compile("(greater|more|higher|larger|bigger) than|over|>"), Greater},
		{compile("(less|fewer|lower|smaller) than|<"), Less},
		{compile("[exactly|only|just]"), Equal},
	}
	return func(r reading, tokens []token, then next) bool {
		for _, way := range ways {
			r.Compare = way.compare
			if way.words.match(r, tokens, then) {
				return true
			}
		}
		return false
	}
}
