package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// call is one way to read a sentence as the name of reusable steps. Its values may refer to variables.
type call struct {
	heading
	values []string
}

// valueMark separates the values in the Extra of a Run step. No file can hold it.
const valueMark = "\x00"

// callsOf returns each way to read a sentence as a name. An exact name hides the patterns. See pattern.fit for alone.
func (l *loader) callsOf(sentence, file string, alone bool) (calls []call) {
	names := l.library.catalogFor(file)
	if len(names.byKey) == 0 || len(sentence) > step.MaxLineBytes {
		return nil
	}
	wordings := slices.Compact([]string{sentence, strings.TrimPrefix(sentence, "I ")})
	for _, wording := range wordings {
		if h, known := names.byKey[nameKey(wording)]; known && h.pattern == nil {
			return []call{{heading: h}}
		}
	}
	if len(names.patterns) == 0 {
		return nil
	}
	for _, wording := range wordings {
		words := wordsOf(wording)
		for _, h := range names.patterns {
			if slices.ContainsFunc(calls, func(c call) bool { return c.key == h.key }) {
				continue
			}
			for _, values := range h.pattern.fit(words, alone) {
				calls = append(calls, call{h, values})
				for i, name := range h.pattern.parameters {
					if step.IsSecretName(name) && len(step.Variables(values[i])) == 0 {
						l.library.secrets.Add(values[i])
					}
				}
			}
		}
	}
	return calls
}

// runStep returns the step that runs the one call. If there are more, it reports them.
func (l *loader) runStep(calls []call, text string, place diag.Place) step.Step {
	first := calls[0]
	other := slices.IndexFunc(calls, func(c call) bool { return c.key != first.key })
	switch {
	case other >= 0:
		l.at(place, fmt.Sprintf("this fits both %s and %s", first.told(), calls[other].told()), "Put each value in quotes, or rename one of them.")
	case len(calls) > 1:
		l.at(place, fmt.Sprintf("this fits %s in more than one way", first.told()), "Put each value in quotes.")
	default:
		return step.Step{Verb: step.Run, Value: first.key, Extra: strings.Join(first.values, valueMark), Text: text, Place: place}
	}
	return step.Step{Place: place}
}

func (h heading) told() string { return fmt.Sprintf("%q (%s:%d)", h.name, h.place.File, h.place.Line) }

// withValuesFound returns a Run step with its name taken apart into a pattern and values, if it fits one.
func (l *loader) withValuesFound(run step.Step) step.Step {
	if calls := l.callsOf(run.Value, run.Place.File, false); len(calls) > 0 && calls[0].pattern != nil {
		found := l.runStep(calls, run.Text, run.Place)
		found.User = run.User
		return found
	}
	return run
}

// looseRun is a Run whose name has quotes of its own, which the language can't read.
var looseRun = regexp.MustCompile(`(?i)^(?:I )?run (?:"(.+)"|“(.+)”|(.+?))\.?$`)

// ownStep returns the step for a sentence that names reusable steps, unless the language has a meaning for it.
func (l *loader) ownStep(place diag.Place, text string, options step.Options) (own step.Step, found bool) {
	calls, user := l.callsAsWritten(text, place.File)
	if len(calls) == 0 {
		return own, false
	}
	options.FreeForm = true
	if steps, err := step.ParseWith(text, options); err == nil && !steps[0].Verb.IsFreeForm() {
		// "Run the import" may be a name itself.
		if len(steps) > 1 || steps[0].Verb != step.Run || len(l.callsOf(steps[0].Value, place.File, false)) > 0 {
			return own, false
		}
	}
	own = l.runStep(calls, text, place)
	own.User = user
	return own, true
}

var userLead = regexp.MustCompile(`(?i)^(as [^,]+), +(.+)$`)

// callsAsWritten also looks past a leading "Run", and past "As Ana,", whose user it returns.
func (l *loader) callsAsWritten(text, file string) (calls []call, user string) {
	if calls = l.callsOf(text, file, true); len(calls) > 0 {
		return calls, ""
	}
	if lead := userLead.FindStringSubmatch(text); lead != nil {
		if steps := understandPlain(lead[1]); len(steps) == 1 && steps[0].Verb == step.SwitchUser {
			text, user = lead[2], steps[0].Value
			calls = l.callsOf(text, file, true)
		}
	}
	if run := looseRun.FindStringSubmatch(text); run != nil && len(calls) == 0 {
		calls = l.callsOf(strings.Join(run[1:], ""), file, true)
	}
	return calls, user
}

// maxWarnings keeps one careless name from burying the rest of a report.
const maxWarnings = 20

func (l *loader) warn(warnings ...string) {
	for _, warning := range warnings {
		if len(l.warnings) < maxWarnings && !slices.Contains(l.warnings, warning) {
			l.warnings = append(l.warnings, warning)
		}
	}
}

// warnOfNamesake tells of a line that the language has read, although it also fits the name of reusable steps.
// Among those steps themselves, it can mean nothing else.
func (l *loader) warnOfNamesake(place diag.Place, text string, steps []step.Step) {
	sentences := []string{text}
	if lead := userLead.FindStringSubmatch(text); lead != nil {
		sentences = append(sentences, lead[2])
	}
	for _, s := range steps {
		sentences = append(sentences, s.Text)
	}
	for _, sentence := range slices.Compact(sentences) {
		for _, c := range l.callsOf(sentence, place.File, true) {
			if c.key != l.within && !slices.ContainsFunc(steps, func(s step.Step) bool { return s.Verb == step.Run && nameKey(s.Value) == c.key }) {
				l.warn(fmt.Sprintf(`%s:%d is read as a built-in step, and does not run the steps %s. To run those, write Run "…"; if not, reword the step or their name.`,
					place.File, place.Line, c.told()))
				return
			}
		}
	}
}

// checkCallInProse keeps a name outside the list from passing for a comment unnoticed.
func (l *loader) checkCallInProse(b block, begun bool) {
	text := textOf(b.place)
	if isAside(text) || !begun && b.role == noRole && b.inSentence {
		return
	}
	switch calls := l.callsOf(SentenceOf(text), b.place.File, true); {
	case len(calls) == 0 || calls[0].key == l.within:
	case calls[0].pattern != nil:
		l.unmarked(b.place)
	default:
		l.warn(fmt.Sprintf(`%s:%d is a comment, and does not run the steps %s. To run those, put it in the list; if not, start it with ">".`,
			b.place.File, b.place.Line, calls[0].told()))
	}
}

// adviseOnCall adds to the mistake of a sentence that would fit a pattern, but for a word that may begin another step.
func (l *loader) adviseOnCall(mistake *diag.Diagnostic, text, file string) {
	if calls := l.callsOf(text, file, false); len(calls) > 0 {
		mistake.Suggestion = fmt.Sprintf(`To run %s, write it on a line of its own, with quotes around a value that holds "and", "then", "if" or a comma.`, calls[0].told())
	} else if near := l.nearPattern(text, file); near != "" {
		mistake.Suggestion = near
	}
}

// nearPattern offers a pattern that a sentence begins like, or is "".
func (l *loader) nearPattern(sentence, file string) string {
	words := wordsOf(strings.TrimPrefix(sentence, "I "))
	for _, h := range l.library.catalogFor(file).patterns {
		lead := h.pattern.parts[:slices.Index(h.pattern.parts, gap)]
		if len(lead) > 1 && len(words) >= len(lead) && slices.EqualFunc(words[:len(lead)], lead, func(w word, part string) bool { return w.key() == part }) {
			return fmt.Sprintf("Did you mean %s?", h.told())
		}
	}
	return ""
}

// maskGivenSecrets hides what a mistake's line gives under a secret name. Nothing else in the line tells that it is one.
func (l *loader) maskGivenSecrets(d *diag.Diagnostic) {
	mask, p := l.library.secrets.MaskKnown, d.Place
	if masked := mask(p.Excerpt); masked != p.Excerpt {
		d.Message, d.Suggestion, d.Place.Excerpt = mask(d.Message), mask(d.Suggestion), masked
		d.Place.Start, d.Place.End = min(len(mask(p.Excerpt[:p.Start])), len(masked)), min(len(mask(p.Excerpt[:p.End])), len(masked))
	}
}
