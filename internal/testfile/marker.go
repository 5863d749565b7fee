package testfile

import (
	"regexp"
	"strings"
)

const (
	// itemNumber is 2, 2a or 1.2, perhaps after the word "Step".
	itemNumber = `\d{1,9}(?:\.\d{1,9})*[a-z]?`
	stepNumber = `(?i:step) ?#?` + itemNumber
	emphasis   = `[*_]{0,3}`
	checkBox   = `(?:\\?\[[ xX]?\\?\]\s*)?`
	// bullet holds the shapes, the boxes and the private characters of symbol fonts, which word processors use.
	bullet = `[•·‣⁃∙⦁☐☑☒❏❑❖➢➤\x{25A0}-\x{25FF}\x{2460}-\x{249B}\p{Co}]\x{FE0F}?`
)

var (
	// plainMarker starts nothing but an item.
	plainMarker = regexp.MustCompile(`^(?:\s*(?:[-*+–—]|\d{1,9}[.)]|\(\d+\)|` +
		emphasis + `(?:` + itemNumber + emphasis + `\\?[.)]|` + stepNumber + emphasis + `(?:\\?[.:)]| [-–—]))` + emphasis +
		`)(?:\s+|$)|\s*` + bullet + `\s*|\s+[a-z][.)]\s+|\s*(?:[o§Øüv]|\pL[.)])\t\s*)` + checkBox)
	// tightMarker is a marker whose space was forgotten.
	tightMarker = regexp.MustCompile(`^(\s*(?:-|\d{1,9}[.)]))\pL`)
	// likelyMarker may also start a sentence, as in "1.5 seconds is the limit", but hardly before a capital.
	likelyMarker = regexp.MustCompile(`^\s*` + emphasis + `(?:\d{1,9}(?:\.\d{1,9})+|` + stepNumber + `|\(?(?:[a-z]|[ivx]{2,4})\\?[.)]|o|\\[-*+]|\\?\[[ xX]?\\?\])` + emphasis + `\s+` + checkBox)
	// possibleMarker is one only before a step: "A. Smith wrote this" and "⚠ Slow" are remarks.
	possibleMarker = regexp.MustCompile(`^\s*` + emphasis + `(?:\(?(?:[A-Z]|[IVX]{2,4})[.)]|\d{1,9}(?::| [-–—])|#\d{1,9}[.:]?|\[\d{1,9}\]|[-=]>|(?:[\p{So}→⇒−§Øü]\x{FE0F}?)+)` + emphasis + `\s+`)
	capitalWord    = regexp.MustCompile(`^(\p{Lu}\p{Ll}|I )`)
)

// markerLength returns how much of a line is the number or the bullet of a list, or 0 if it is no item.
func markerLength(line string) int {
	length := oneMarker(line)
	// A numbered line may stand in a bulleted list, and a box may follow a number.
	if rest := line[length:]; length > 0 && oneMarker(rest) > 0 && understand(rest) == nil {
		length += oneMarker(rest)
	}
	return length
}

func oneMarker(line string) int {
	if tight := tightMarker.FindStringSubmatch(line); tight != nil && !plainMarker.MatchString(line) {
		return len(tight[1])
	}
	if marker := plainMarker.FindString(line); marker != "" {
		return len(marker)
	}
	likely := likelyMarker.FindString(line)
	if likely != "" && capitalWord.MatchString(line[len(likely):]) {
		return len(likely)
	}
	for _, marker := range []string{likely, possibleMarker.FindString(line)} {
		if marker != "" && understand(line[len(marker):]) != nil {
			return len(marker)
		}
	}
	return 0
}

// itemText returns the sentence of an item. Emphasis that opens before the number closes after the sentence.
func itemText(b block) string {
	marker := strings.TrimSpace(b.place.Excerpt[:b.place.Start])
	opening := marker[:len(marker)-len(strings.TrimLeft(marker, "*_"))]
	if rest := marker[len(opening):]; strings.ContainsAny(rest, "0123456789") && rest[0] != ' ' && !strings.ContainsAny(rest, "*_") {
		return strings.TrimSuffix(textOf(b.place), opening)
	}
	return textOf(b.place)
}
