package match

import (
	_ "embed"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"sync"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// A drawing is compared with sketches by how far each one's lines lie from the other's lines of like slope.
const (
	gridSize = 25
	slopes   = 4
	// slopeCost is the distance, in cells, that a line at 45 degrees to the wanted slope counts for.
	slopeCost = 1.6
	// likeShape is the largest root-mean-square distance, in cells, at which a drawing still shows the sketch's picture.
	likeShape = 1.6
)

// shape is a drawing scaled onto the grid.
type shape struct {
	name string
	// marks are the cells that its lines cross, and distances the squared distance from each cell to a mark. Both count a cell once for each slope.
	marks     []int
	distances [slopes * gridSize * gridSize]float32
}

//go:embed shapes.txt
var shapes string

var sketches = sync.OnceValue(func() []*shape {
	var all []*shape
	for line := range lexicon.Lines(shapes) {
		name, data, _ := strings.Cut(line, ": ")
		sketch := newShape(data)
		sketch.name = name
		all = append(all, sketch)
	}
	return all
})

// nearestShape returns the name of the picture that the path data draws, or "".
func nearestShape(data string) string {
	drawing := newShape(data)
	if len(drawing.marks) == 0 {
		return ""
	}
	name, least := "", likeShape*likeShape
	for _, sketch := range sketches() {
		if d := (drawing.distanceTo(sketch) + sketch.distanceTo(drawing)) / 2; d < least {
			name, least = sketch.name, d
		}
	}
	return strings.TrimSuffix(name, "none")
}

func (s *shape) distanceTo(other *shape) float64 {
	var sum float32
	for _, mark := range s.marks {
		sum += other.distances[mark]
	}
	return float64(sum) / float64(len(s.marks))
}

func newShape(data string) *shape {
	strokes := slices.DeleteFunc(flatten(data), func(s stroke) bool { return len(s) < 2 })
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, point := range slices.Concat(strokes...) {
		left, right, top, bottom = min(left, real(point)), max(right, real(point)), min(top, imag(point)), max(bottom, imag(point))
	}
	s := &shape{}
	size := max(right-left, bottom-top)
	if !(size > 1e-6 && size < 1e9) {
		return s
	}
	onGrid := func(z complex128) complex128 {
		return ((z-complex(left+right, top+bottom)/2)/complex(size, 0) + 0.5 + 0.5i) * (gridSize - 1)
	}
	var marked [len(s.distances)]bool
	for _, line := range strokes {
		for i := 1; i < len(line); i++ {
			from, to := onGrid(line[i-1]), onGrid(line[i])
			slope := int(math.Round(cmplx.Phase(to-from)/math.Pi*slopes)+2*slopes) % slopes
			steps := math.Ceil(cmplx.Abs(to - from))
			for step := 0.5; step < steps; step++ {
				at := from + (to-from)*complex(step/steps, 0)
				cell := (slope*gridSize+int(imag(at)+0.5))*gridSize + int(real(at)+0.5)
				if !marked[cell] {
					marked[cell], s.marks = true, append(s.marks, cell)
				}
			}
		}
	}
	s.measure()
	return s
}

// measure fills in the distances by spreading them from the marks along each axis in turn.
func (s *shape) measure() {
	const far = 4 * gridSize
	for i := range s.distances {
		s.distances[i] = far
	}
	for _, mark := range s.marks {
		s.distances[mark] = 0
	}
	const reach, plane = 7, gridSize * gridSize
	for _, stride := range []int{1, gridSize} {
		before := s.distances
		for cell, d := range before {
			at := cell / stride % gridSize
			for step := max(-reach, -at); d < far && step <= min(reach, gridSize-1-at); step++ {
				s.distances[cell+step*stride] = min(s.distances[cell+step*stride], d+float32(step*step))
			}
		}
	}
	before := s.distances
	for cell := range before {
		for turn := 1; turn < slopes; turn++ {
			cost := slopeCost * float32(min(turn, slopes-turn))
			s.distances[cell] = min(s.distances[cell], before[(cell+turn*plane)%len(before)]+cost*cost)
		}
	}
}
