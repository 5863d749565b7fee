package match

import (
	"math"
	"slices"
)

// A feature is one thing that may speak against a candidate. weights.txt says how much.
type feature uint8

const (
	noFeature feature = iota

	// Where a name comes from, the most trusted first.
	fromText
	fromMainPart
	fromPlaceholder
	fromAria
	fromCaption
	fromTooltip
	fromContent
	fromIconName
	fromPlace
	fromAreaMarkup
	fromOtherPart
	fromOverruled
	fromIconShape
	fromValue
	fromIdentifier
	fromUnitText
	fromAddress
	fromGuess
	fromClass

	// What else speaks against a name.
	iconUse
	outranked
	uncertainIcon
	iconAgainstLabel
	pictureBesideText
	rewordedMarkup
	namedAsInstance

	// How a word of the description is accounted for, the closest first.
	bySameWord
	byCompound
	byPlural
	byInflection
	bySynonym
	byOtherName
	byContext
	byDistantText

	// How the words lie in the name.
	partOfName
	leftOut
	otherFiller
	scattered
	holdsOnlyWords

	// How far the element is from the kind that was named, and from what the step can use.
	nearKind
	looseKind
	distantKind
	anyText
	otherPicture
	otherMessage
	repeatedHeader
	lessSuited
	hardlySuits
	unsuited

	// How the description was read. Words are first taken as a part of the name.
	kindWord
	relation
	modifier
	formWord
	sortWord
	bareKind
	unseenColour
	aboutNearby
	aboutUnknown

	// What speaks against a container.
	plainTitle
	outerLevel
	otherContainer
	headerCell

	featureCount
)

var featureNames = [featureCount]string{
	fromText: "name/text", fromMainPart: "name/main-part", fromPlaceholder: "name/placeholder",
	fromAria: "name/aria", fromCaption: "name/caption", fromTooltip: "name/tooltip",
	fromContent: "name/content", fromIconName: "name/icon", fromPlace: "name/place",
	fromAreaMarkup: "name/area-markup", fromOtherPart: "name/other-part", fromOverruled: "name/overruled",
	fromIconShape: "name/icon-shape", fromValue: "name/value", fromIdentifier: "name/identifier",
	fromUnitText: "name/row-text", fromAddress: "name/address", fromGuess: "name/guess",
	fromClass: "name/class",
	iconUse:   "name/icon-use", outranked: "name/markup-beside-text", uncertainIcon: "name/uncertain-icon", iconAgainstLabel: "name/icon-against-label",
	pictureBesideText: "name/picture-beside-text", rewordedMarkup: "name/reworded-markup", namedAsInstance: "name/as-instance",
	bySameWord: "word/same", byCompound: "word/compound", byPlural: "word/plural",
	byInflection: "word/inflection", bySynonym: "word/synonym", byOtherName: "word/other-name",
	byContext: "word/context", byDistantText: "word/distant-text",
	partOfName: "words/part", leftOut: "words/share-left-out", otherFiller: "words/other-filler",
	scattered: "words/scattered", holdsOnlyWords: "words/inside-a-text",
	nearKind: "kind/near", looseKind: "kind/loose", distantKind: "kind/distant",
	anyText: "kind/any-text", otherPicture: "kind/other-picture", otherMessage: "kind/other-message", repeatedHeader: "kind/repeated-header",
	lessSuited: "step/less-suited", hardlySuits: "step/hardly-suits", unsuited: "step/unsuited",
	kindWord: "reading/kind-word", relation: "reading/relation", modifier: "reading/modifier", formWord: "reading/form-word", sortWord: "reading/sort-word",
	bareKind: "reading/bare-kind", unseenColour: "reading/unseen-colour", aboutNearby: "reading/word-nearby",
	aboutUnknown: "reading/unknown-noun",
	plainTitle:   "container/plain-title", outerLevel: "container/outer-level", otherContainer: "container/other-kind",
	headerCell: "container/header-cell",
}

// term is an amount of a feature, before the terms that were added earlier.
type term struct {
	feature feature
	amount  float64
	earlier *term
}

// fit is a product of the weights of its terms, so 1 is perfect. The zero value does not fit at all.
type fit struct {
	score float64
	terms *term
}

var perfect = fit{score: 1}

func (f *fit) add(what feature, amount float64) {
	if f.score > 0 && amount != 0 && what != noFeature {
		f.score, f.terms = f.score*math.Pow(model.weights[what], amount), &term{what, amount, f.terms}
	}
}

func (f *fit) addIf(condition bool, what feature) {
	if condition {
		f.add(what, 1)
	}
}

// join adds a share of another fit, such as that of a container.
func (f *fit) join(other fit, share float64) {
	if other.score == 0 {
		*f = fit{}
	}
	for t := other.terms; t != nil; t = t.earlier {
		f.add(t.feature, t.amount*share)
	}
}

func fitWith(what feature) fit {
	f := perfect
	f.add(what, 1)
	return f
}

// grade says how nearly an element is something.
type grade uint8

const (
	unfit grade = iota
	distantly
	loosely
	nearly
	fully
)

// gradeOf returns the grade of the first condition that holds, from fully down.
func gradeOf(conditions ...bool) grade {
	if at := slices.Index(conditions, true); at >= 0 {
		return fully - grade(at) //nolint:gosec // There are four at most.
	}
	return unfit
}

func (g grade) asKind() fit { return g.as(nearKind, looseKind, distantKind) }

func (g grade) asSuitability() fit { return g.as(lessSuited, hardlySuits, unsuited) }

func (g grade) as(near, loose, distant feature) fit {
	if g == unfit {
		return fit{}
	}
	return fitWith([...]feature{distantly: distant, loosely: loose, nearly: near, fully: noFeature}[g])
}
