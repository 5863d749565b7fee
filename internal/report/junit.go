package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/result"
)

type junitCounts struct {
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitSeconds time.Duration

func (s junitSeconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name      string `xml:"name,attr"`
	Timestamp string `xml:"timestamp,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    junitSeconds  `xml:"time,attr"`
	Skipped *junitProblem `xml:"skipped"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	// Flaky holds the failed tries of a test that then passed, as Maven's Surefire writes them.
	Flaky  []*junitProblem `xml:"flakyFailure"`
	Output *junitText      `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitText struct {
	Text string `xml:",chardata"`
}

// JUnit returns the run as JUnit XML, with one suite for each file.
func JUnit(run *result.Run) ([]byte, error) {
	doc := junitRun{Name: "plainstep"}
	for _, o := range run.All() {
		// A hook is no test, so it is listed only for its trouble.
		if o.Last().Hook == "" || !o.IsAside() {
			doc.add(testCase(o), run.StartedAt)
		}
	}
	for _, s := range run.Skipped {
		c := junitCase{Name: Clean(s.Test), File: Clean(s.File), Skipped: &junitProblem{Message: "the run ended before this test started"}}
		if run.Interrupted {
			c.Skipped, c.Error = nil, c.Skipped
		}
		doc.add(c, run.StartedAt)
	}
	for _, m := range run.Missing {
		doc.add(junitCase{Name: Clean(m.Name), File: Clean(cmp.Or(m.File, doc.Name)), Line: m.Line, Error: &junitProblem{Message: Clean(shorten(m.Why))}}, run.StartedAt)
	}
	doc.Time = junitSeconds(run.Duration)
	body, err := xml.MarshalIndent(doc, "", "  ")
	return slices.Concat([]byte(xml.Header), body, []byte("\n")), err
}

func testCase(o result.Outcome) junitCase {
	plain := func(lines []string) string { return ansi.Strip(strings.Join(lines, "\n")) }
	problem := func(t result.Try) *junitProblem {
		lines := failure(t)
		if o.Explanation != nil {
			lines = slices.Concat(headlineLines(o.Explanation), []string{""}, lines)
		}
		return &junitProblem{Message: Clean(shorten(t.Error)), Text: plain(lines)}
	}
	last := o.Last()
	c := junitCase{Name: Clean(title(o)), File: Clean(last.File), Line: last.Line, Output: &junitText{plain(story(last.Test, false))}}
	for _, t := range o.Calm() {
		c.Time += junitSeconds(milliseconds(t.DurationMs))
		if o.Passed() && t.Status != result.Passed {
			c.Flaky = append(c.Flaky, problem(t))
		}
	}
	switch {
	case last.Bug == result.BugSeen:
		c.Skipped = &junitProblem{Message: Clean(shorten(last.Excuse())), Text: Clean(shorten(seenAt(last)))}
	case last.Status == result.NotStarted:
		c.Skipped, c.Output = &junitProblem{Message: Clean(shorten(last.Excuse()))}, nil
	case o.Passed():
	case last.BrowserFault || last.Interrupted:
		c.Error = problem(last)
	default:
		c.Failure = problem(last)
	}
	return c
}

// className writes a path as a Java class, since Jenkins takes all before the last dot for the package.
func className(file string) string {
	parts := strings.Split(filepath.ToSlash(strings.TrimSuffix(file, ".md")), "/")
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, ".") == "" })
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, ".", "_")
	}
	return strings.Join(parts, ".")
}

func (r *junitRun) add(c junitCase, started time.Time) {
	c.Class = className(c.File)
	at := slices.IndexFunc(r.Suites, func(s *junitSuite) bool { return s.Name == c.File })
	if at < 0 {
		at = len(r.Suites)
		r.Suites = append(r.Suites, &junitSuite{Name: c.File, Timestamp: started.UTC().Format(time.RFC3339)})
	}
	suite := r.Suites[at]
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&r.junitCounts, &suite.junitCounts} {
		counts.Tests++
		counts.Time += c.Time
		switch {
		case c.Skipped != nil:
			counts.Skipped++
		case c.Failure != nil:
			counts.Failures++
		case c.Error != nil:
			counts.Errors++
		}
	}
}
