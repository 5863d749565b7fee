package match

// Scores, and shares of the best one, by which the steps of a search tell their candidates apart.
const (
	// closeFit is how far below the best a container or a neighbour may score, and still be what was named.
	closeFit = 0.055
	// orderBand is how far below the best a candidate may score and still be counted by "second" or by a count.
	orderBand = 0.25
	// plainFit is the least score of what needs no guessing.
	plainFit = 0.735
	// anchorShare is how much the doubts about a container or a neighbour count, once it has been found.
	anchorShare = 0.25
)

// Distances, in pixels.
const (
	widestNeighbourGap  = 420
	tallestNeighbourGap = 70
	// offLinePenalty is added to the distance of a neighbour that is not in line.
	offLinePenalty = 150
	// sameDistance is the least difference that tells two neighbours apart.
	sameDistance = 6
	largestIcon  = 56
	// shortestSection is how far a box must reach below a heading to be its section, and not just its title bar.
	shortestSection = 200
)
