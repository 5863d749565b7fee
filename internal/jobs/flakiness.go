package jobs

import "github.com/plainstep/plainstep/internal/store"

// HistoryLength is how many of a test's runs its health is judged by.
const HistoryLength = 30

// Health is what a test's latest runs say of it. Only the runs of its present address and steps count.
type Health struct {
	Runs   int `json:"runs"`
	Passed int `json:"passed"`
	// Flips counts the runs that ended otherwise than the one before.
	Flips int `json:"flips"`
	// Flaky says that it has changed more often than one breakage and its repair would explain.
	Flaky bool `json:"flaky"`
}

// HealthOf judges a test by its runs, the newest first.
func HealthOf(test store.Test, runs []store.Run) (h Health) {
	var newer store.State
	for _, run := range runs[:min(len(runs), HistoryLength)] {
		if run.TestVersion != test.StepsVersion || run.State != store.Passed && run.State != store.Failed {
			continue
		}
		if h.Runs++; run.State == store.Passed {
			h.Passed++
		}
		if newer != "" && newer != run.State {
			h.Flips++
		}
		newer = run.State
	}
	h.Flaky = h.Flips > 2
	return h
}
