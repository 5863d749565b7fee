package icon

import (
	"math"
	"math/cmplx"
	"slices"
)

const (
	gridSize = 10
	slopes   = 4
	// FeatureCount is the length of what Features returns.
	FeatureCount = slopes * gridSize * gridSize
	// samplesPerCell is how finely a line is followed.
	samplesPerCell = 3
)

// Features says how much line of each slope lies in each cell of a grid over the drawing. It is nil if nothing is drawn.
func Features(outline string) []float32 {
	return Distorted(outline, func(z complex128) complex128 { return z })
}

// Distorted is Features after each point has been moved, so that training sees a drawing in many forms.
func Distorted(outline string, move func(complex128) complex128) []float32 {
	strokes := slices.DeleteFunc(flatten(outline), func(s stroke) bool { return len(s) < 2 })
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, line := range strokes {
		for i := range line {
			line[i] = move(line[i])
			left, right, top, bottom = min(left, real(line[i])), max(right, real(line[i])), min(top, imag(line[i])), max(bottom, imag(line[i]))
		}
	}
	size := max(right-left, bottom-top)
	if !(size > 1e-6 && size < 1e9) {
		return nil
	}
	onGrid := func(z complex128) complex128 {
		return ((z-complex(left+right, top+bottom)/2)/complex(size, 0) + 0.5 + 0.5i) * (gridSize - 1)
	}
	var lengths [FeatureCount]float64
	for _, line := range strokes {
		for i := 1; i < len(line); i++ {
			trace(&lengths, onGrid(line[i-1]), onGrid(line[i]))
		}
	}
	// A filled icon has two edges where an outlined one has a line, so only shares count.
	total := 1e-9
	for _, length := range lengths {
		total += length
	}
	features := make([]float32, FeatureCount)
	for i, length := range lengths {
		features[i] = float32(gridSize * math.Sqrt(length/total))
	}
	return features
}

// trace shares out a line among the nearest cells and slopes.
func trace(lengths *[FeatureCount]float64, from, to complex128) {
	length := cmplx.Abs(to - from)
	steps := math.Ceil(length * samplesPerCell)
	slope := cmplx.Phase(to-from)/math.Pi*slopes + slopes
	for step := 0.5; step < steps; step++ {
		at := from + (to-from)*complex(step/steps, 0)
		for _, s := range around(slope) {
			for _, y := range around(imag(at)) {
				for _, x := range around(real(at)) {
					lengths[(s.index%slopes*gridSize+min(y.index, gridSize-1))*gridSize+min(x.index, gridSize-1)] += length / steps * s.share * y.share * x.share
				}
			}
		}
	}
}

type bin struct {
	index int
	share float64
}

func around(position float64) [2]bin {
	whole, part := math.Modf(max(0, position))
	return [2]bin{{int(whole), 1 - part}, {int(whole) + 1, part}}
}
