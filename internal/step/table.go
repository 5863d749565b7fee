package step

import (
	"slices"
	"sync"
)

// entry is all that the language knows of one verb.
type entry struct {
	verb Verb
	// family is the heading that the verb stands under in the reference.
	family string
	forms  []form
	// opposite is the verb that a negated form turns into. Without one, the step is marked as negated.
	opposite Verb
	// sentence is the template of the narration; narrate.go describes its marks.
	sentence string
	help     string
	// examples are shown in the reference and offered for a sentence that was not understood.
	examples []string
}

// form is one wording of a verb.
type form struct {
	pattern string
	// finish, if set, completes the reading, or turns it down.
	finish func(r *reading) bool
}

func forms(patterns ...string) []form {
	list := make([]form, len(patterns))
	for i, p := range patterns {
		list[i].pattern = p
	}
	return list
}

func withValue(value string) func(*reading) bool {
	return func(r *reading) bool { r.Value = value; return true }
}

func withExtra(extra string) func(*reading) bool {
	return func(r *reading) bool { r.Extra = extra; return true }
}

// endingIn accepts a target whose kind is one of the words.
func endingIn(list string) func(*reading) bool {
	set := wordsOf(list)
	return func(r *reading) bool {
		main := head(r.target)
		return set[main[len(main)-1].word] || isNarrated(main) && set[main[0].word]
	}
}

// rule is a form that is ready to match.
type rule struct {
	*entry
	pattern pattern
	needs   needs
	finish  func(r *reading) bool
}

// language is the verb table, compiled.
type language struct {
	entries         []entry
	byVerb          map[Verb]*entry
	actions, checks []rule
	// verbs holds the words that an action can start with.
	verbs wordSet
	// words holds those of all the patterns.
	words wordSet
	// The words around a sentence: what may come before any step, before a verb, and before a check.
	filler, subject, lead, bareLead, narrativeLead, seeing pattern
	// The words before a page in Gherkin.
	beingAt, beforePath pattern
	// confirming ends a click in Gherkin that also answers a browser dialog.
	confirming pattern
	// asUser says who acts, and isThere that the element of a step is on the page.
	asUser, isThere pattern
}

var english = sync.OnceValue(func() *language {
	l := &language{
		entries:       slices.Concat(pageVerbs(), pointerVerbs(), inputVerbs(), setupVerbs(), stateChecks(), contentChecks(), pageChecks(), placeChecks(), lookChecks(), apiVerbs(), mailVerbs(), browserVerbs()),
		byVerb:        map[Verb]*entry{},
		verbs:         wordSet{},
		words:         wordSet{},
		filler:        compile("(and|then|but|given|when|please) [,]|(first|next|now|finally|lastly|after that|afterwards) ,"),
		subject:       compile("{actor}|first|next|now|finally|also"),
		lead:          compile("(expect|expected [result]|assert|verify|ensure|validate|make sure|wait (until|till)) [:] [that]|(check|confirm|observe|see) (that|if|whether)|" + seen + " that"),
		seeing:        compile(seen),
		bareLead:      compile("check|confirm|wait for"),
		narrativeLead: compile("expects|asserts|verifies|ensures|validates|makes sure|waits (for|until|till)|(checks|confirms) (that|if|whether|the)"),
		beingAt:       compile("[that] (i am|i'm|(we|you|they) are|({actor}) is|am|is) (on|at)"),
		asUser:        compile("as {user} (,|:)"),
		isThere:       compile("[it is|it's] (there|visible|shown|displayed|present|showing)|it (appears|shows up|exists|comes up|pops up)|there is one"),
		confirming:    compile("[,] confirming (with ok|{native})"),
		beforePath:    compile("[{actor}] (visit~|(go~|navigate~) to|(am|is|are|should [not] be) (on|at))"),
	}
	for i := range l.entries {
		e := &l.entries[i]
		l.byVerb[e.verb] = e
		for _, f := range e.forms {
			compiled := rule{entry: e, pattern: compile(f.pattern), finish: f.finish}
			compiled.needs = compiled.pattern.needs()
			compiled.pattern.allWords(l.words)
			if e.verb.IsCheck() {
				l.checks = append(l.checks, compiled)
				continue
			}
			l.actions = append(l.actions, compiled)
			compiled.pattern.firstWords(l.verbs)
		}
	}
	return l
})
