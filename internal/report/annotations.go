package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
)

// Annotations returns GitHub's workflow commands that mark the failed and the healed steps of an explained run.
// Root is the repository's folder, to which GitHub wants the paths to be relative.
func Annotations(run *result.Run, root string) string {
	var commands strings.Builder
	inMessage := strings.NewReplacer("%", "%25", "\n", "%0A")
	inProperty := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	mark := func(level, file string, line int, title string, message ...string) {
		if full, err := filepath.Abs(file); err == nil && root != "" {
			if relative, err := filepath.Rel(root, full); err == nil && filepath.IsLocal(relative) {
				file = relative
			}
		}
		for i, part := range message {
			message[i] = Clean(shorten(part))
		}
		fmt.Fprintf(&commands, "::%s file=%s,line=%d,title=%s::%s\n", level, inProperty.Replace(Clean(filepath.ToSlash(file))), max(line, 1),
			inProperty.Replace(Clean(title)), inMessage.Replace(strings.Join(message, "\n")))
	}
	for _, o := range run.All() {
		if e := o.Explanation; e != nil {
			level := map[bool]string{true: "warning", false: "error"}[o.Passed()]
			mark(level, e.StepFile, e.Line, e.Test+" ("+causeName(e.Cause)+")", e.Summary, "Fix: "+e.Fix)
		}
		for _, s := range o.Last().Steps {
			if s.Healed != nil {
				mark("warning", stepFile(o.Last().Test, s), s.Line, "Healed step", healing(s.Healed))
			}
		}
	}
	for _, m := range run.Missing {
		mark("error", m.File, m.Line, "No result: "+m.Name, m.Why)
	}
	return commands.String()
}
