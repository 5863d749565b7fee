package report

import (
	"fmt"

	"github.com/plainstep/plainstep/internal/result"
)

// Excuses names each test that did not run, or that failed as it expects to, with the reason.
func Excuses(run *result.Run) (items []string) {
	for _, o := range run.Aside {
		if last := o.Last(); last.Excuse() != "" {
			items = append(items, fmt.Sprintf("%s (%s), %s", title(o), location(last.File, last.Line), last.Excuse()))
		}
	}
	return items
}

func excuseLines(run *result.Run) (lines []string) {
	for _, item := range Excuses(run) {
		lines = append(lines, yellow("- ")+Clean(shorten(item)))
	}
	return lines
}

// seenAt tells the failure that was taken for a known bug, so that a reader can see whether it still is that one.
func seenAt(t result.Try) string {
	if t.Failure == nil {
		return t.Error
	}
	return location(t.Failure.Place.File, t.Failure.Place.Line) + ": " + t.Error
}
