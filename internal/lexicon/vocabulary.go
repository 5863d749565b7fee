package lexicon

import (
	"embed"
	"iter"
	"slices"
	"strings"
	"sync"
)

//go:embed data/*.txt
var data embed.FS

// Vocabulary is general knowledge of interface wording. Wordings are keyed by their stems, joined with spaces.
type Vocabulary struct {
	Kinds     map[string][]string
	Classes   map[string]map[string]bool
	Synonyms  map[string][]Synonym
	opposites map[string][]string
	// Looks and Does find pictures by what they are called and by what they are for.
	Looks, Does map[string][]*Icon
	// Words holds those wordings ready split.
	Words map[string][]Word
}

// Synonym is another wording, and the names for which it holds.
type Synonym struct {
	Words []Word
	Scope Scope
}

// Scope is "field" or "control" for a wording that holds only for the names of these, and otherwise empty.
type Scope string

// Covers reports whether a wording holds for the name of a field, or of another control.
func (s Scope) Covers(field bool) bool { return s == "" || (s == "field") == field }

// Icon is one picture, with its names and its usual uses.
type Icon struct{ Looks, Does []string }

// English loads the data files once. Nothing changes them afterwards.
var English = sync.OnceValue(func() *Vocabulary {
	v := &Vocabulary{
		Kinds: map[string][]string{}, Classes: map[string]map[string]bool{}, Synonyms: map[string][]Synonym{},
		opposites: map[string][]string{}, Looks: map[string][]*Icon{}, Does: map[string][]*Icon{}, Words: map[string][]Word{},
	}
	for line := range dataLines("kinds") {
		head, list, _ := strings.Cut(line, ":")
		for _, wording := range commaList(list) {
			v.Kinds[Key(wording)] = append(v.Kinds[Key(wording)], head)
		}
	}
	for line := range dataLines("words") {
		class, list, _ := strings.Cut(line, ":")
		v.Classes[class] = map[string]bool{}
		for _, wording := range commaList(list) {
			v.Classes[class][Key(wording)] = true
		}
	}
	for line := range dataLines("synonyms") {
		var only Scope
		if head, list, found := strings.Cut(line, ":"); found {
			only, line = Scope(head), list
		}
		eachPair(commaList(line), func(a, b string) {
			for _, key := range slices.Compact([]string{Key(a), JoinStems(Split(a), "")}) {
				v.Synonyms[key] = append(v.Synonyms[key], Synonym{Split(b), only})
			}
		})
	}
	for line := range dataLines("opposites") {
		eachPair(commaList(line), func(a, b string) { v.opposites[Key(a)] = append(v.opposites[Key(a)], Key(b)) })
	}
	for line := range dataLines("icons") {
		looks, does, _ := strings.Cut(line, " = ")
		picture := &Icon{Looks: commaList(looks), Does: commaList(does)}
		for _, wording := range slices.Concat(picture.Looks, picture.Does) {
			v.Words[wording] = Split(wording)
		}
		for _, wording := range picture.Looks {
			v.Looks[Key(wording)] = append(v.Looks[Key(wording)], picture)
		}
		for _, wording := range picture.Does {
			v.Does[Key(wording)] = append(v.Does[Key(wording)], picture)
		}
	}
	return v
})

func dataLines(name string) iter.Seq[string] {
	text, err := data.ReadFile("data/" + name + ".txt")
	if err != nil {
		panic(err) // The files are embedded, so only a mistyped name gets here.
	}
	return Lines(string(text))
}

// Lines yields the lines of a data file that are neither empty nor comments.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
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

// Is reports whether the word belongs to a class of words.txt.
func (w Word) Is(class string) bool { return English().Classes[class][w.Stem] }

// IsAction reports whether the word says what a control does.
func (w Word) IsAction() bool { return w.Is("verb") || w.Is("grave") }

// Opposes reports whether two words exclude each other.
func (w Word) Opposes(other Word) bool {
	if slices.Contains(English().opposites[w.Stem], other.Stem) {
		return true
	}
	short, long := w.Stem, other.Stem
	if len(short) > len(long) {
		short, long = long, short
	}
	prefix, found := strings.CutSuffix(long, short)
	return found && len(short) > 2 && slices.Contains([]string{"un", "de", "dis", "in", "non"}, prefix)
}
