package report

import (
	"slices"

	"github.com/plainstep/plainstep/internal/result"
)

// Halt tells the failure of a test that is still open, and leaves the screen to a prompt.
func (t *Terminal) Halt(record *result.Test) {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.running)
	heading := []string{"", red("Stopped: ") + bold(Clean(record.Test)), ""}
	t.print(slices.Concat(heading, indented("   ", story(record, t.verbose)), []string{""}, failure(result.Try{Test: record}), []string{""})...)
}
