package testfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

// Formatters and editors add escapes, links and emphasis to a line. A Markdown parser would take out too much: a
// step's own backslashes, and the stars and tags in a value.

const (
	// A line that has none of the markdownMarks is its own sentence.
	markdownMarks = `\[<*_`

	codeSpan  = "``.+?``|`[^`]+`"
	quoteSpan = `"(?:\\.|[^"\\])*"|“[^”]*”|‘[^’]*’|\B'(?:\\.|[^'\\])*'\B`
	linkSpan  = `\[((?:\\.|[^\[\]\\])+)\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)>?(?:\s+(?:"[^"]*"|'[^']*'))?\s*\)`
)

var (
	codeOrWord = regexp.MustCompile(codeSpan + "|(?:\\\\`|[^\\s`])+")
	wholeCode  = regexp.MustCompile("^(?:`` ?(.+?) ?``|`([^`]+)`)$")
	// escape leaves out the quotes and \${, which the step language reads.
	escape = regexp.MustCompile("\\\\(\\$\\{|[!#$%&()*+,\\-./:;<=>?@\\[\\]^_`{|}~])")
	// ownBackslash is one that no formatter wrote, as in a path or a pattern.
	ownBackslash = regexp.MustCompile(`\\[\\\dA-Za-mo-z]|^\W*[A-Z]:\\`)
	selector     = regexp.MustCompile(`(?i)^\W*(css|xpath)=`)
	link         = regexp.MustCompile(linkSpan)
	codeOrLink   = regexp.MustCompile(codeSpan + "|" + linkSpan)
	markup       = regexp.MustCompile(codeSpan + "|" + quoteSpan + "|" + linkSpan + `|<(?:https?://|mailto:|[\w.+-]+@)[^\s<>]+>|` +
		`(?:^|\s)(?:\*\*[^*]+\*\*|\*[\pL\d"“](?:[^*]*[^*\s\\])?\*\B|__?[\pL\d"“](?:[^_]*[^_\s\\])?__?\b)`)
	wholeEmphasis = regexp.MustCompile(`^(?:\*{1,3}([^*\s][^*]*)\*{1,3}|_{1,3}([^_\s].*?)_{1,3})\.?$`)
	// starsAsEmphasis is what Prettier makes of two stars in an address: /a/*/b/* becomes /a/_/b/_.
	starsAsEmphasis = regexp.MustCompile(`(^|[^\w\\])_([^_\s](?:\S*?[^_\s\\])?)_(\W|$)`)
)

// SentenceOf returns the sentence that a line of Markdown stands for.
func SentenceOf(line string) string {
	if !strings.ContainsAny(line, markdownMarks) {
		return line
	}
	line = strings.TrimSuffix(line, ` \`)
	if found := wholeEmphasis.FindStringSubmatch(line); found != nil && understandPlain(unescaped(found[1]+found[2])) != nil {
		line = found[1] + found[2]
	}
	switch asTyped := understandPlain(line); {
	case hasVerb(asTyped, step.AssertMatches, step.Script):
		// A pattern and a script have escapes of their own, but none for an underscore.
		return outsideCode(line, func(word string) string { return strings.NewReplacer(`\\`, `\\`, `\_`, "_").Replace(word) })
	case hasVerb(asTyped, step.Mock, step.Block) && !link.MatchString(line):
		if address := asTyped[0].Value; !strings.Contains(line, "`"+address) {
			line = strings.Replace(line, address, withStars(address), 1)
		}
		return unescaped(line)
	}
	line = withoutAutolinks(line)
	if byAddress := unescaped(withoutMarkup(line, true)); !link.MatchString(line) || takesAddress(understandPlain(byAddress)) {
		return byAddress
	}
	return unescaped(withoutMarkup(line, false))
}

func hasVerb(steps []step.Step, verbs ...step.Verb) bool {
	return slices.ContainsFunc(steps, func(s step.Step) bool { return slices.Contains(verbs, s.Verb) })
}

func takesAddress(steps []step.Step) bool {
	return hasVerb(steps, step.Navigate, step.Send, step.Mock, step.Block,
		step.AssertURL, step.AssertURLContains, step.AssertURLStarts, step.AssertURLEnds, step.AssertHref)
}

func withStars(address string) string {
	// Two matches cannot share the slash between them, so it takes a second pass.
	for range 2 {
		address = starsAsEmphasis.ReplaceAllString(address, "$1*$2*$3")
	}
	return address
}

func outsideCode(text string, change func(word string) string) string {
	return codeOrWord.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '`' {
			return found
		}
		return change(found)
	})
}

// unescaped takes out the backslashes that keep Markdown from reading a mark.
func unescaped(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return outsideCode(text, func(word string) string {
		if ownBackslash.MatchString(word) {
			return word
		}
		return escape.ReplaceAllStringFunc(word, func(found string) string {
			if found == `\${` || selector.MatchString(word) && !strings.ContainsAny(found, "*_[]") {
				return found
			}
			return found[1:]
		})
	})
}

// withoutAutolinks undoes the link that an editor makes of an address, even inside quotes.
func withoutAutolinks(text string) string {
	return codeOrLink.ReplaceAllStringFunc(text, func(found string) string {
		if parts := link.FindStringSubmatch(found); found[0] == '[' {
			label, address := unescaped(parts[1]), strings.TrimSuffix(unescaped(parts[2]), "/")
			if scheme, same := strings.CutSuffix(address, strings.TrimSuffix(label, "/")); same && slices.Contains([]string{"", "mailto:", "http://", "https://"}, scheme) {
				return parts[1]
			}
		}
		return found
	})
}

// withoutMarkup reads what stands outside quotes. A link gives its address or its words, and all emphasis is a quote, as bold is.
func withoutMarkup(text string, byAddress bool) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		span := strings.TrimLeft(found, " \t")
		switch span[0] {
		case '[':
			parts := link.FindStringSubmatch(span)
			if byAddress {
				return parts[2]
			}
			return asQuote(parts[1], `"`)
		case '<':
			return strings.TrimPrefix(span[1:len(span)-1], "mailto:")
		case '*', '_':
			if !strings.HasPrefix(span, "**") {
				return found[:len(found)-len(span)] + asQuote(strings.Trim(span, span[:1]), "**")
			}
		}
		return found
	})
}

func asQuote(text, mark string) string {
	if pieces := step.Pieces(text); len(pieces) == 1 && pieces[0].Quoted {
		return text
	}
	return mark + text + mark
}

// valueOf returns what a cell of data stands for.
func valueOf(cell string) string {
	if code := wholeCode.FindStringSubmatch(cell); code != nil {
		return code[1] + code[2]
	}
	return unescaped(withoutAutolinks(cell))
}
