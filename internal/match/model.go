package match

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// Model holds the numbers that `make fit` finds, by their names: a weight for each feature, the Floor and the Margin.
type Model map[string]float64

const (
	// Floor names the least score that is accepted.
	Floor = "floor"
	// Margin names the share by which the best score must be ahead of the next.
	Margin = "margin"
)

// ReadModel reads lines of a name and a number.
func ReadModel(text string) Model {
	m := Model{}
	for line := range strings.Lines(text) {
		var name string
		var number float64
		if _, err := fmt.Sscan(line, &name, &number); err == nil {
			m[name] = number
		}
	}
	return m
}

type compiledModel struct {
	weights       [featureCount]float64
	floor, margin float64
}

func (m Model) compile() compiledModel {
	compiled := compiledModel{floor: m[Floor], margin: m[Margin]}
	for what, name := range featureNames {
		compiled.weights[what] = m[name]
	}
	return compiled
}

//go:embed weights.txt
var fitted string

var model = ReadModel(fitted).compile()

// UseModel replaces the fitted model, for whoever fits the next. No search may be under way.
func UseModel(m Model) { model = m.compile() }

// Ranked is a candidate, with the amount of each feature that it has.
type Ranked struct {
	Node     *dom.Node
	Features map[string]float64
}

// Rank returns all the candidates among which Find decides.
func Rank(s *dom.Snapshot, q Query) (all []Ranked) {
	p := open(s)
	defer p.Unlock()
	best, _ := p.bestOutcome(q, false)
	for _, c := range best.found {
		features := map[string]float64{}
		for t := c.terms; t != nil; t = t.earlier {
			features[featureNames[t.feature]] += t.amount
		}
		all = append(all, Ranked{p.read(c, best.phrase, q.Want).Node, features})
	}
	return all
}
