package check

import (
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// Source is what a check reads.
type Source int

// The sources.
const (
	// FromElement reads the one element that the subject describes.
	FromElement Source = iota
	// FromPage searches the page's content.
	FromPage
	// FromTab reads the address or the title.
	FromTab
	// FromDialog reads a native dialog, which must stay open for it, or else one of the page's own.
	FromDialog
	// FromElsewhere needs no page: it reads a download, a response, the page's requests, mail or the clipboard.
	FromElsewhere
)

// Traits is what the runner must know of a check.
type Traits struct {
	Source  Source
	Purpose match.Purpose
	Want    match.Want
	// Counts says that every element that fits the subject is meant.
	Counts bool
	// Pageless says that it may come before any page.
	Pageless bool
	// Secret says that its value is a secret if its field's is.
	Secret bool
	// Pictured says that it is decided by pixels, which the runner must take.
	Pictured bool

	// tally marks a count, a comparison or an emptiness, which a page that is still filling in or has broken down satisfies too.
	tally bool
	// lasting marks a state that means nothing unless it stays.
	lasting bool
	// quotes marks a check that can show which page the test expects.
	quotes bool
	// opposite turns round what the function says.
	opposite bool
	// states names the state that the function judges, and its opposite.
	states [2]string
}

type entry struct {
	judge func(Case) Verdict
	Traits
}

// entryOf returns the function of a check, with its traits.
func entryOf(verb step.Verb) entry {
	const read, field = match.Read, match.ReadField
	switch verb {
	case step.AssertVisible:
		return entry{isVisible, Traits{Source: FromPage, Purpose: read, quotes: true, states: [2]string{"visible", "hidden"}}}
	case step.AssertEnabled:
		return state((*dom.Node).Usability, "enabled", "disabled", false)
	case step.AssertChecked:
		return state((*dom.Node).Tickedness, "checked", "not checked", true)
	case step.AssertMixed:
		return state(mixedness, "partly checked", "not partly checked", true)
	case step.AssertOn:
		return state((*dom.Node).Tickedness, "on", "off", true)
	case step.AssertFocused:
		return state(focus, "focused", "not focused", false)
	case step.AssertRequired:
		return state(requiredness, "required", "not required", false)
	case step.AssertReadOnly:
		return state(readOnliness, "read-only", "not read-only", false)
	case step.AssertOpen:
		return entry{isOpen, Traits{Purpose: field, states: [2]string{"open", "closed"}}}
	case step.AssertIsSelected:
		return entry{isSelected, Traits{Purpose: field, lasting: true, states: [2]string{"selected", "not selected"}}}
	case step.AssertLoaded:
		return entry{onElement(isLoaded), Traits{Purpose: read, states: [2]string{"loaded", "not loaded"}}}
	case step.AssertEmpty:
		return entry{orEmptied(onElement(isEmpty), Holds), Traits{Purpose: field, Want: match.Contents, tally: true}}
	case step.AssertText:
		return entry{onElement(hasText), Traits{Purpose: read, Want: match.Value, quotes: true}}
	case step.AssertMatches:
		return entry{onElement(matches), Traits{Purpose: read, Want: match.Value, quotes: true}}
	case step.AssertContainsText:
		return entry{needsValue(orEmptied(onElement(contains), Fails)), Traits{Purpose: read, Want: match.Contents, quotes: true}}
	case step.AssertValue:
		return entry{onElement(hasValue), Traits{Purpose: field, Want: match.Value, Secret: true, lasting: true}}
	case step.AssertSelected:
		return entry{needsValue(onElement(hasOption)), Traits{Purpose: match.Choose, lasting: true}}
	case step.AssertActiveTab:
		return entry{needsValue(onElement(hasOption)), Traits{Purpose: read, lasting: true}}
	case step.AssertHref:
		return entry{needsValue(onElement(pointsTo)), Traits{Purpose: field}}
	case step.AssertAttribute:
		return entry{onElement(hasAttribute), Traits{Purpose: read, tally: true}}
	case step.AssertAlt:
		return entry{onElement(hasAlt), Traits{Purpose: read}}
	case step.AssertTooltip:
		return entry{needsValue(onElement(hasTooltip)), Traits{Purpose: read}}
	case step.AssertRowContains:
		return entry{needsValue(orEmptied(onElement(hasRow), Fails)), Traits{Purpose: read, Want: match.Contents}}
	case step.AssertRowCount:
		return entry{countsRecords("rows"), Traits{Purpose: read, Want: match.Contents, tally: true}}
	case step.AssertItemCount:
		return entry{countsRecords("items"), Traits{Purpose: read, Want: match.Contents, tally: true}}
	case step.AssertCount:
		return entry{appears, Traits{Source: FromPage, Purpose: read, Counts: true, tally: true}}
	case step.AssertNumber:
		return entry{onElement(hasNumber), Traits{Purpose: read, Want: match.Value, tally: true}}
	case step.AssertOrder:
		return entry{needsValue(comesBefore), Traits{Source: FromPage, Purpose: read, Want: match.Contents, tally: true}}
	case step.AssertPageText:
		return entry{needsValue(showsText), Traits{Source: FromPage, Purpose: field, quotes: true}}
	case step.AssertValidation:
		return entry{needsValue(onElement(hasValidationMessage)), Traits{Purpose: field}}
	case step.AssertPage:
		return entry{needsValue(isPageNamed), Traits{Source: FromTab, quotes: true}}
	case step.AssertHome:
		return entry{isAt, Traits{Source: FromTab}}
	case step.AssertStatus:
		return entry{hasStatus, Traits{Source: FromTab, quotes: true}}
	case step.AssertURLMatches:
		return entry{needsValue(addressMatches), Traits{Source: FromTab}}
	case step.AssertURL:
		return entry{needsValue(isAt), Traits{Source: FromTab}}
	case step.AssertURLContains:
		return entry{needsValue(addressContains), Traits{Source: FromTab}}
	case step.AssertURLStarts:
		return entry{needsValue(addressStarts), Traits{Source: FromTab}}
	case step.AssertURLEnds:
		return entry{needsValue(addressEnds), Traits{Source: FromTab}}
	case step.AssertTitle:
		return entry{hasTitle, Traits{Source: FromTab, quotes: true}}
	case step.AssertTitleHas:
		return entry{needsValue(titleContains), Traits{Source: FromTab, quotes: true}}
	case step.AssertDialog:
		return entry{needsValue(dialogSays), Traits{Source: FromDialog}}
	case step.AssertDownload:
		return entry{isDownloaded, Traits{Source: FromElsewhere}}
	case step.AssertDownloadHas:
		return entry{needsValue(downloadContains), Traits{Source: FromElsewhere}}
	case step.AssertField:
		return elsewhere(onField(fieldIs))
	case step.AssertFieldHas:
		return elsewhere(needsValue(onField(fieldContains)))
	case step.AssertFieldExists:
		return elsewhere(fieldExists)
	case step.AssertResponseStatus:
		return elsewhere(responseHasStatus)
	case step.AssertResponseHas:
		return elsewhere(needsValue(responseContains))
	case step.AssertSent:
		return entry{wasSent, Traits{Source: FromElsewhere, tally: true}}
	case step.AssertMail:
		return elsewhere(hasMail)
	case step.AssertClipboard:
		return entry{clipboardIs, Traits{Source: FromElsewhere}}
	case step.AssertClipboardHas:
		return entry{needsValue(clipboardContains), Traits{Source: FromElsewhere}}
	case step.AssertPicture:
		return entry{needsPixels, Traits{Purpose: read, Want: match.Contents, Pictured: true, tally: true}}
	case step.AssertColour:
		return entry{onElement(hasColour), Traits{Purpose: read, tally: true}}
	case step.AssertHidden:
		return oppositeOf(step.AssertVisible)
	case step.AssertDisabled:
		return oppositeOf(step.AssertEnabled)
	case step.AssertUnchecked:
		return oppositeOf(step.AssertChecked)
	case step.AssertOff:
		return oppositeOf(step.AssertOn)
	case step.AssertClosed:
		return oppositeOf(step.AssertOpen)
	default:
		return entry{}
	}
}

func elsewhere(judge func(Case) Verdict) entry {
	return entry{judge, Traits{Source: FromElsewhere, Pageless: true}}
}

func oppositeOf(verb step.Verb) entry {
	turned := entryOf(verb)
	turned.opposite = true
	return turned
}

// TraitsOf returns the traits of a check.
func TraitsOf(verb step.Verb) Traits { return entryOf(verb).Traits }

// Knows reports whether the verb has a function here.
func Knows(verb step.Verb) bool { return entryOf(verb).judge != nil }

// ReadsOutcome reports whether the check reads what an action could have left in its element: a value, a text or a state.
func (t Traits) ReadsOutcome() bool {
	return t.Want != match.Itself || t.lasting || t.tally || t.states[0] == "open"
}

// Expected names the state that the step claims, or is "" if it claims none.
func Expected(s step.Step) string {
	traits := TraitsOf(s.Verb)
	if s.Negated != traits.opposite {
		return traits.states[1]
	}
	return traits.states[0]
}

// NeedsRest reports whether a claim, like an absence or a count, is also true of a page that is still filling in, and so
// counts only once the page's work has ended. A disabled control is not such a lack: it is how a page shows its work.
func NeedsRest(s step.Step) bool {
	traits := TraitsOf(s.Verb)
	return traits.tally || s.Negated || traits.opposite && s.Verb != step.AssertDisabled || s.Verb == step.AssertValue && s.Value == ""
}

// ChoosesElement reports whether the step is about one element, which the lock may remember and a model may choose.
func ChoosesElement(s step.Step) bool {
	traits := TraitsOf(s.Verb)
	absence := traits.states[0] == "visible" && s.Negated != traits.opposite
	return s.Target != "" && !traits.Counts && !absence
}
