package match

import (
	"embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

//go:embed data/*.txt
var data embed.FS

// vocabulary is general knowledge of interface wording. Wordings are keyed by their stems, joined with spaces.
type vocabulary struct {
	kinds     map[string][]kind
	classes   map[string]map[string]bool
	synonyms  map[string][]synonym
	opposites map[string][]string
	// looks and does find pictures by what they are called and by what they are for.
	looks, does map[string][]*icon
	// words holds those wordings ready split.
	words map[string][]word
}

// synonym is another wording, and the names for which it holds.
type synonym struct {
	words []word
	scope scope
}

// scope is "field" or "control" for a wording that holds only for the names of these, and otherwise empty.
type scope string

func (s scope) covers(field bool) bool { return s == "" || (s == "field") == field }

// icon is one picture, with its names and its usual uses.
type icon struct{ looks, does []string }

// vocab loads the data files once. Nothing changes them afterwards.
var vocab = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		kinds: map[string][]kind{}, classes: map[string]map[string]bool{}, synonyms: map[string][]synonym{},
		opposites: map[string][]string{}, looks: map[string][]*icon{}, does: map[string][]*icon{}, words: map[string][]word{},
	}
	for line := range dataLines("kinds") {
		head, list, _ := strings.Cut(line, ":")
		for _, wording := range commaList(list) {
			v.kinds[keyOf(wording)] = append(v.kinds[keyOf(wording)], kind(head))
		}
	}
	for line := range dataLines("words") {
		class, list, _ := strings.Cut(line, ":")
		v.classes[class] = map[string]bool{}
		for _, wording := range commaList(list) {
			v.classes[class][keyOf(wording)] = true
		}
	}
	for line := range dataLines("synonyms") {
		var only scope
		if head, list, found := strings.Cut(line, ":"); found {
			only, line = scope(head), list
		}
		eachPair(commaList(line), func(a, b string) {
			for _, key := range slices.Compact([]string{keyOf(a), joinStems(splitWords(a), "")}) {
				v.synonyms[key] = append(v.synonyms[key], synonym{splitWords(b), only})
			}
		})
	}
	for line := range dataLines("opposites") {
		eachPair(commaList(line), func(a, b string) { v.opposites[keyOf(a)] = append(v.opposites[keyOf(a)], keyOf(b)) })
	}
	for line := range dataLines("icons") {
		looks, does, _ := strings.Cut(line, " = ")
		picture := &icon{looks: commaList(looks), does: commaList(does)}
		for _, wording := range slices.Concat(picture.looks, picture.does) {
			v.words[wording] = splitWords(wording)
		}
		for _, wording := range picture.looks {
			v.looks[keyOf(wording)] = append(v.looks[keyOf(wording)], picture)
		}
		for _, wording := range picture.does {
			v.does[keyOf(wording)] = append(v.does[keyOf(wording)], picture)
		}
	}
	return v
})

func dataLines(name string) iter.Seq[string] {
	text, err := data.ReadFile("data/" + name + ".txt")
	if err != nil {
		panic(err) // The files are embedded, so only a mistyped name gets here.
	}
	return func(yield func(string) bool) {
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

func commaList(s string) []string { return strings.Split(strings.TrimSpace(s), ", ") }

func eachPair(wordings []string, visit func(a, b string)) {
	for _, a := range wordings {
		for _, b := range wordings {
			if a != b {
				visit(a, b)
			}
		}
	}
}

// is reports whether the word belongs to a class of words.txt.
func (w word) is(class string) bool { return vocab().classes[class][w.stem] }

func (w word) isAction() bool { return w.is("verb") || w.is("grave") }

// opposes reports whether two words exclude each other.
func (w word) opposes(other word) bool {
	if slices.Contains(vocab().opposites[w.stem], other.stem) {
		return true
	}
	short, long := w.stem, other.stem
	if len(short) > len(long) {
		short, long = long, short
	}
	prefix, found := strings.CutSuffix(long, short)
	return found && len(short) > 2 && slices.Contains([]string{"un", "de", "dis", "in", "non"}, prefix)
}
