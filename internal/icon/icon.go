// Package icon tells what a small drawing shows, with a network that tools/icons trains on open icon sets.
package icon

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"math"
	"slices"
	"sync"
)

// Sure is the least probability at which a drawing is given a name.
const Sure = 0.8

//go:embed network.gob
var trained []byte

var network = sync.OnceValue(func() *Network {
	var n Network
	if err := gob.NewDecoder(bytes.NewReader(trained)).Decode(&n); err != nil {
		panic(err) // The file is embedded, and a test reads it.
	}
	return &n
})

// Recognise returns the name, as icons.txt has it, of the picture that SVG path data draws, or "".
func Recognise(outline string) string { return network().Name(Features(outline)) }

// Network is a perceptron with one hidden layer.
type Network struct {
	// Names holds the picture for each output. The first is "", for any other picture.
	Names          []string
	Hidden, Output Layer
}

// Layer holds a row of weights for each input, and a last one for the bias.
type Layer [][]float32

// Apply returns the weighted sums of the inputs.
func (l Layer) Apply(inputs []float32) []float32 {
	sums := slices.Clone(l[len(inputs)])
	for i, input := range inputs {
		if input != 0 {
			for j, weight := range l[i][:len(sums)] {
				sums[j] += input * weight
			}
		}
	}
	return sums
}

// Activate returns the hidden layer's values for a drawing.
func (n *Network) Activate(features []float32) []float32 {
	hidden := n.Hidden.Apply(features)
	for i := range hidden {
		hidden[i] = max(0, hidden[i])
	}
	return hidden
}

// Probabilities returns how likely each of the Names is.
func (n *Network) Probabilities(hidden []float32) []float32 {
	odds := n.Output.Apply(hidden)
	highest, total := slices.Max(odds), float32(0)
	for i := range odds {
		odds[i] = float32(math.Exp(float64(odds[i] - highest)))
		total += odds[i]
	}
	for i := range odds {
		odds[i] /= total
	}
	return odds
}

// Name returns the picture that the network is Sure of, or "".
func (n *Network) Name(features []float32) string {
	if features == nil {
		return ""
	}
	return n.Names[max(0, slices.IndexFunc(n.Probabilities(n.Activate(features)), func(p float32) bool { return p >= Sure }))]
}
