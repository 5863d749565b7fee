package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// inSentence finds what a sentence gives as a password, as in: Log in with password "hunter2".
	inSentence = regexp.MustCompile(`(?i)(?:` + strings.Join(passwordParts, "|") + `|\bpin|\bcvv|\bcvc|\botp|secret|token|api key|card(?: number)?)(?:\s+(?:is|of|to|as|with))?[\s:=]+` +
		`(?:["'“‘]([^"'”’]+)["'”’]|(\S*\d[^\s,.]*))`)
	beforeField = regexp.MustCompile(`["'“‘]([^"'”’]+)["'”’]\s+(?i:as|for|in|into|in to|to)\s+((?:["'“‘]?[\pL-]+["'”’]? ?){1,4})`)
	// afterAccount finds an account, what parts it from the next word, and that word: Log in as ana / hunter2.
	afterAccount = regexp.MustCompile(`(?i)\b(?:log|sign)[ -]?(?:in|on|up)\b.*?\b(?:as|with|using)\s+(?:user\s+)?` +
		`(?:["'“‘]([^"'”’]+)["'”’]|([^\s/,]+))(\s*/\s+|/|,\s*|\s+and\s+)(?:"([^"]+)"|['“‘]([^'”’]+)['”’]|(\S*[^\s,.]))`)
	// wordAsPassword finds one with no quotes and no digit, and aboutPassword the words in that place that are none.
	wordAsPassword = regexp.MustCompile(`(?i)\bpass(?:word|phrase|code)(?:\s+(?:is|of|to|as)\b)?[\s:=]+([^\s"'“‘$]\S*)`)
	aboutPassword  = regexp.MustCompile(`(?i)^(?:the|an?|and|or|then|for|from|with|in|into|on|at|by|if|that|which|is|was|has|should|must|to|as|of|my|again|twice|too|now|` +
		`not|hidden|shown|visible|wrong|required|rejected|accepted|masked|updated|saved|blank|empty|something|somehow|field|box|input|form|page|link|button|dialog|prompt|reset|change|changed|recovery|error|hint|rules?|strength|confirmation|manager)$`)
	// inSignIn finds the last argument of a script's call such as login("ana", "hunter2").
	inSignIn = regexp.MustCompile(`(?i)(?:log_?[io]n|sign_?(?:in|up)|authenticate)\w*\([^()]*, ?` + quotedValue + `\)`)
)

// InSentence returns the secrets that a sentence of plain English spells out.
func InSentence(sentence string) (values []string) {
	keep := func(value string) {
		if !strings.Contains(value, "${") && strings.TrimSpace(value) != "" {
			values = append(values, value)
		}
	}
	for _, found := range inSentence.FindAllStringSubmatch(sentence, -1) {
		keep(found[1] + found[2])
	}
	for _, found := range beforeField.FindAllStringSubmatch(sentence, -1) {
		if field, _, _ := strings.Cut(found[2], " and "); IsAskedFor(field) {
			keep(found[1])
		}
	}
	for _, found := range afterAccount.FindAllStringSubmatch(sentence, -1) {
		account, slashed, inQuotes, value := found[1]+found[2], strings.Contains(found[3], "/"), found[4]+found[5] != "", found[4]+found[5]+found[6]
		// "Sign in with Google / Apple" gives no password.
		isPair := strings.Contains(account, "@") || strings.ContainsFunc(value, unicode.IsDigit) || inQuotes && account == strings.ToLower(account)
		if LooksLikePassword(value) || slashed && isPair && !contact.MatchString(value) {
			keep(value)
		}
	}
	return values
}

// InFreeForm is InSentence for a sentence that a model is to read. No field has told yet what its words are, so their looks decide.
func InFreeForm(sentence string) []string {
	values := InSentence(sentence)
	for _, found := range wordAsPassword.FindAllStringSubmatch(sentence, -1) {
		if word := strings.TrimRight(found[1], ".,;"); !aboutPassword.MatchString(word) && !slices.Contains(values, word) {
			values = append(values, word)
		}
	}
	for word := range strings.FieldsSeq(sentence) {
		word = strings.Trim(word, "\"'`“”‘’(),.;:")
		isAddress := strings.HasPrefix(word, "/") || strings.Contains(word, "://")
		isKnown := slices.ContainsFunc(values, func(known string) bool { return strings.Contains(known, word) })
		if LooksLikePassword(word) && !isAddress && !isKnown {
			values = append(values, word)
		}
	}
	return values
}

// InCode returns the secrets that a test spells out in an address, a request's body, a script or a command.
func InCode(code string) []string {
	found := append(shaped(code), named(code, byTest)...)
	if at, ok := firstGroup(inSignIn, code); ok {
		found = append(found, at)
	}
	return valuesAt(code, found)
}

// InAnswer returns the secrets in what an app says, or a test says for it.
func InAnswer(text string) []string { return valuesAt(text, recognised(text)) }

func recognised(text string) []span { return append(shaped(text), named(text, byApp)...) }

func valuesAt(text string, found []span) (values []string) {
	for _, at := range found {
		values = append(values, text[at.start:at.end])
	}
	return values
}
