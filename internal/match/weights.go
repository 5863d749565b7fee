package match

// A candidate's score is a product of the weights below, so 1 is a perfect fit.
const (
	// floor is the least score that is ever accepted, and margin how far ahead of the next the best must be.
	floor  = 0.55
	margin = 0.055
	// sureGuess is the least score at which a loose fit stands though the page shows the name's opposite.
	sureGuess = 0.7
	// orderBand is how far below the best a candidate may score and still be counted by "second" or by a count.
	orderBand = 0.25

	// Where a name comes from.
	fromText        = 1.0
	fromMainPart    = 0.97
	fromPlaceholder = 0.97
	fromAria        = 0.96
	fromCaption     = 0.93
	fromTooltip     = 0.93
	fromOtherPart   = 0.86
	fromOverruled   = 0.86 // An ARIA label or tooltip where visible text says something else.
	fromIconName    = 0.88
	fromIconShape   = 0.84
	fromValue       = 0.82
	fromIdentifier  = 0.8
	fromIconUse     = 0.72
	fromUnitText    = 0.74
	fromAddress     = 0.72
	fromGuessedIcon = 0.7
	fromClass       = 0.7

	// How well a word of the description is accounted for.
	bySameWord    = 1.0
	byCompound    = 0.98
	byPlural      = 0.93
	byInflection  = 0.82
	bySynonym     = 0.8
	byOtherName   = 0.8
	byContext     = 0.62
	byDistantText = 0.5

	// A name that says more than the description scores from partOfName to partOfName+partCoverage.
	partOfName   = 0.77
	partCoverage = 0.12
	scattered    = 0.93 // The words are there, but apart or in another order.

	// How well an element is of the kind that was named.
	sameKind    = 1.0
	nearKind    = 0.92
	looseKind   = 0.84
	distantKind = 0.72

	// How well an element suits what the step does.
	suited      = 1.0
	lessSuited  = 0.92
	hardlySuits = 0.8
	unsuited    = 0.68

	// Readings of a description: taking words as part of the name is tried first.
	perKindWord = 0.99
	perRelation = 0.99

	// Containers.
	holdsExactly = 1.0
	holdsWords   = 0.88
	plainAnchor  = 0.9 // The section's name is ordinary text, not a title.
	outerLevel   = 0.86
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
