package runner

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

var (
	numberInText = regexp.MustCompile(`(?:(?:^|[\s(:])([-−])\p{Sc}?)?(\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?\b|\d+(?:[.,]\d+)*)`)
	commaGroups  = regexp.MustCompile(`^[1-9]\d{0,2}(,\d\d\d?)*,\d{3}(\.\d+)?$`)
	pointGroups  = regexp.MustCompile(`^[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})$`)
)

// readNumber reads the one number in a text, such as "Total: $1,250.50" or "1.250,50 €". A lone point is a decimal
// point, and a lone comma before three digits groups thousands. Its error completes a sentence about the text.
func readNumber(text string) (float64, error) {
	found := numberInText.FindAllStringSubmatch(text, 2)
	if len(found) == 0 {
		return 0, errors.New("is not a number")
	} else if len(found) > 1 {
		return 0, errors.New("holds more than one number")
	}
	digits := strings.NewReplacer(" ", "", "'", "").Replace(found[0][2])
	switch {
	case commaGroups.MatchString(digits):
		digits = strings.ReplaceAll(digits, ",", "")
	case pointGroups.MatchString(digits):
		digits = strings.ReplaceAll(digits, ".", "")
	}
	number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if err != nil {
		return 0, errors.New("is not a number")
	}
	if found[0][1] != "" {
		return -number, nil
	}
	return number, nil
}
