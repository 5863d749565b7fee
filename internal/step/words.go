package step

import (
	"regexp"
	"slices"
	"strings"
)

type wordSet map[string]bool

func wordsOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// in says whether any of the tokens is one of the words.
func (set wordSet) in(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return set[t.word] })
}

// isPlural says whether a word in small letters looks like a plural, as "rows" does and "status" and "address" don't.
func isPlural(word string) bool { return pluralEnding.MatchString(word) }

var pluralEnding = regexp.MustCompile(`^([a-z]+[a-rtv-z]s|children|people)$`)

// The vocabulary that tells a description from a sentence. None of it is changed after start-up.
var (
	numberWords  = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	ordinalWords = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	methods      = wordsOf("get post put patch delete head options")

	articles     = wordsOf("the a an")
	joiners      = wordsOf(", ; . : > → -> » and then or but")
	prepositions = wordsOf("in into on onto to from with for as at of inside within under below above beside near next containing")
	pronouns     = wordsOf("it them this that they something anything everything nothing")
	quantifiers  = wordsOf("all every each only both none neither either no some")
	relatives    = wordsOf("that which whose where")
	conditions   = wordsOf("if when unless until because while after before once without except")
	// describing words speak about a value, so text that holds one is not the value itself.
	describing = wordsOf("the a an your my their his her its some any valid invalid random correct wrong incorrect " +
		"something anything nothing everything it empty blank same all no not")
	// pointers start words that stand for a value: "that user", "another plan", "to continue".
	pointers = wordsOf("that this these those another to")
	// judgements are what no check of presence can confirm.
	judgements = wordsOf("correct correctly proper properly appropriate expected relevant successfully accurate matching")
	// statingVerbs turn a description into a statement.
	statingVerbs = wordsOf("is are was were be been should must will does has have had can contains shows displays says " +
		"appears disappears equals matches exceeds includes becomes remains works worked loads opens closes " +
		"succeeds succeeded fails exists increases decreases gets")
	// An auxiliary before one of the infinitives belongs to the verb, not to the name before it.
	auxiliaries = wordsOf("to not should must will does")
	infinitives = wordsOf("be have show display contain include read say match equal appear disappear exist point link lead open close")
	states      = wordsOf("visible invisible hidden gone displayed shown present absent enabled disabled checked unchecked " +
		"selected focused empty expanded collapsed not")
	endings    = wordsOf("wait gone disappear disappears disappeared vanish vanishes away longer")
	checkWords = wordsOf("expect assert verify ensure should")
	// kinds are the nouns that mark a description as that of an element.
	kinds = wordsOf("button link field box input checkbox switch toggle dropdown select combobox slider tab tabs item option " +
		"heading header footer row cell column table list dialog modal popup image icon logo message alert banner toast " +
		"notification error warning menu card area form section panel sidebar label badge spinner tooltip editor picker " +
		"radio group bar chart")
	linkWords      = wordsOf("link")
	clickableKinds = wordsOf("button link checkbox radio tab row card icon")
	// controlWords are the kinds whose elements have an id or a name attribute to go by.
	controlWords = wordsOf("field checkbox button input inputfield box textarea dropdown select radio")
	// closingKinds can hardly be followed by more of the same name.
	closingKinds = wordsOf("button field checkbox dropdown icon")
)
