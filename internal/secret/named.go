package secret

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// author says who wrote a text. What a test gives as a password is one; what an app says after the word may be prose.
type author int

const (
	byApp author = iota
	byTest
)

// link is how a value is joined to its name.
type link int

const (
	assigned link = iota // token=abc, --token abc
	quoted               // "token": "abc"
	labelled             // token: abc
	adjacent             // token abc
	inPath               // /reset/abc
	paired               // ["token", "abc"]
)

const (
	maxName = 64
	// A value is sought only this far after its name, so that no text takes more than linear time.
	maxReach = 8 << 10

	quotedValue = `(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|\\+"(.*?)\\+"|&quot;(.*?)&quot;|` + "`([^`\n]*)`" + `)`
	quote       = `(?:\\*["']|&quot;)`
	closing     = quote + `?\]?`
	bareValue   = `([^\s"'<>\\,;&(){}\[\]]*[^\s"'<>\\,;&(){}\[\].:…])`
)

// joint is one way in which a value follows its name.
type joint struct {
	link link
	// before is what must stand before the name, quotes aside.
	before  string
	pattern *regexp.Regexp
}

var joints = []joint{
	{link: quoted, pattern: regexp.MustCompile(`^` + closing + ` ?(?:=>|[:=]) *` + quotedValue)},
	// A hidden field or a meta tag, and a script that fills a field in.
	{link: quoted, pattern: regexp.MustCompile(`^(?:["'](?: [\w-]+="[^"]*"){0,4}? (?:value|content)=|["'\]]{1,3}\)\.value ?= ?)` + quotedValue)},
	{link: quoted, before: "(", pattern: regexp.MustCompile(`^["'], ?` + quotedValue)},
	// A header or a field in a list of them.
	{link: quoted, pattern: regexp.MustCompile(`^` + quote + `,\s*` + quote + `?[Vv]alue` + quote + `?: ?` + quotedValue)},
	{link: paired, before: "[", pattern: regexp.MustCompile(`^` + quote + `,\s*` + quotedValue)},
	{link: assigned, pattern: regexp.MustCompile(`^(?:\]|%5[Dd])?=([^\s"'<>\\&;=][^\s"'<>\\&;]*)`)},
	// An address within an address.
	{link: assigned, pattern: regexp.MustCompile(`^(?i:(?:%(?:25)?5D)?%(?:25)?3D)((?:[\w.~+-]|%(?:25)?(?i:2[BF]|3D))+)`)},
	{link: assigned, before: "--", pattern: regexp.MustCompile(`^ +(?:` + quotedValue + `|([^\s"'\\-][^\s"'\\]*))`)},
	{link: labelled, pattern: regexp.MustCompile(`^` + closing + ` *[:=][ \t]*` + bareValue)},
	{link: inPath, pattern: regexp.MustCompile(`^/([\w.~%|-]{11,}[\w~-]=*)`)},
	{link: adjacent, pattern: regexp.MustCompile(`^:?(?: is| was)?:?\s+(?:- \w+: )?\\*["'(]?([\w.~+%|-]{11,}[\w~+-]=*)`)},
}

var (
	listStart = regexp.MustCompile(`^` + closing + ` ?(?:=>|[:=]) *\[`)
	listItem  = regexp.MustCompile(`^,?\s*(?:` + quotedValue + `|(\d+))`)
	// element is what follows the name in <password>abc</password>. Its last group is the name that closes it.
	element = regexp.MustCompile(`^(?: [^<>]*)?>\s*(?:<!\[CDATA\[)?([^<\n]*?)(?:\]\]>)?\s*<\\?/(?:\w+:)?([\w-]+)>`)
)

// named finds the values whose names say that they are secrets.
func named(text string, by author) (found []span) {
	for start, end := nextName(text, 0); start < end; start, end = nextName(text, end) {
		name, rest := text[start:end], text[end:min(len(text), end+maxReach)]
		if len(name) > maxName || !mayFollowName(rest, strings.HasSuffix(text[:start], "--")) {
			continue
		}
		if items := inList(name, rest); items != nil {
			for _, at := range items {
				found = append(found, span{end + at.start, end + at.end})
			}
			end += items[len(items)-1].end
			continue
		}
		says := namingOf(name)
		if name == "pass" && isBesideAccount(text[max(0, start-maxName):start], rest, by) {
			says = certain
		}
		if says == hinting && start > 0 && text[start-1] == ' ' {
			// "API key" is a name of two words.
			from := strings.LastIndexAny(text[max(0, start-maxName):start-1], " \n\"") + 1 + max(0, start-maxName)
			says = max(says, namingOf(text[from:end]))
		}
		if says == ordinary || strings.HasSuffix(text[:start], "nexpected ") {
			continue
		}
		lead := strings.TrimRight(text[max(0, start-maxName):start], `"'\`)
		// In a page, <code> is no parameter.
		if at, ok := inElement(name, lead, rest); ok && says != parameter && isNamedSecret(name, says, quoted, rest[at.start:at.end], by) {
			found = append(found, span{end + at.start, end + at.end})
			end += at.end
			continue
		}
		for _, j := range joints {
			if !strings.HasSuffix(lead, j.before) {
				continue
			}
			if at, ok := firstGroup(j.pattern, rest); ok {
				value := rest[at.start:at.end]
				if j.link == assigned {
					value = withoutSurroundings(value, lead)
				}
				if isNamedSecret(name, says, j.link, value, by) {
					found = append(found, span{end + at.start, end + at.start + len(value)})
					end += at.start + len(value)
				}
				break
			}
		}
	}
	return found
}

// inList finds the secrets of a list, as in "recovery_codes": ["a", "b"]. The list may have been cut short.
func inList(name, rest string) (found []span) {
	if !strings.Contains(rest[:min(len(rest), len(`&quot;] => [`))], "[") {
		return nil
	}
	done, one := len(listStart.FindString(rest)), strings.TrimSuffix(strings.TrimSuffix(name, "s"), "S")
	if done == 0 || namingOf(name) != certain && namingOf(one) != certain {
		return nil
	}
	// Under other names, a list more often holds complaints or the words of a text.
	ofCodes := strings.HasSuffix(strings.ToLower(name), "codes")
	for {
		at, ok := firstGroup(listItem, rest[done:])
		if !ok {
			return found
		}
		value := rest[done+at.start : done+at.end]
		if looksGenerated(value) || LooksLikePassword(value) || ofCodes && isNamedSecret(name, certain, quoted, value, byApp) {
			found = append(found, span{done + at.start, done + at.end})
		}
		done += len(listItem.FindString(rest[done:]))
	}
}

// inElement finds the text of an XML element, whose name may have a prefix.
func inElement(name, lead, rest string) (span, bool) {
	if !strings.HasSuffix(lead, "<") && !strings.HasSuffix(lead, ":") {
		return span{}, false
	}
	at := element.FindStringSubmatchIndex(rest)
	if at == nil || rest[at[4]:at[5]] != name {
		return span{}, false
	}
	return span{at[2], at[3]}, true
}

// isBesideAccount tells the password in user=ana&pass=abc from a ticket or a count of tests.
func isBesideAccount(before, rest string, by author) bool {
	after, _, _ := strings.Cut(rest[:min(len(rest), maxName)], " ")
	return (by == byTest || strings.HasSuffix(before, "&") || strings.Contains(after, "&")) && IsAccount(before+" "+after)
}

// nextName finds the next identifier. It starts with a letter, and is no part of a percent escape.
func nextName(text string, from int) (start, end int) {
	for start = from; start < len(text); {
		c, size := utf8.DecodeRuneInString(text[start:])
		if unicode.IsLetter(c) {
			break
		} else if c == '%' && start+2 < len(text) && unicode.IsDigit(rune(text[start+1])) {
			size = len("%3F")
		}
		start += size
	}
	length := strings.IndexFunc(text[start:], func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' && c != '-' })
	if length < 0 {
		return start, len(text)
	}
	return start, start + length
}

// mayFollowName is a quick look at what comes after a word, which rules nearly all of prose out.
func mayFollowName(rest string, isFlag bool) bool {
	if rest == "" {
		return false
	} else if isFlag || strings.IndexByte(`=:"'\]%&>`, rest[0]) >= 0 || strings.HasPrefix(rest, " =") || strings.HasPrefix(rest, " :") {
		return true
	}
	next := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(rest, " is "), " was "), " \t\n/:")
	next = next[:min(len(next), minGenerated)]
	return len(next) == minGenerated && !strings.ContainsAny(next, " \n")
}

func firstGroup(pattern *regexp.Regexp, text string) (span, bool) {
	return matchedGroup(pattern.FindStringSubmatchIndex(text))
}

func matchedGroup(at []int) (span, bool) {
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return span{at[i], at[i+1]}, true
		}
	}
	return span{}, false
}

// withoutSurroundings leaves out the punctuation of the sentence around a value, and the next part of its address.
func withoutSurroundings(value, lead string) string {
	if strings.HasSuffix(lead, "?") || strings.HasSuffix(lead, "&") {
		value, _, _ = strings.Cut(value, "#")
	} else if strings.HasSuffix(lead, ";") {
		value, _, _ = strings.Cut(value, "?")
	}
	return strings.TrimRight(value, ".,:)]}`…")
}

func isNamedSecret(name string, says naming, how link, value string, by author) bool {
	switch {
	case isStandIn(value), name == "PWD", says == hinting && strings.EqualFold(name, "key") && dottedName.MatchString(value):
		return false
	case says == parameter:
		return (how == assigned || how == quoted) && looksGenerated(value)
	case how == paired:
		// It may as well be a list of fields.
		return looksGenerated(value) || LooksLikePassword(value)
	case how == adjacent:
		return looksGenerated(value)
	case how == inPath:
		// A picture in Base64 has slashes too, and now and then spells a name.
		return looksGenerated(value) && name == strings.ToLower(name)
	case says == hinting:
		// A key may as well be that of a cache or a column, so it takes more.
		return looksGenerated(value) || how != labelled && isDistinctive(value) && !strings.EqualFold(name, "key")
	case how == assigned:
		return true
	case how == quoted:
		return by == byTest || len(value) >= shortSecret && !isComplaint(value)
	}
	// "Password: weak" is prose, and "DB_PASSWORD: weak" a setting.
	isSetting := len(words(name)) > 1
	return len(value) >= shortSecret && !contact.MatchString(value) && (isSetting || strings.ContainsFunc(value, unicode.IsDigit) || looksGenerated(value))
}
