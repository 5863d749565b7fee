package lock

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// minTyped is the length below which a value cannot be told from the page's own words.
	minTyped = 3
	// minCutShort is how much of a value must be left, where a text was cut, for it to be known.
	minCutShort = 8
	// maxTyped is more than the lock keeps of any text.
	maxTyped = 400
)

var (
	placeholder = regexp.MustCompile(`\$\{(typed [^{}]*?)(?:, first (\d+))?\}`)
	personsName = regexp.MustCompile(`^\p{Lu}[\pL'’.-]+( \p{Lu}[\pL'’.-]*){1,3}$`)
	nonWord     = regexp.MustCompile(`[^\pL\pN]+`)
)

// Typed holds what a test types. The file has a placeholder such as ${typed Email} wherever the page echoed a value,
// and a run gets its own values back in their place. The zero value holds none.
type Typed struct {
	byName map[string][]rune
	// byStart holds the names by the first letters of their values.
	byStart map[string][]string
	fields  map[string]int
}

// Add notes a value that goes into a field, in each form in which a page may give it back.
func (t *Typed) Add(field, value string) {
	if t.byName == nil {
		t.byName, t.byStart, t.fields = map[string][]rune{}, map[string][]string{}, map[string]int{}
	}
	field = strings.TrimSpace("typed " + strings.TrimSpace(nonWord.ReplaceAllString(field, " ")))
	for line := range strings.Lines(value) {
		name := field
		if t.fields[field]++; t.fields[field] > 1 {
			name += fmt.Sprint(" #", t.fields[field])
		}
		line = strings.Join(strings.Fields(line), " ")
		for _, form := range [][2]string{
			{"", line},
			{", lower case", strings.ToLower(line)},
			{", upper case", strings.ToUpper(line)},
			{", in a query", url.QueryEscape(line)},
			{", escaped", strings.ReplaceAll(url.QueryEscape(line), "+", "%20")},
			{", in a path", url.PathEscape(line)},
			{", as a slug", slug(line)},
			{", in an error", withoutNumbers(line)},
		} {
			t.addForm(name+form[0], []rune(form[1]))
		}
		// A page may show one part of a person's name, or turn it round.
		if personsName.MatchString(line) {
			for i, word := range strings.Fields(line) {
				t.addForm(fmt.Sprint(name, ", word ", i+1), []rune(word))
			}
		}
	}
}

func slug(text string) string {
	return strings.Trim(nonWord.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func (t *Typed) addForm(name string, value []rune) {
	value = value[:min(len(value), maxTyped)]
	t.byName[name] = value
	if len(value) < minTyped || !slices.ContainsFunc(value, isWordPart) {
		return
	}
	start := startOf(value)
	if !slices.ContainsFunc(t.byStart[start], func(other string) bool { return slices.Equal(t.byName[other], value) }) {
		t.byStart[start] = append(t.byStart[start], name)
	}
}

func startOf(text []rune) string { return strings.ToLower(string(text[:min(len(text), minTyped)])) }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// splitsWord says whether a position is inside a word, in a script that puts spaces between its words.
func splitsWord(text []rune, at int) bool {
	joins := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
	}
	return at > 0 && at < len(text) && joins(text[at-1]) && joins(text[at])
}

// hide puts placeholders into a text, but not for a value that the sentence spells out, since that is the element's name.
func (t *Typed) hide(text, sentence string) string {
	var hidden strings.Builder
	runes := []rune(text)
	for at := 0; at < len(runes); {
		name, length := t.echoAt(runes, at)
		switch {
		case length > 0 && !strings.Contains(strings.ToLower(sentence), strings.ToLower(string(runes[at:at+length]))):
			hidden.WriteString("${" + name + "}")
		case length == 0 && runes[at] == '$' && at+1 < len(runes) && runes[at+1] == '{':
			length = max(1, slices.Index(runes[at:], '}'))
			fallthrough
		default:
			length = max(1, length)
			hidden.WriteString(string(runes[at : at+length]))
		}
		at += length
	}
	return hidden.String()
}

// echoAt finds the longest value that begins at a position, in its own letter case if one does.
func (t *Typed) echoAt(text []rune, at int) (name string, length int) {
	if splitsWord(text, at) {
		return "", 0
	}
	rest, exact := text[at:], false
	if rest[len(rest)-1] == '…' {
		rest = rest[:len(rest)-1]
	}
	for _, candidate := range t.byStart[startOf(rest)] {
		value := t.byName[candidate]
		n := min(len(value), len(rest))
		if n < length || n < len(value) && n < minCutShort || splitsWord(text, at+n) || !strings.EqualFold(string(value[:n]), string(rest[:n])) {
			continue
		}
		if same := slices.Equal(value[:n], rest[:n]); n > length || same && !exact {
			if name, length, exact = candidate, n, same; n < len(value) {
				name += fmt.Sprint(", first ", n)
			}
		}
	}
	return name, length
}

func (t *Typed) fill(text, _ string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		value, known := t.byName[parts[1]]
		if !known {
			return found
		}
		first, _ := strconv.Atoi(parts[2])
		return string(value[:min(len(value), cmp.Or(first, len(value)))])
	})
}

// Hide returns a copy of a run that is fit for the file.
func (t *Typed) Hide(run *Test) *Test {
	hidden := run.rewritten(t.hide)
	hidden.typed = t
	return hidden
}

// Fill returns a copy of what is remembered, with the values in place. The test may be nil.
func (t *Typed) Fill(remembered *Test) *Test {
	if remembered == nil {
		return nil
	}
	return remembered.rewritten(t.fill)
}

// renew returns an old entry as Hide would write it now. It may hold values, or placeholders for a field that has a
// new name, and what has those is left out.
func (t *Typed) renew(old *Test) *Test {
	filled := t.Fill(old)
	filled.Noise = slices.DeleteFunc(filled.Noise, placeholder.MatchString)
	filled.Steps = slices.DeleteFunc(filled.Steps, func(s *Step) bool {
		return slices.ContainsFunc(s.pageTexts(), func(text *string) bool { return placeholder.MatchString(*text) })
	})
	return t.Hide(filled)
}

// rewritten returns a copy in which each text that came from the page is changed.
func (t *Test) rewritten(change func(text, sentence string) string) *Test {
	copied := t.Clone()
	for i, signature := range copied.Noise {
		copied.Noise[i] = change(signature, "")
	}
	slices.Sort(copied.Noise)
	for _, s := range copied.Steps {
		for _, text := range s.pageTexts() {
			sentence := ""
			if s.Element != nil && text == &s.Element.Name {
				sentence = s.Step
			}
			*text = change(*text, sentence)
		}
		if s.Effects != nil {
			slices.Sort(s.Effects.Requests)
		}
	}
	return copied
}

func (s *Step) pageTexts() (texts []*string) {
	var lists [][]string
	if e := s.Element; e != nil {
		texts, lists = append(texts, &e.Name, &e.TestID, &e.ID, &e.Field, &e.Href, &e.Row, &e.Section), append(lists, e.Neighbours)
	}
	if e := s.Effects; e != nil {
		texts, lists = append(texts, &e.Page), append(lists, e.Requests, e.Appeared, e.Sent, e.Shown, e.Absent)
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}
