package dom

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The reasons why a text gives no number. Each completes a sentence about the text.
var (
	ErrNoNumber    = errors.New("is not a number")
	ErrManyNumbers = errors.New("holds more than one number")
)

var (
	numberInText = regexp.MustCompile(`\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?\b|\d+(?:[.,]\d+)*|\B\.\d+`)
	commaGroups  = regexp.MustCompile(`^[1-9]\d{0,2}(,\d\d\d?)*,\d{3}(\.\d+)?$`)
	pointGroups  = regexp.MustCompile(`^[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})$`)
	onePoint     = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	oneComma     = regexp.MustCompile(`^\d+,\d+$`)

	// A minus stands before the digits or before their currency. A dash with a space after it may only part two things.
	minusBefore = regexp.MustCompile(`(?:^|[\s(:\p{Sc}]|[A-Z]{3})[-–—](?:[A-Z]{0,3}\p{Sc} ?|[A-Z]{3} )?$|(?:^|:) ?\p{Sc}? ?[-–] \p{Sc}? ?$|[▼▾↓] ?\p{Sc}?$`)
	minusAfter  = regexp.MustCompile(`^ ?\p{Sc}?-$`)
	// Accounts put a loss in brackets.
	lossBefore = regexp.MustCompile(`(?:^|: )(?:\(\p{Sc} ?|\p{Sc} ?\(|\()$`)
	lossAfter  = regexp.MustCompile(`^ ?\p{Sc}?\)$`)
	currency   = regexp.MustCompile(`\p{Sc}`)
	magnitude  = regexp.MustCompile(`^(?:([kKMmB]|bn)| ([kKM]|bn|(?i:thousand|million|billion)))\b`)
	// commaLanguages write 1.234,50.
	commaLanguages = strings.Fields("de fr es it pt nl da sv nb no fi pl cs sk hu ro tr ru uk el id vi hr sl bg")
)

// Number reads the one number in the text as people write it: "Total: $1,250.50", "1.250,50 €", "$-5", "3.4K". A figure
// that is struck out does not count. language is that of the page, or empty; it decides what "1.234" and "1,234" mean.
func (t Text) Number(language string) (float64, error) {
	text := cmp.Or(t.standing, t.screen)
	found := numberInText.FindAllStringIndex(text, 2)
	if len(found) == 0 {
		return 0, ErrNoNumber
	} else if len(found) > 1 {
		return 0, ErrManyNumbers
	}
	before, digits, after := text[:found[0][0]], text[found[0][0]:found[0][1]], text[found[0][1]:]
	money := currency.MatchString(text)
	code, _, _ := strings.Cut(strings.ToLower(language), "-")
	commaDecimals := slices.Contains(commaLanguages, code) && !strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "£")
	digits = strings.NewReplacer(" ", "", "'", "").Replace(digits)
	switch {
	case pointGroups.MatchString(digits), onePoint.MatchString(digits) && (commaDecimals || strings.HasPrefix(strings.TrimSpace(after), "€")):
		digits = strings.ReplaceAll(digits, ".", "")
	case commaGroups.MatchString(digits) && (!commaDecimals || !oneComma.MatchString(digits)):
		digits = strings.ReplaceAll(digits, ",", "")
	}
	number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1)+exponent(after, money), 64)
	if err != nil {
		return 0, ErrNoNumber
	}
	loss := lossBefore.MatchString(before) && lossAfter.MatchString(after) && (money || strings.ContainsAny(text, ".,"))
	if loss || minusBefore.MatchString(before) || minusAfter.MatchString(after) {
		return -number, nil
	}
	return number, nil
}

// exponent reads the "K" of "3.4K". A small m is a million only of money, and otherwise metres or minutes.
func exponent(after string, money bool) string {
	found := magnitude.FindStringSubmatch(after)
	if found == nil || found[1] == "m" && !money {
		return ""
	}
	return map[string]string{"k": "e3", "t": "e3", "m": "e6", "b": "e9"}[strings.ToLower(found[1] + found[2])[:1]]
}

// Language returns the language that the page states for the element, or "".
func (n *Node) Language() string {
	if marked := n.Closest(func(a *Node) bool { return a.HasAttr("lang") }); marked != nil {
		return marked.Attr("lang")
	}
	return ""
}

var (
	twoDigits   = regexp.MustCompile(`^\d\d( ?\p{Sc})?$`)
	wholeAmount = regexp.MustCompile(`(^|[^.,\d])\d{1,3}([,. ]?\d{3})*$`)
)

// readFigures marks the figures that are struck out, and puts in the point that a price leaves out when it raises its cents.
func (s *Snapshot) readFigures() {
	struck := func(n *Node) bool { return n != nil && (n.Tag == "s" || n.Tag == "del") }
	for i, r := range s.runs {
		if struck(r.node) || struck(r.node.Parent) {
			s.runs[i].flags |= runStruck
		}
		if r.flags&runRaised == 0 || i == 0 || !twoDigits.MatchString(r.text) || !wholeAmount.MatchString(s.runs[i-1].text) {
			continue
		}
		if slices.ContainsFunc(s.runs[max(0, i-2):min(len(s.runs), i+2)], func(near run) bool { return currency.MatchString(near.text) }) {
			point := "."
			if strings.Contains(s.runs[i-1].text, ".") {
				point = ","
			}
			s.runs[i].text, s.runs[i].flags = point+r.text, r.flags&^(runAfterSpace|runAfterBreak)
		}
	}
}
