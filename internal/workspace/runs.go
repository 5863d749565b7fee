package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/result"
)

// report is the front matter of a run's report.md.
type report struct {
	RunID        string       `yaml:"runId"`
	AnalysisID   string       `yaml:"analysisId"`
	TestCaseID   string       `yaml:"testCaseId"`
	TestCaseName string       `yaml:"testCaseName"`
	Status       string       `yaml:"status"`
	StartedAt    time.Time    `yaml:"startedAt"`
	CompletedAt  time.Time    `yaml:"completedAt"`
	DurationMs   int64        `yaml:"durationMs"`
	Error        string       `yaml:"error,omitempty"`
	Steps        []reportStep `yaml:"steps"`
	Summary      struct {
		TotalSteps  int `yaml:"totalSteps"`
		PassedSteps int `yaml:"passedSteps"`
		FailedSteps int `yaml:"failedSteps"`
	} `yaml:"summary"`
}

type reportStep struct {
	StepNumber int    `yaml:"stepNumber"`
	Status     string `yaml:"status"`
	Action     string `yaml:"action"`
	Element    string `yaml:"element"`
	Sentence   string `yaml:"sentence"`
	Expected   string `yaml:"expected,omitempty"`
	Actual     string `yaml:"actual,omitempty"`
	Evidence   struct {
		ScreenshotURI string `yaml:"screenshotUri,omitempty"`
		SnapshotURI   string `yaml:"snapshotUri,omitempty"`
	} `yaml:"evidence,omitempty"`
}

// storedSnapshot reads the snapshot that the runner attaches to a step.
var storedSnapshot = regexp.MustCompile("(?s)\nTitle: ([^\n]*)\n\n(.*)\n`{3,}\n$")

// ReportFile returns the name of a run's report.
func ReportFile(runID string) string { return "runs/" + runID + "/report.md" }

// SaveRun stores one run of one test, with the evidence of each step, and returns the run's id.
func (w *Workspace) SaveRun(testID string, try result.Try) (id string, err error) {
	r := report{
		AnalysisID: w.ID, TestCaseID: testID, TestCaseName: try.Test.Test, Status: string(try.Status), Error: try.Error,
		StartedAt: try.StartedAt.Truncate(time.Second), CompletedAt: Now(), DurationMs: try.DurationMs,
	}
	if try.Interrupted {
		r.Status = Cancelled
	}
	err = w.Update(func(index *Index) error {
		// A run that was killed before the index heard of it keeps its report.
		for n := len(index.Runs) + 1; r.RunID == "" || w.has(ReportFile(r.RunID)); n++ {
			r.RunID = fmt.Sprintf("run-%03d", n)
		}
		index.Runs = append(index.Runs, RunEntry{r.RunID, testID, r.Status, r.StartedAt})
		return w.writeRun(&r, try)
	})
	return r.RunID, err
}

func (w *Workspace) writeRun(r *report, try result.Try) error {
	attachment := func(name string) []byte {
		if data, held := try.Attachments[name]; held || name == "" {
			return data
		}
		data, _ := os.ReadFile(filepath.Join(try.Dir, filepath.Base(name)))
		return data
	}
	var m markdown
	m.paragraph("# Test run: %s", r.TestCaseName)
	m.paragraph("**%s** in %s ms, on %s. %s", strings.ToUpper(r.Status), r.DurationMs, r.StartedAt, r.Error)
	for i, event := range try.Steps {
		s := reportStep{StepNumber: i + 1, Status: string(event.Status), Action: event.Action, Element: event.Name, Sentence: event.Sentence, Expected: event.Expected, Actual: event.Actual}
		m.paragraph("## %s. %s %s", s.StepNumber, map[bool]string{true: "✓", false: "✗"}[event.Status == result.Passed], s.Sentence)
		if event.Model != "" {
			m.paragraph("🤖 AI: %s decided this step.", event.Model)
		}
		if healed := event.Healed; healed != nil && healed.Wording != "" {
			m.paragraph("Healed: %s is now %s. Write: %s", healed.From, healed.To, healed.Wording)
		} else if healed != nil {
			m.paragraph("Healed: %s is now %s.", healed.From, healed.To)
		}
		if event.Status == result.Passed {
			r.Summary.PassedSteps++
		} else {
			r.Summary.FailedSteps++
			m.code(event.Error)
		}
		if parts := storedSnapshot.FindSubmatch(attachment(event.Snapshot)); parts != nil {
			here := fmt.Sprintf("steps/%d/", s.StepNumber)
			folder, capture := "runs/"+r.RunID+"/"+here, Capture{Outline: string(parts[2]), Screenshot: attachment(event.Screenshot)}
			about := snapshot{PageID: fmt.Sprint("step-", s.StepNumber), URL: event.URL, Title: string(parts[1]), CapturedAt: event.Timestamp.Truncate(time.Second)}
			if err := w.saveCapture(folder, about, capture); err != nil {
				return err
			}
			s.Evidence.SnapshotURI = w.URI(folder + "snapshot.md")
			m.line("- %s", link("Snapshot", here+"snapshot.md"))
			if len(capture.Screenshot) > 0 {
				s.Evidence.ScreenshotURI = w.URI(folder + "screenshot.png")
				m.line("- %s", link("Screenshot", here+"screenshot.png"))
			}
		}
		r.Steps = append(r.Steps, s)
	}
	if r.Summary.TotalSteps = len(try.Steps) + len(try.NotRun); len(try.NotRun) > 0 {
		m.paragraph("## Not run")
		m.numbered(try.NotRun)
	}
	return w.write(ReportFile(r.RunID), r, &m)
}
