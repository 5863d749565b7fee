package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/plainstep/plainstep/internal/icon"
)

const (
	hiddenSize = 192
	epochs     = 24
	firstRate  = 0.01
	dropout    = 0.1
	// keptBits is the precision of a stored weight. Fewer bits make a smaller file.
	keptBits = 16
)

// train descends the gradient of the cross-entropy, one slightly distorted drawing at a time.
func train(samples []sample) *icon.Network {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same sets must give the same network.
	network := &icon.Network{}
	for _, s := range samples {
		network.Names = append(network.Names, s.picture)
	}
	network.Names = slices.Compact(slices.Sorted(slices.Values(network.Names)))
	network.Hidden, network.Output = newLayer(icon.FeatureCount, hiddenSize, 0.1, random), newLayer(hiddenSize, len(network.Names), 0.05, random)
	for epoch := range epochs {
		rate := firstRate * (1 - float32(epoch)/epochs)
		for _, i := range random.Perm(len(samples)) {
			if features := icon.Distorted(samples[i].outline, distortion(random)); features != nil {
				learn(network, features, slices.Index(network.Names, samples[i].picture), rate, random)
			}
		}
	}
	for _, row := range slices.Concat(network.Hidden, network.Output) {
		for i, weight := range row {
			row[i] = math.Float32frombits(math.Float32bits(weight) >> (32 - keptBits) << (32 - keptBits))
		}
	}
	return network
}

func newLayer(inputs, outputs int, spread float64, random *rand.Rand) icon.Layer {
	layer := make(icon.Layer, inputs+1)
	for i := range layer {
		layer[i] = make([]float32, outputs)
		for j := 0; j < outputs && i < inputs; j++ {
			layer[i][j] = float32(spread * random.NormFloat64())
		}
	}
	return layer
}

// distortion stretches and turns a drawing about as much as icon sets differ.
func distortion(random *rand.Rand) func(complex128) complex128 {
	stretch, turn := math.Exp(0.07*random.NormFloat64()), cmplx.Rect(1, 0.02*random.NormFloat64())
	return func(z complex128) complex128 { return complex(real(z)*stretch, imag(z)) * turn }
}

func learn(network *icon.Network, features []float32, answer int, rate float32, random *rand.Rand) {
	hidden := network.Activate(features)
	for i := range hidden {
		if hidden[i] /= 1 - dropout; random.Float32() < dropout {
			hidden[i] = 0
		}
	}
	slope := network.Probabilities(hidden)
	slope[answer]--
	hiddenSlope := make([]float32, len(hidden))
	for i, value := range hidden {
		for j := 0; j < len(slope) && value > 0; j++ {
			hiddenSlope[i] += slope[j] * network.Output[i][j]
		}
	}
	descend(network.Output, hidden, slope, rate/2)
	descend(network.Hidden, features, hiddenSlope, rate)
}

func descend(layer icon.Layer, inputs, slope []float32, rate float32) {
	for i, input := range append(inputs, 1) {
		for j := 0; j < len(slope) && input != 0; j++ {
			layer[i][j] -= rate * input * slope[j]
		}
	}
}
