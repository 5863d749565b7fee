package icon

import (
	"math"
	"math/cmplx"
	"regexp"
	"strconv"
	"strings"
)

// stroke is a run of points that are joined by straight lines. A point is x + yi.
type stroke []complex128

var (
	pathCommand = regexp.MustCompile(`[MmLlHhVvCcSsQqTtAaZz][^MmLlHhVvCcSsQqTtAaZz]*`)
	pathNumber  = regexp.MustCompile(`^[-+]?(?:\d*\.\d+|\d+\.?)(?:[eE][-+]?\d+)?`)
	pathArity   = map[byte]int{'m': 2, 'l': 2, 'h': 1, 'v': 1, 'c': 6, 's': 4, 'q': 4, 't': 2, 'a': 7}
)

const curveSteps = 8

// pen follows SVG path data.
type pen struct {
	strokes     []stroke
	at, control complex128
}

// flatten turns SVG path data into strokes. It skips what it cannot read.
func flatten(data string) []stroke {
	p := pen{strokes: []stroke{{0}}}
	for _, command := range pathCommand.FindAllString(data, -1) {
		letter := command[0] | 0x20
		if letter == 'z' {
			p.lineTo(p.strokes[len(p.strokes)-1][0])
			continue
		}
		numbers := pathNumbers(command[1:], letter == 'a')
		for ; len(numbers) >= pathArity[letter]; numbers = numbers[pathArity[letter]:] {
			p.draw(letter, command[0] >= 'a', numbers)
			if letter == 'm' {
				letter = 'l'
			}
		}
	}
	return p.strokes
}

// pathNumbers reads a command's numbers. An arc's two flags need no space after them.
func pathNumbers(text string, arc bool) []float64 {
	var numbers []float64
	for {
		text = strings.TrimLeft(text, " ,\t\r\n")
		digits := pathNumber.FindString(text)
		if place := len(numbers) % 7; arc && digits != "" && (place == 3 || place == 4) {
			digits = digits[:1]
		}
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return numbers
		}
		numbers, text = append(numbers, number), text[len(digits):]
	}
}

func (p *pen) draw(letter byte, relative bool, n []float64) {
	var origin complex128
	if relative {
		origin = p.at
	}
	point := func(i int) complex128 { return origin + complex(n[i], n[i+1]) }
	mirrored := 2*p.at - p.control
	switch letter {
	case 'm':
		p.moveTo(point(0))
	case 'l', 't':
		p.lineTo(point(0))
	case 'h':
		p.lineTo(complex(real(origin)+n[0], imag(p.at)))
	case 'v':
		p.lineTo(complex(real(p.at), imag(origin)+n[0]))
	case 'c':
		p.curveTo(point(0), point(2), point(4))
	case 's':
		p.curveTo(mirrored, point(0), point(2))
	case 'q':
		p.curveTo((p.at+2*point(0))/3, (point(2)+2*point(0))/3, point(2))
	case 'a':
		p.arcTo(math.Abs(n[0]), math.Abs(n[1]), n[3] != 0, n[4] != 0, point(5))
	}
}

func (p *pen) moveTo(to complex128) {
	p.strokes = append(p.strokes, stroke{to})
	p.at, p.control = to, to
}

func (p *pen) lineTo(to complex128) {
	last := len(p.strokes) - 1
	p.strokes[last] = append(p.strokes[last], to)
	p.at, p.control = to, to
}

func (p *pen) curveTo(first, second, to complex128) {
	from := p.at
	for step := 1; step <= curveSteps; step++ {
		t := complex(float64(step)/curveSteps, 0)
		u := 1 - t
		p.lineTo(u*u*u*from + 3*u*u*t*first + 3*u*t*t*second + t*t*t*to)
	}
	p.control = second
}

// arcTo draws on an ellipse with upright axes, by stretching it into a circle.
func (p *pen) arcTo(rx, ry float64, large, clockwise bool, to complex128) {
	if rx == 0 || ry == 0 || to == p.at {
		p.lineTo(to)
		return
	}
	stretch := func(z complex128, by float64) complex128 { return complex(real(z), imag(z)*by) }
	a, b := stretch(p.at, rx/ry), stretch(to, rx/ry)
	half := cmplx.Abs(b-a) / 2
	radius := max(rx, half)
	offset := math.Sqrt(radius*radius-half*half) / (2 * half)
	if large == clockwise {
		offset = -offset
	}
	centre := (a+b)/2 + (b-a)*complex(0, offset)
	start := cmplx.Phase(a - centre)
	sweep := math.Mod(cmplx.Phase(b-centre)-start+4*math.Pi, 2*math.Pi)
	if !clockwise {
		sweep -= 2 * math.Pi
	}
	for step := 1; step < 2*curveSteps; step++ {
		p.lineTo(stretch(centre+cmplx.Rect(radius, start+sweep*float64(step)/(2*curveSteps)), ry/rx))
	}
	p.lineTo(to)
}
