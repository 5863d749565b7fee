package report

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/plainstep/plainstep/internal/result"
)

// Terminal reports a run as it goes. On a terminal it keeps the running tests at the foot of the screen;
// anywhere else it writes one plain line for each test that has finished. It is safe for concurrent use.
type Terminal struct {
	mu      sync.Mutex
	out     io.Writer
	verbose bool
	// screen is set when the output can be redrawn.
	screen *os.File
	// drawn is how many lines of progress are on the screen.
	drawn       int
	running     map[int]*progress
	done, total int
	// told says that each test has had a line of its own.
	told bool
}

type progress struct{ title, step string }

// NewTerminal returns a reporter for a run of so many tests. With verbose, it tells every step and why its element won.
func NewTerminal(w io.Writer, total int, verbose bool) *Terminal {
	t := &Terminal{out: colorprofile.NewWriter(w, os.Environ()), verbose: verbose, total: total, running: map[int]*progress{}}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" {
		lipgloss.EnableLegacyWindowsANSI(file)
		t.screen = file
	}
	return t
}

// Start notes that a test has begun.
func (t *Terminal) Start(id int, title string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running[id] = &progress{title: title}
	t.print()
}

// Step notes that a step of a running test has ended.
func (t *Terminal) Step(id int, s result.Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.running[id]; p != nil {
		p.step = s.Sentence
		t.print()
	}
}

// Note tells at once of something that bears on the whole run.
func (t *Terminal) Note(message string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.print(yellow("! ") + Clean(message))
}

// Finish writes the line of a test that has ended.
func (t *Terminal) Finish(id int, o result.Outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.running, id)
	last := o.Last()
	if last.Hook == "" {
		t.done++
	}
	mark, remark := green("✓"), ""
	switch {
	case last.Excuse() != "":
		mark, remark = yellow("-"), yellow("  "+Clean(shorten(last.Excuse())))
	case o.Flaky():
		mark, remark = yellow("✓"), yellow(fmt.Sprintf("  flaky: passed on try %d", len(o.Tries)))
	case last.Interrupted:
		mark, remark = yellow("-"), yellow("  interrupted")
	case !o.Passed():
		mark = red("✗")
	}
	facts := "  " + location(last.File, last.Line)
	if last.Status != result.NotStarted {
		facts += "  " + elapsed(milliseconds(last.DurationMs))
	}
	lines := []string{mark + " " + Clean(title(o)) + faint(facts) + remark}
	t.told = true
	switch {
	case last.Bug == result.BugSeen:
		lines = append(lines, "    "+faint(Clean(shorten(seenAt(last)))))
	case !o.Passed():
	case t.verbose:
		lines = append(lines, indented("    ", story(last.Test, true))...)
	default:
		lines = append(lines, indented("    ", remarks(last.Test))...)
	}
	t.print(lines...)
}

// Summary tells each failure in full, and then the counts.
func (t *Terminal) Summary(run *result.Run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.running)
	var lines []string
	for _, o := range run.Outcomes {
		try, heading := o.Last(), red("Failed: ")
		if o.Flaky() {
			try, heading = o.Calm()[0], yellow("Flaky: ")
		}
		if try.Status == result.Passed || try.Interrupted {
			continue
		}
		lines = append(lines, "", heading+bold(Clean(title(o))))
		if o.Explanation != nil {
			lines = append(lines, headlineLines(o.Explanation)[1:]...)
		}
		lines = slices.Concat(lines, []string{""}, indented("   ", story(try.Test, t.verbose)), []string{""}, failure(try))
	}
	lines = slices.Concat(lines, findingLines(run), []string{""}, historyLines(run), missingLines(run))
	if !t.told {
		lines = append(lines, excuseLines(run)...)
	}
	for _, note := range run.Notes {
		lines = append(lines, Clean(note))
	}
	t.print(append(lines, tally(run))...)
}

func missingLines(run *result.Run) (lines []string) {
	for _, item := range missingItems(run) {
		lines = append(lines, red("No result: ")+Clean(shorten(item)))
	}
	return lines
}

// Tally says how many tests ended in each way, as plain text.
func Tally(run *result.Run) string { return ansi.Strip(strings.Join(countParts(run), ", ")) }

func countParts(run *result.Run) (parts []string) {
	counts := run.Counts()
	add := func(n int, what string, style func(string) string) {
		if n > 0 {
			parts = append(parts, style(fmt.Sprint(n, " ", what)))
		}
	}
	add(counts.Passed, "passed", green)
	add(counts.Flaky, "flaky", yellow)
	add(counts.Failed, "failed", red)
	add(counts.Interrupted, "stopped", yellow)
	if counts.KnownBugs > 0 {
		parts = append(parts, yellow(Count(counts.KnownBugs, "known bug")))
	}
	add(counts.Excused, "skipped", yellow)
	add(counts.Skipped+counts.Blocked, "not run", yellow)
	add(len(run.Missing), "with no result", red)
	return parts
}

// Heals counts a run's healed steps in words, or is empty.
func Heals(run *result.Run) string {
	if healed := len(healedSteps(run)); healed > 0 {
		return Count(healed, "step") + " healed"
	}
	return ""
}

func tally(run *result.Run) string {
	line := strings.Join(countParts(run), ", ") + " in " + elapsed(run.Duration)
	if heals := Heals(run); heals != "" {
		line += yellow(" (" + heals + ")")
	}
	return line
}

// print writes lines for good, and draws the progress anew below them. A report that can't be written must not stop the tests.
func (t *Terminal) print(lines ...string) {
	if t.drawn > 0 {
		_, _ = t.screen.WriteString("\r" + ansi.CursorUp(t.drawn) + ansi.EraseScreenBelow)
	}
	live := t.progress()
	t.drawn = len(live)
	if lines = append(lines, live...); len(lines) > 0 {
		_, _ = io.WriteString(t.out, strings.Join(lines, "\n")+"\n")
	}
}

// progress returns the lines to redraw. None may wrap or scroll away, or it could not be erased.
func (t *Terminal) progress() []string {
	if t.screen == nil || len(t.running) == 0 {
		return nil
	}
	width, height, err := term.GetSize(int(t.screen.Fd()))
	if err != nil || width == 0 {
		return nil
	}
	var lines []string
	for _, id := range slices.Sorted(maps.Keys(t.running)) {
		if p := t.running[id]; len(lines) < height/2 {
			lines = append(lines, "… "+Clean(p.title)+"  "+faint(Clean(p.step)))
		}
	}
	lines = append(lines, faint(fmt.Sprintf("%d of %d done", t.done, t.total)))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	return lines
}
