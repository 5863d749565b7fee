package audit

import (
	"slices"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

func TestReview(t *testing.T) {
	order := result.Request{Method: "POST", URL: "http://app.test/orders", Status: 201}
	refusal := result.Request{Method: "POST", URL: "http://app.test/orders", Status: 409}
	for name, c := range map[string]struct {
		step result.Step
		want []result.FindingKind
	}{
		"slow step":            {result.Step{Action: "click", DurationMs: 4000}, []result.FindingKind{result.SlowStep}},
		"long Wait":            {result.Step{Action: "wait", DurationMs: 4000}, nil},
		"dead click":           {result.Step{Action: "click", ControlType: "button", Effects: &result.Effects{None: true}}, []result.FindingKind{result.DeadClick}},
		"double submit":        {result.Step{Action: "click", Chaos: "burst", Requests: []result.Request{order, order, order}}, []result.FindingKind{result.DoubleSubmit}},
		"repeat refused":       {result.Step{Action: "click", Chaos: "burst", Requests: []result.Request{order, refusal, refusal}}, nil},
		"two writes, no chaos": {result.Step{Action: "click", Requests: []result.Request{order, order}}, nil},
		"missing script":       {result.Step{Requests: []result.Request{{URL: "http://app.test/a.js", Status: 404}}}, []result.FindingKind{result.FailedRequest}},
		"missing favicon":      {result.Step{Requests: []result.Request{{URL: "http://app.test/favicon.ico", Status: 404}}}, nil},
	} {
		c.step.Status = result.Passed
		record := &result.Test{Steps: []result.Step{c.step}}
		Review(record)
		var got []result.FindingKind
		for _, f := range record.Findings {
			got = append(got, f.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestEnforce(t *testing.T) {
	for forbidden, want := range map[string]result.Status{"low": result.Failed, "medium": result.Failed, "high": result.Passed, "dead-click": result.Failed, "a11y": result.Passed} {
		record := &result.Test{Status: result.Passed, Findings: []result.Finding{{Kind: result.DeadClick, Severity: result.Medium}}}
		if Enforce(record, []string{forbidden}); record.Status != want {
			t.Errorf("with %s forbidden, the test has %s", forbidden, record.Status)
		}
	}
}
