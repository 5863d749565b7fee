package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
)

// keptOfALevel is how many errors, and how many warnings, GitHub's runner keeps of a step. It drops the rest unsaid.
const keptOfALevel = 10

type annotation struct {
	file           string
	line           int
	title, message string
}

// Annotations returns GitHub's workflow commands that mark the failed and the healed steps of an explained run.
// Root is the repository's folder, to which GitHub wants the paths to be relative.
func Annotations(run *result.Run, root string) string {
	failed, failedAlike := explained(run, false)
	flaky, flakyAlike := explained(run, true)
	var missing []annotation
	for _, m := range run.Missing {
		missing = append(missing, annotation{m.File, m.Line, "No result: " + m.Name, messageOf(m.Why)})
	}
	var commands strings.Builder
	var unmarked []string
	mark := func(level string, list []annotation) {
		for _, a := range list[:min(len(list), keptOfALevel)] {
			commands.WriteString(a.command(level, root))
		}
		if len(list) > keptOfALevel {
			unmarked = append(unmarked, Count(len(list)-keptOfALevel, "more "+level))
		}
	}
	mark("error", slices.Concat(failed, missing, failedAlike))
	mark("warning", slices.Concat(healedMarks(run), flaky, flakyAlike))
	if len(unmarked) > 0 {
		fmt.Fprintf(&commands, "::notice title=plainstep::Not marked, since GitHub keeps %d of a kind: %s. The report has them all.\n", keptOfALevel, strings.Join(unmarked, " and "))
	}
	return commands.String()
}

// explained marks the tests that passed in the end, or those that did not. The first of each cause tells the most.
func explained(run *result.Run, passed bool) (firsts, alike []annotation) {
	seen := map[string]bool{}
	for _, o := range run.All() {
		e := o.Explanation
		if e == nil || o.Passed() != passed {
			continue
		}
		a := annotation{e.StepFile, e.Line, e.Test + " (" + causeName(e.Cause) + ")", messageOf(e.Summary, "Fix: "+e.Fix)}
		if seen[e.Group] {
			alike = append(alike, a)
		} else {
			firsts, seen[e.Group] = append(firsts, a), e.Group != ""
		}
	}
	return firsts, alike
}

// healedMarks marks a step once, however many tests share it.
func healedMarks(run *result.Run) (list []annotation) {
	for _, o := range run.All() {
		for _, s := range o.Last().Steps {
			if s.Healed == nil {
				continue
			}
			if a := (annotation{stepFile(o.Last().Test, s), s.Line, "Healed step", messageOf(healing(s.Healed))}); !slices.Contains(list, a) {
				list = append(list, a)
			}
		}
	}
	return list
}

func messageOf(lines ...string) string {
	for i, line := range lines {
		lines[i] = Clean(shorten(line))
	}
	return strings.Join(lines, "\n")
}

func (a annotation) command(level, root string) string {
	inMessage := strings.NewReplacer("%", "%25", "\n", "%0A")
	inProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	file := a.file
	if full, err := filepath.Abs(file); err == nil && root != "" {
		if relative, err := filepath.Rel(root, full); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return fmt.Sprintf("::%s file=%s,line=%d,title=%s::%s\n", level, inProperty.Replace(Clean(filepath.ToSlash(file))), max(a.line, 1),
		inProperty.Replace(Clean(a.title)), inMessage.Replace(a.message))
}
