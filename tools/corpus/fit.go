package main

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/match"
)

// startingWeights is where the fit begins, and what it falls back on for a feature that few cases have.
//
//go:embed start.txt
var startingWeights string

const (
	// sharpness turns the logarithm of a score into log-odds: a twentieth of the score is about one unit.
	sharpness = 20
	// Candidates are gathered down to this floor, so that the fit sees those that it might raise.
	gatheringFloor = 0.4
	// A weight that starts this high is the unit of the others, or only orders the readings of a description. It stays.
	tieBreaker = 0.99
	rounds     = 400
	folds      = 4
	// wrongCost is how many refusals are as bad as one wrong pick.
	wrongCost = 6
)

// choice is one case as the fit sees it. The last option is to refuse.
type choice struct {
	site    string
	options []map[string]float64
	right   []bool
}

func choicesOf(cases []example, start match.Model) (choices []choice) {
	generous := maps.Clone(start)
	generous[match.Floor] = gatheringFloor
	match.UseModel(generous)
	for _, c := range cases {
		ranked := match.Rank(c.page, c.query)
		// What is ambiguous is refused for its margin, and says nothing against a feature.
		if found := match.Find(c.page, c.query); len(ranked) == 0 || found.Tied != nil && !slices.ContainsFunc(found.Tied, c.accepts) && found.Quality == match.Exact {
			continue
		}
		one := choice{site: c.site}
		for _, r := range ranked {
			one.options, one.right = append(one.options, r.Features), append(one.right, c.accepts(r.Node))
		}
		one.options, one.right = append(one.options, map[string]float64{match.Floor: 1}), append(one.right, !slices.Contains(one.right, true))
		choices = append(choices, one)
	}
	return choices
}

// addSlope adds the slope of the log-likelihood that one of the right options is chosen.
func (c choice) addSlope(slope, logWeights map[string]float64) {
	odds := make([]float64, len(c.options))
	var all, ofRight float64
	for i, features := range c.options {
		for name, amount := range features {
			odds[i] += sharpness * logWeights[name] * amount
		}
		odds[i] = math.Exp(odds[i])
		if all += odds[i]; c.right[i] {
			ofRight += odds[i]
		}
	}
	for i, features := range c.options {
		share := -odds[i] / all
		if c.right[i] {
			share += odds[i] / ofRight
		}
		for name, amount := range features {
			slope[name] += sharpness * share * amount
		}
	}
}

// fitWeights finds the likeliest weights of a log-linear model. spread is how far the logarithm of a weight is expected
// to lie from its start.
func fitWeights(choices []choice, start match.Model, spread float64) match.Model {
	logWeights, squares := map[string]float64{}, map[string]float64{}
	for name, weight := range start {
		logWeights[name] = math.Log(weight)
	}
	for range rounds {
		slope := map[string]float64{}
		for _, c := range choices {
			c.addSlope(slope, logWeights)
		}
		for name, weight := range start {
			if weight >= tieBreaker || name == match.Margin {
				continue
			}
			// AdaGrad, since some features are in every case and others in a few.
			slope[name] -= (logWeights[name] - math.Log(weight)) / (spread * spread)
			squares[name] += slope[name] * slope[name]
			logWeights[name] = min(logWeights[name]+spread/2*slope[name]/math.Sqrt(squares[name]+1), math.Log(0.995))
		}
	}
	fitted := match.Model{}
	for name, logWeight := range logWeights {
		fitted[name] = math.Round(1000*math.Exp(logWeight)) / 1000
	}
	return fitted
}

// fit returns the text of weights.txt. The spread, the floor and the margin are those that do best on sites that the weights have not seen.
func fit(written []example) (string, error) {
	start := match.ReadModel(startingWeights)
	match.UseModel(start)
	derived, err := derive(written)
	if err != nil {
		return "", err
	}
	choices, foldOf := choicesOf(slices.Concat(written, derived), start), map[string]int{}
	for _, c := range written {
		if _, known := foldOf[c.site]; !known {
			foldOf[c.site] = len(foldOf) % folds
		}
	}
	var fitted match.Model
	least := math.MaxInt
	for _, spread := range []float64{0.005, 0.01, 0.02} {
		without := map[string]match.Model{}
		for fold := range folds {
			weights := fitWeights(slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return foldOf[c.site] == fold }), start, spread)
			for site := range foldOf {
				if foldOf[site] == fold {
					without[site] = weights
				}
			}
		}
		for _, limits := range [][2]float64{{0.55, 0.055}, {0.5, 0.055}, {0.6, 0.055}, {0.55, 0.04}, {0.55, 0.07}} {
			asWritten, asDerived := judgeLeftOut(written, without, limits), judgeLeftOut(derived, without, limits)
			fmt.Printf("spread %.3f, floor and margin %v. Written, %s. Derived, %s\n", spread, limits, asWritten, asDerived)
			if cost := asWritten[refused] + wrongCost*asWritten[wrong] + asDerived[wrong]; cost < least {
				least, fitted = cost, fitWeights(choices, start, spread)
				fitted[match.Floor], fitted[match.Margin] = limits[0], limits[1]
			}
		}
	}
	var text strings.Builder
	for line := range strings.Lines(startingWeights) {
		name, _, _ := strings.Cut(line, " ")
		fmt.Fprintf(&text, "%s %.3f\n", name, fitted[name])
	}
	return text.String(), nil
}

// judgeLeftOut judges each case by the weights that were fitted without its site.
func judgeLeftOut(cases []example, without map[string]match.Model, limits [2]float64) tally {
	counts := tally{}
	for _, c := range cases {
		m := without[c.site]
		m[match.Floor], m[match.Margin] = limits[0], limits[1]
		match.UseModel(m)
		outcome, _ := c.judge()
		counts[outcome]++
	}
	return counts
}
