package step

import (
	"encoding/json"
	"regexp"
	"strings"
)

var (
	// inFormValue ends where a value of a form or a query is being written.
	inFormValue = regexp.MustCompile(`^[^\s{]*=[^=&\s]*$`)
	// A percent sign stays, since a value that was remembered from an address is escaped already.
	formEscapes = strings.NewReplacer("&", "%26", "#", "%23", "+", "%2B", " ", "%20", "\n", "%0A")
)

// expandAsData fills in the variables of an address or a body so that each value stays one value: in a string of JSON, and
// after the "=" of a form or a query.
func expandAsData(text string, expand func(string) string) string {
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{") || strings.HasPrefix(strings.TrimSpace(text), "[")
	var filled strings.Builder
	from := 0
	for _, at := range reference.FindAllStringIndex(text, -1) {
		before, value := text[:at[0]], expand(text[at[0]:at[1]])
		switch {
		case !strings.HasPrefix(text[at[0]:], "${"):
		case isJSON && strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(before), `"`)%2 == 1:
			quoted, _ := json.Marshal(value)
			value = string(quoted[1 : len(quoted)-1])
		case !isJSON && inFormValue.MatchString(reference.ReplaceAllString(before, "x")):
			value = formEscapes.Replace(value)
		}
		filled.WriteString(text[from:at[0]] + value)
		from = at[1]
	}
	return filled.String() + text[from:]
}
