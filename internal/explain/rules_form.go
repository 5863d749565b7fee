package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func (s *story) disabled() bool {
	return s.failed.Hindrance == result.Disabled || is(*s.failed, step.AssertEnabled) && s.failed.Actual == "disabled"
}

// submitted says whether the last action may have sent a form.
func (s *story) submitted() bool {
	return (is(*s.action, step.Click, step.DoubleClick) || is(*s.action, step.Press) && strings.HasSuffix(s.action.Detail, "Enter")) && s.effects.Page == ""
}

// browserBlocked says whether the browser's own validation may have stopped the form, which leaves no trace in the page.
func (s *story) browserBlocked() bool {
	return s.submitted() && len(s.effects.Requests) == 0 && slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.Invalid || f.Required && f.Empty })
}

// unfilledField finds the field that the form wants and no step has used.
func (s *story) unfilledField() *verdict {
	demand := s.says(askingWords)
	refused := slices.ContainsFunc(s.faults, status(400, 422))
	stopped := s.disabled() || refused || s.submitted() && !s.justWrote() && (s.failed.Trouble != result.NotFound || len(s.effects.Appeared) == 0)
	if demand == "" && !stopped || s.failed.Trouble == result.Ambiguous || s.expectsComplaint() && len(s.news) > 0 {
		return nil
	}
	var best result.Field
	bestScore := 0
	for _, f := range s.scene.Fields {
		if score := s.suspicion(f, demand, refused); f.Empty && !f.Touched && f.InputType != "search" && score > bestScore {
			best, bestScore = f, score
		}
	}
	// A form that the server answers with a redirect has usually been taken, and any page has some empty field.
	objected := slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.Touched && !f.Empty && f.Complaint != "" })
	if bestScore > 0 && bestScore < sureSuspicion && (s.redirected() || objected) {
		return nil
	}
	if bestScore == 0 {
		return s.unnamedDemand(demand)
	}
	before := s.action
	if s.disabled() {
		before = s.failed
	}
	line, control := s.fillIn(best), step.Control{Type: best.ControlType, Name: best.Name}.String()
	v := &verdict{
		cause: result.MissingPrecondition, confidence: high, action: before, fix: s.addBefore(before, line), edit: s.editAt(before, line, true),
		summary: fmt.Sprintf("No step fills in %s, so %s was refused.", control, told(before)), group: "unfilled " + control + s.short(s.scene.URL),
		evidence: []string{fmt.Sprintf("The %s is empty, and no step has touched it", control)},
	}
	if s.disabled() {
		v.summary = fmt.Sprintf("No step fills in %s, and %s stays disabled.", control, quote(s.failed.Name))
	}
	if best.Required {
		v.evidence = append(v.evidence, "The form marks it as required")
	}
	if bestScore < sureSuspicion {
		v.confidence = medium
	}
	return v
}

const sureSuspicion = 4

// redirected says whether the last action sent a form, and the server answered with another address.
func (s *story) redirected() bool {
	return slices.ContainsFunc(s.action.Requests, func(r result.Request) bool { return isWrite(r) && r.Status >= 300 && r.Status < 400 })
}

// suspicion weighs the signs that an empty field is the one that the form wants.
func (s *story) suspicion(f result.Field, demand string, refused bool) (score int) {
	add := func(points int, sign bool) {
		if sign {
			score += points
		}
	}
	named := slices.ContainsFunc(wording(f.Name), func(w string) bool {
		return len(w) > 3 && slices.Contains(wording(demand+" "+strings.Join(s.news, " ")), w)
	})
	objects := demand != "" || refused || s.disabled() || len(s.scene.Complaints) > 0
	// A complaint that asks for nothing may merely stand near the field, and the test may have passed with that empty.
	beside := f.Complaint != "" && len(s.scene.Complaints) > 0
	add(5, named && objects || beside && (demand != "" || refused))
	add(2, beside && !s.HasPassed)
	add(4, f.Required || f.Invalid)
	if demand != "" || refused || s.disabled() || s.effects.None && !s.HasPassed {
		add(4, slices.ContainsFunc(f.Options, func(option string) bool { return hasWords(s.failed.Expected, option) }))
		add(1, f.ControlType != "checkbox" || s.disabled())
		add(1, len(f.Options) > 0)
		add(2, consentWords.MatchString(f.Name))
	}
	return score
}

var (
	consentWords = anyOf("agree", "accept", "terms", "consent", "confirm", "understand", "have read")
	// prompt is the first option of a list, which stands for no choice.
	prompt = regexp.MustCompile(`(?i)^\W*$|^\W*(?:choose|select|pick|please)\b`)
)

// fillIn writes the step that gives a field a value. An option that the test expects to see later is the one it meant.
func (s *story) fillIn(f result.Field) string {
	name := step.Quote(f.Name)
	if options := slices.DeleteFunc(slices.Clone(f.Options), prompt.MatchString); len(options) > 0 {
		later := s.failed.Expected + " " + strings.Join(s.NotRun, " ")
		option := options[max(slices.IndexFunc(options, func(option string) bool { return hasWords(later, option) }), 0)]
		return fmt.Sprintf("Select %s in %s", step.Quote(option), name)
	}
	switch f.ControlType {
	case "checkbox", "switch":
		return "Check " + name
	case "file input":
		return `Attach "FILE" to ` + name
	}
	samples := map[string]string{"email": "test@example.com", "number": "1", "tel": "5550100", "url": "https://example.com", "date": "2030-01-15", "time": "12:00", "password": "${PASSWORD}"}
	return fmt.Sprintf(`Type "%s" into %s`, cmp.Or(samples[f.InputType], "Test"), name)
}

// unnamedDemand is for a page that asks for something which is not among the fields on record, as in razo's records.
func (s *story) unnamedDemand(demand string) *verdict {
	if demand == "" || invalidWords.MatchString(demand) || s.answeredLikeExpected() {
		return nil
	}
	v := &verdict{cause: result.MissingPrecondition, confidence: medium,
		summary: fmt.Sprintf("The app answered %s with %s: a step is missing before it.", told(s.action), quote(demand)),
		fix:     fmt.Sprintf("Add the step that gives the app what it asks for, before %s.", told(s.action))}
	if filled := slices.IndexFunc(s.scene.Fields, func(f result.Field) bool { return f.Touched && !f.Empty && hasWords(demand, f.Name) }); filled >= 0 {
		v.cause, v.fix = result.AppBug, "Make the page read that field. "+fixTheApp
		v.summary = fmt.Sprintf("The app says %s, although the test filled in %s.", quote(demand), quote(s.scene.Fields[filled].Name))
		return v
	}
	// A name in the expected text that no step has entered is likely the missing choice.
	for i, name := range word.FindAllString(s.failed.Expected, -1) {
		entered := slices.ContainsFunc(s.steps[:max(len(s.steps)-1, 0)], func(e result.Step) bool { return containsFold(e.Sentence, name) })
		if i > 0 && name != strings.ToLower(name) && !entered {
			v.evidence = []string{fmt.Sprintf("The check expects %s, which no step enters or chooses", quote(name))}
			v.fix = fmt.Sprintf("Add the step that chooses %s before %s.", quote(name), told(s.action))
			s.nameControl(v, name)
			break
		}
	}
	return v
}

// leftOut finds what a test's title says that it does without.
var leftOut = regexp.MustCompile(`(?i)\bwithout (?:\w+ing )?(?:an? |the |any )?(\pL+)$`)

// nameControl says where an option is to be chosen, if a passing test or this one's title tells.
func (s *story) nameControl(v *verdict, option string) {
	var choices []result.Step
	for _, other := range s.others {
		if other.Status == result.Passed {
			choices = append(choices, other.Steps...)
		}
	}
	if at := slices.IndexFunc(choices, func(e result.Step) bool { return is(e, step.Select, step.Choose, step.Pick) && e.Detail == option }); at >= 0 {
		v.summary = strings.Replace(v.summary, "a step is missing", "the "+quote(choices[at].Name)+" step is missing", 1)
		v.fix = s.addBefore(s.action, choices[at].Sentence)
		v.evidence = append(v.evidence, "A test that passes has that step")
	} else if found := leftOut.FindStringSubmatch(s.Test.Test); found != nil {
		v.summary = strings.Replace(v.summary, "a step is missing", "the "+quote(lexicon.Capitalise(found[1]))+" step is missing", 1)
		v.fix = s.addBefore(s.action, fmt.Sprintf("Select %s in %s", step.Quote(option), step.Quote(lexicon.Capitalise(found[1]))))
		v.evidence = append(v.evidence, "The test's title says "+quote(found[0]))
	}
}

// answeredLikeExpected says whether a message is a rewording, not a complaint: the test expected one of its kind,
// or the request went through as usual and the page finds no fault.
func (s *story) answeredLikeExpected() bool {
	return s.expectsComplaint() || s.justWrote() && s.says(brokenWords)+s.says(anyOf("required", "missing")) == ""
}

func (s *story) expectsComplaint() bool { return !s.failed.Negated && isComplaint(s.failed.Expected) }

func isComplaint(text string) bool {
	return slices.ContainsFunc([]*regexp.Regexp{askingWords, invalidWords, brokenWords, stateWords}, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

// rejectedValue is for a value that the test entered, and the form does not take.
func (s *story) rejectedValue() *verdict {
	complaint := s.says(invalidWords)
	at := slices.IndexFunc(s.scene.Fields, func(f result.Field) bool {
		return f.Touched && !f.Empty && (f.Invalid || f.Complaint != "" || hasWords(complaint, f.Name))
	})
	if complaint == "" && (at < 0 || !s.browserBlocked() && !s.disabled()) || s.answeredLikeExpected() || stateWords.MatchString(complaint) {
		return nil
	}
	what := "a value that the test enters"
	if at >= 0 {
		what, complaint = "the value in "+quote(s.scene.Fields[at].Name), cmp.Or(s.scene.Fields[at].Complaint, complaint)
	}
	if complaint != "" {
		what += ", and says " + quote(complaint)
	}
	v := &verdict{cause: result.MissingPrecondition, confidence: medium, summary: "The form does not take " + what + ".",
		fix: "Enter a value that meets the form's rules."}
	if s.HasPassed && len(s.faults) == 0 {
		v.cause, v.summary = result.OutdatedExpectation, "The form no longer takes "+what+"."
		v.fix = "If the new rule is intended, enter a value that meets it."
	}
	return v
}

// complaintAtField is for a message that the app has put at a field, in whatever words or language.
func (s *story) complaintAtField() *verdict {
	at := slices.IndexFunc(s.scene.Fields, func(f result.Field) bool { return slices.Contains(s.scene.Complaints, f.Complaint) })
	if at < 0 || s.expectsComplaint() || len(s.scene.Fields) == 1 && brokenWords.MatchString(s.scene.Fields[at].Complaint) {
		return nil
	}
	f := s.scene.Fields[at]
	return &verdict{cause: result.MissingPrecondition, confidence: medium, fix: "Enter a value that the app takes, or set up the data that it needs.",
		summary: fmt.Sprintf("The app does not take the value in %s, and says %s.", quote(f.Name), quote(f.Complaint))}
}

var (
	// closers are the usual words on the button that puts a banner away, the surest first.
	closers     = []string{"Reject all", "Accept all cookies", "Accept all", "Accept cookies", "Allow all", "Got it", "No thanks", "Not now", "Maybe later", "I agree", "Dismiss", "Accept", "Close", "Skip", "OK"}
	spinnerName = anyOf("spinner", "loading", "loader", "progress", "busy")
)

func (s *story) covered() *verdict {
	if s.failed.Hindrance != result.Covered {
		return nil
	}
	v := &verdict{cause: result.MissingPrecondition, confidence: medium, action: s.failed, summary: "Something is in the way: " + s.message() + ".",
		fix: "Add the step that closes it, before " + told(s.failed) + ".", evidence: []string{pageSays(s.shows(anyOf("cookies?", "consent", "newsletter", "privacy")))}}
	for _, name := range closers {
		if s.shows(regexp.MustCompile(`\b`+name+`\b`)) != "" {
			line := "Click " + step.Quote(name)
			v.confidence, v.fix, v.edit, v.group = high, s.addBefore(s.failed, line), s.editAt(s.failed, line, true), "covered "+name
			return v
		}
	}
	if _, cover, _ := strings.Cut(s.message(), "covered by"); spinnerName.MatchString(cover) || v.evidence[0] == "" && !strings.Contains(cover, `"`) && !strings.Contains(cover, "dialog") && s.HasPassed {
		v.cause, v.fix = result.AppBug, "A person could not use the control either: remove the layer that stays over it. "+fixTheApp
	}
	return v
}

func (s *story) unansweredDialog() *verdict {
	at := slices.IndexFunc(s.action.Notes, func(note string) bool { return strings.Contains(note, "dismissed") && !strings.Contains(note, "alert") })
	if at < 0 || s.actionAt+1 >= len(s.steps) {
		return nil
	}
	const line = "Accept the dialog"
	next := &s.steps[s.actionAt+1]
	v := &verdict{cause: result.MissingPrecondition, confidence: high, evidence: []string{s.action.Notes[at]}, fix: s.addBefore(next, line), edit: s.editAt(next, line, true),
		summary: told(s.action) + " opens a dialog that asks to confirm, and no step answers it."}
	if s.HasPassed {
		v.cause = result.OutdatedExpectation
	}
	return v
}

func (s *story) notReady() *verdict {
	if s.failed.Trouble != result.NotReady && !s.disabled() {
		return nil
	}
	if reason := cmp.Or(s.shows(barredWords), s.says(stateWords), s.shows(emptyWords)); reason != "" {
		return &verdict{cause: result.MissingPrecondition, confidence: medium, guess: true, action: s.failed, summary: fmt.Sprintf("%s, and the page says %s.", lexicon.Capitalise(s.message()), quote(reason)),
			fix: "Set up the data that the test needs before this step."}
	}
	if !s.HasPassed {
		return nil
	}
	return &verdict{cause: result.AppBug, confidence: medium, action: s.failed, summary: lexicon.Capitalise(s.message()) + ", although the same steps used to make it usable.",
		fix: "Look at the code that enables the control. " + fixTheApp}
}

// pageComplains takes the page at its word when it tells of trouble that left no other trace.
func (s *story) pageComplains() *verdict {
	if s.answeredLikeExpected() && (s.says(stateWords) == "" || stateWords.MatchString(s.failed.Expected)) {
		return nil
	}
	if line := s.says(stateWords); line != "" && (!s.arrived() || s.failed.Trouble != result.NotFound) {
		return &verdict{cause: result.MissingPrecondition, confidence: medium, summary: fmt.Sprintf("The app says %s%s, so its data is not as the test assumes.", quote(line), s.after()),
			fix: "Set up the account or the data before the test, and put ${unique} into the names that it creates."}
	}
	if line := s.says(brokenWords); line != "" && is(*s.action, step.Navigate) && !s.HasPassed && !lexicon.SoundsLikeBreakdown(line) {
		return cmp.Or(s.loggedError(), &verdict{cause: result.Unknown, confidence: low, evidence: s.requests(),
			summary: fmt.Sprintf("%s, and it says %s. No pass is remembered, so the record does not show whether that belongs there.", lexicon.Capitalise(s.message()), quote(line)),
			fix:     "If the page should not say that, find the code that shows it. If it should, correct the step."})
	} else if line != "" {
		return cmp.Or(s.loggedError(), s.complaintAtField(), &verdict{cause: result.AppBug, confidence: medium, summary: fmt.Sprintf("The app says %s%s, although no request failed.", quote(line), s.after()),
			fix: "Find the code that shows this message: it may have caught an error and hidden it. " + fixTheApp, evidence: s.requests()})
	}
	if v := s.complaintAtField(); v != nil || len(s.scene.Complaints) == 0 || !s.formCameBack() || s.justWrote() || s.expectsComplaint() {
		return v
	}
	return &verdict{cause: result.MissingPrecondition, confidence: medium, fix: "Enter what the app takes, or set up the data that it needs.",
		summary: fmt.Sprintf("The app refuses the form%s, and says %s.", s.after(), quote(s.scene.Complaints[0]))}
}
