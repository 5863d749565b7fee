package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/match"
)

func TestTheMatcherMissesOnlyTheCasesThatAreNoted(t *testing.T) {
	cases, err := readSites("sites")
	if err != nil {
		t.Fatal(err)
	}
	noted, err := os.ReadFile("misses.txt")
	if err != nil {
		t.Fatal(err)
	}
	was, now := strings.Split(string(noted), "\n"), strings.Split(replay(cases), "\n")
	for _, line := range slices.Concat(was, now) {
		if !slices.Contains(was, line) {
			t.Errorf("new: %s", line)
		} else if !slices.Contains(now, line) {
			t.Errorf("gone: %s", line)
		}
	}
	if t.Failed() {
		t.Log("If that is meant, run: go run ./tools/corpus replay tools/corpus/sites > tools/corpus/misses.txt")
	}
}

func TestTheFitTrustsWhatIsRightAndDoubtsWhatIsWrong(t *testing.T) {
	start := match.Model{match.Floor: 0.7, "sound": 0.7, "misleading": 0.7, "unseen": 0.7, "unit": 1}
	refusal := map[string]float64{match.Floor: 1}
	choices := slices.Repeat([]choice{
		{options: []map[string]float64{{"sound": 1, "unit": 1}, refusal}, right: []bool{true, false}},
		{options: []map[string]float64{{"misleading": 1, "unit": 1}, refusal}, right: []bool{false, true}},
	}, 20)
	if m := fitWeights(choices, start, 0.04); m["sound"] < 0.73 || m["misleading"] > 0.67 || m["unseen"] != 0.7 || m["unit"] != 1 {
		t.Errorf("the weights are %v", m)
	}
}
