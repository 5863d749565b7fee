package result

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"
)

// PlanName is the name of a run's plan in its results folder.
const PlanName = "plainstep-plan.json"

// planFile also matches the plan of a run that shares its folder with another.
var planFile = regexp.MustCompile(`^plainstep-plan(-\d+)?\.json$`)

// Plan is what a run sets out to do. It is stored before the run starts, so that a reader can tell what has no result.
type Plan struct {
	Version int `json:"version"`
	// ID is the same in every copy of one run's results.
	ID string `json:"id"`
	// Shard counts from 1 up to Shards, and both are 0 for a whole suite. Suite is the same for the shards of one suite.
	Shard  int       `json:"shard,omitempty"`
	Shards int       `json:"shards,omitempty"`
	Suite  string    `json:"suite,omitempty"`
	Tests  []Planned `json:"tests,omitempty"`
	// Faults holds what is known to have gone wrong with the run as a whole.
	Faults []Missing `json:"faults,omitempty"`
	// Path is the file that it was read from.
	Path string `json:"-"`
}

// Planned is a test that is to run.
type Planned struct {
	Test   string `json:"test"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Repeat int    `json:"repeat,omitempty"`
}

// Missing is a test, a shard or a whole run that has no result.
type Missing struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Why  string `json:"why"`
}

// SavePlan stores a plan.
func (s *Store) SavePlan(plan Plan) error {
	plan.Version = Version
	encoded, err := json.MarshalIndent(plan, "", "  ")
	if err == nil {
		_, err = s.WriteFile(PlanName, append(encoded, '\n'))
	}
	return err
}

func readPlan(file string) (plan Plan, err error) {
	data, err := os.ReadFile(file) //nolint:gosec // Reading the user's own results is the job.
	if err != nil {
		return plan, err
	}
	plan.Path = file
	switch err = json.Unmarshal(data, &plan); {
	case plan.Version > Version:
		return plan, fmt.Errorf("%s was written by a newer plainstep; upgrade to read it", file)
	case err != nil || plan.ID == "":
		return plan, fmt.Errorf("%s is not the plan of a run", file)
	}
	return plan, nil
}

// Stored is what results folders hold.
type Stored struct {
	Tries []Try
	Plans []Plan
	// Damaged holds the files that could not be read.
	Damaged []Missing
}

// Add takes in the results of another folder.
func (s *Stored) Add(other Stored) {
	s.Tries, s.Plans, s.Damaged = append(s.Tries, other.Tries...), append(s.Plans, other.Plans...), append(s.Damaged, other.Damaged...)
}

// Run puts the results together, counts each test once, and names all that the plans have and the results lack.
func (s Stored) Run() *Run {
	run := Collect(withoutCopies(s.Tries))
	plans, doubled := s.DistinctPlans(), map[int]bool{}
	run.Missing = slices.Concat(s.Damaged, missingShards(plans))
	unclaimed := newClaims(run)
	var open []Planned
	for _, plan := range plans {
		run.Missing, open = append(run.Missing, plan.Faults...), append(open, plan.Tests...)
	}
	// A title may differ by a secret that only the run found out about, so what is left goes by its place alone.
	for _, byTitle := range []bool{true, false} {
		open = slices.DeleteFunc(open, func(test Planned) bool { return unclaimed.take(test, byTitle) >= 0 })
	}
	for _, test := range open {
		run.Missing = append(run.Missing, Missing{test.Test, test.File, test.Line, "it was to run, but left no result"})
	}
	for _, plan := range s.Plans {
		if plan.Shards == 0 || slices.ContainsFunc(plans, func(kept Plan) bool { return kept.ID == plan.ID }) {
			continue
		}
		run.Notes = append(run.Notes, fmt.Sprintf("Shard %d of %d has run more than once. Each of its tests counts once, by its worst result.", plan.Shard, plan.Shards))
		for _, test := range plan.Tests {
			doubled[unclaimed.take(test, false)] = true
		}
	}
	all := run.Outcomes
	run.Outcomes, run.Notes = nil, slices.Compact(run.Notes)
	for i, o := range all {
		if !doubled[i] {
			run.Add(o)
		}
	}
	return run
}

// DistinctPlans leaves out the copies of a plan, and the plans of a shard that has run again.
func (s Stored) DistinctPlans() (plans []Plan) {
	for _, plan := range s.Plans {
		if !slices.ContainsFunc(plans, func(kept Plan) bool {
			return kept.ID == plan.ID || plan.Shards > 0 && kept.sameSuite(plan) && kept.Shard == plan.Shard
		}) {
			plans = append(plans, plan)
		}
	}
	return plans
}

func (p Plan) sameSuite(other Plan) bool { return p.Suite == other.Suite && p.Shards == other.Shards }

func missingShards(plans []Plan) (missing []Missing) {
	const mostNamed = 1000
	for i, plan := range plans {
		if slices.ContainsFunc(plans[:i], plan.sameSuite) {
			continue
		}
		for shard := 1; shard <= min(plan.Shards, mostNamed); shard++ {
			if slices.ContainsFunc(plans, func(p Plan) bool { return p.sameSuite(plan) && p.Shard == shard }) {
				continue
			}
			why := "its results are not here"
			if slices.ContainsFunc(plans, func(p Plan) bool { return p.Shard == shard && p.Shards == plan.Shards }) {
				why = "the shards were not cut from the same tests"
			}
			missing = append(missing, Missing{Name: fmt.Sprintf("Shard %d of %d", shard, plan.Shards), Why: why})
		}
	}
	return missing
}

// withoutCopies keeps one of the tries that began at the same instant, as those of a copied folder did.
func withoutCopies(tries []Try) []Try {
	type identity struct {
		file, title string
		line, retry int
		began       time.Time
		folder      string
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(slices.Clone(tries), func(t Try) bool {
		id := identity{t.File, t.Test.Test, t.Line, t.Retry, t.StartedAt.UTC(), ""}
		if t.StartedAt.IsZero() {
			id.folder = t.Dir
		}
		copied := seen[id]
		seen[id] = true
		return copied
	})
}

// claims holds the outcomes that no planned test has taken for its own yet, by their place, the failures first.
type claims struct {
	outcomes []Outcome
	free     map[Planned][]int
}

func newClaims(run *Run) claims {
	c := claims{run.Outcomes, map[Planned][]int{}}
	for i, o := range run.Outcomes {
		place := Planned{File: o.Last().File, Line: o.Last().Line, Repeat: o.Repeat}
		c.free[place] = append(c.free[place], i)
	}
	// A test that was cut short says less than one that has run to its end.
	rank := func(i int) int {
		return slices.Index([]bool{c.outcomes[i].Failed() && !c.outcomes[i].Last().Interrupted, !c.outcomes[i].Failed(), true}, true)
	}
	for _, list := range c.free {
		slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return c
}

// take returns the index of a test's outcome, or -1.
func (c claims) take(test Planned, byTitle bool) int {
	place := Planned{File: test.File, Line: test.Line, Repeat: test.Repeat}
	free := c.free[place]
	at := slices.IndexFunc(free, func(i int) bool { return !byTitle || c.outcomes[i].Last().Test.Test == test.Test })
	if at < 0 {
		return -1
	}
	taken := free[at]
	c.free[place] = slices.Delete(free, at, at+1)
	return taken
}
