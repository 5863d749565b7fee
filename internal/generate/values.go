package generate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
)

// valueSort is a sort of value, with the words by which a field or a complaint asks for it, and values that may do.
type valueSort struct {
	asks   *regexp.Regexp
	values []string
	// harmless says that a field which can do without it is unlikely to refuse it.
	harmless bool
}

func sortCalled(words string, harmless bool, values ...string) *valueSort {
	return &valueSort{regexp.MustCompile(`\b(` + words + `)\b`), values, harmless}
}

// A list often shows only the present, so a date is near today.
var sorts = []*valueSort{
	sortCalled(`e ?mail`, true, "${unique}@example.test", "${unique}@example.com"),
	sortCalled(`url|website|link|homepage`, true, "https://example.test/${unique}", "https://example.com/${unique}"),
	sortCalled(`tags|keywords`, true, "tag${unique}"),
	sortCalled(`post ?code|postal|zip`, false, "12345", "SW1A 1AA", "1234", "1234-567", "K1A 0B1", "123456"),
	sortCalled(`tel|phone|mobile|telephone`, false, "2025550143", "+12025550143", "+442079460000"),
	sortCalled(`colou?r|hex`, false, "#336699"),
	sortCalled(`datetime local`, false, "${today}T00:10", "${tomorrow}T14:30", "${yesterday}T14:30"),
	sortCalled(`future|after|later`, false, "${tomorrow}"),
	sortCalled(`date|due|deadline|birthday|born|until|past`, false, "${today}", "${yesterday}", "${tomorrow}"),
	sortCalled(`time`, false, "14:30", "15:45"),
	sortCalled(`year`, false, "2020"),
	sortCalled(`slug|identifier|key|code|user ?name|handle|letters|lowercase|spaces|alphanumeric`, false, "x${unique}", "${unique}", "ABC"),
	sortCalled(`number|numeric|integer|price|amount|quantity|qty|count|age|cost|hours|minutes|duration|position|order|weight|total`, false, "2", "12", "120"),
}

func sortNamedIn(text string) *valueSort {
	words := strings.Join(slices.Collect(dom.IdentifierWords(text)), " ")
	if at := slices.IndexFunc(sorts, func(sort *valueSort) bool { return sort.asks.MatchString(words) }); at >= 0 {
		return sorts[at]
	}
	return nil
}

// sortOf goes by a field's type before its name. It is nil for one that takes any text.
func sortOf(field *dom.Node) *valueSort {
	switch {
	case field.Tag != "input" && field.Editable:
		return nil
	case field.InputType() == "number" || field.Role == "spinbutton":
		return cmp.Or(map[bool]*valueSort{true: sortNamedIn("year")}[sortNamedIn(field.Name()) == sortNamedIn("year")], sortNamedIn("number"))
	case field.InputType() == "text" && field.Family != dom.Dated && field.Family != dom.Picker:
		return sortNamedIn(field.Name() + " " + field.Attr("name") + " " + field.Attr("inputmode"))
	case strings.EqualFold(strings.Trim(field.Name(), " :*"), "time") && field.InputType() == "text":
		return sortNamedIn("time")
	}
	return cmp.Or(sortNamedIn(field.InputType()), map[bool]*valueSort{true: sortNamedIn("date")}[field.Family == dom.Dated || field.Family == dom.Picker])
}

// isWorthFilling tells the optional fields that a person would fill in, and that are unlikely to refuse a guess.
func isWorthFilling(field *dom.Node) bool {
	if !appmap.TakesText(field) || purposeOf(field) != match.Fill {
		return false
	}
	sort := sortOf(field)
	return sort != nil && sort.harmless || field.Tag != "input" && prose.MatchString(strings.ToLower(field.Name()+" "+field.Attr("name"))) || field.Family == dom.Editor
}

var (
	prose    = regexp.MustCompile(`description|note|body|content|comment|text|message|detail|summary`)
	shortest = regexp.MustCompile(`(?i)(?:least|minimum|min\.?|longer than|more than|between)\D{0,20}(\d{1,3})(?: and \d+)? (?:or more )?(?:characters|chars|letters|symbols)|too short`)
	longest  = regexp.MustCompile(`(?i)(?:most|maximum|max\.?|no more than|fewer than|less than|exceed)\D{0,20}(\d{1,3}) (?:characters|chars|letters)`)
	least    = regexp.MustCompile(`(?i)(?:at least|or equal to|minimum(?: is| of)?|between) (\d+)\b`)
	pictures = regexp.MustCompile(`(?i)image|photo|picture|logo|cover|avatar|png|jpe?g`)
)

// guesses returns the values to try in a field, the likeliest first. They are ready to stand in quotes.
func guesses(field *dom.Node, complaint string) (values []string) {
	switch purposeOf(field) {
	case match.Attach:
		values = []string{"notes-${unique}.txt", "picture-${unique}.png", "table-${unique}.csv"}
		if accepted := field.Attr("accept"); pictures.MatchString(accepted+field.Name()+complaint) && !strings.Contains(accepted, "txt") {
			values[0], values[1] = values[1], values[0]
		}
		return values
	case match.Toggle:
		return []string{map[bool]string{false: "on"}[field.Checked == dom.True]}
	case match.Set:
		return []string{"4", cmp.Or(field.Attr("max"), "1")}
	default:
	}
	if found := least.FindStringSubmatch(complaint); found != nil && !shortest.MatchString(complaint) {
		values = append(values, found[1])
	}
	if lowest, err := strconv.Atoi(field.Attr("min")); err == nil && lowest > 1 {
		values = append(values, field.Attr("min"))
	}
	asked, own := sortNamedIn(complaint), sortOf(field)
	if field.InputType() != "text" && field.Tag == "input" && own != nil {
		asked = nil
	}
	for _, sort := range []*valueSort{own, asked} {
		if sort != nil {
			values = append(values, sort.values...)
		}
	}
	if field.Tag != "input" {
		values = append(values, "Written by a test, ${unique}")
	}
	return fitted(append(values, "Test ${unique}", "test${unique}", "12", "${today}"), field, complaint)
}

// nameGuesses returns the forms of a mark that a field may take.
func nameGuesses(mark string, field *dom.Node, complaint string) []string {
	values := []string{mark, joined(mark)}
	if sort := sortNamedIn(complaint); sort != nil && !shortest.MatchString(complaint) {
		values = append(values, sort.values...)
	}
	return fitted(values, field, complaint)
}

// fitted makes values as long as a complaint wants, and leaves out those that are too long.
func fitted(values []string, field *dom.Node, complaint string) []string {
	const uniqueLength, enough = 7, 40
	length := func(value string) int {
		return len(strings.ReplaceAll(value, "${unique}", strings.Repeat("x", uniqueLength)))
	}
	if found := shortest.FindStringSubmatch(complaint); found != nil {
		wanted, _ := strconv.Atoi(found[1])
		value := values[0]
		for length(value) <= cmp.Or(wanted, enough) {
			value += " and some more words"
		}
		values = slices.Insert(values, 0, value)
	}
	most, err := strconv.Atoi(field.Attr("maxlength"))
	if found := longest.FindStringSubmatch(complaint); found != nil {
		most, err = strconv.Atoi(found[1])
	}
	if err != nil {
		return values
	}
	return slices.DeleteFunc(append(values, "${unique}", "AB"), func(value string) bool { return length(value) > most && !isDate(value) })
}

func isDate(value string) bool {
	return slices.Contains([]string{"${today}", "${tomorrow}", "${yesterday}"}, value)
}

// joined is a mark for a field that takes no capitals or spaces.
func joined(mark string) string { return strings.ToLower(strings.ReplaceAll(mark, " ", "")) }

var plainWord = regexp.MustCompile(`^[a-z]{3,12}$`)

// newMark returns the name to give a record. It differs from those of the records that the test has made before.
func (d *draft) newMark(to intent, noun string) string {
	words := []string{"edited", "changed", "revised", "altered"}
	if to == creating {
		words = []string{noun[strings.LastIndex(noun, " ")+1:], "sample", "another", "further"}
	}
	at := slices.IndexFunc(words, func(word string) bool {
		return plainWord.MatchString(word) && word != "test" && word != "tag" && !slices.ContainsFunc(d.steps, func(s string) bool {
			return strings.Contains(joined(s), word+"${unique}")
		})
	})
	word := "last"
	if at >= 0 {
		word = words[at]
	}
	return lexicon.Capitalise(word) + " ${unique}"
}

var markShape = regexp.MustCompile(`^(\pL+)([ _.-]?)\$\{unique\}$`)

// inStyleOf writes a new mark as the app has taken an old one. One that is an address stays an address.
func inStyleOf(old, mark string) string {
	word, _, _ := strings.Cut(mark, " ")
	shape := markShape.FindStringSubmatch(old)
	if shape == nil {
		return strings.Replace(old, "${unique}", strings.ToLower(word)+"${unique}", 1)
	} else if shape[1] == strings.ToLower(shape[1]) {
		word = strings.ToLower(word)
	}
	return word + shape[2] + "${unique}"
}
