package view

import "strings"

// One profile has no interval, so these ratios are what it takes to call two readings different.
const (
	// exactMargin is for what is counted and not timed, where a smaller gap explains little.
	exactMargin = 1.25
	// steadyMargin is for loads, processors and memory, whose timings on a shared host wander by some 15% each.
	steadyMargin = 1.5
	// burstyMargin is for disks and links, whose speed also follows caches, credits and other users.
	burstyMargin = 2
)

// gauge says how to set two figures against each other. Its zero value makes no comparison.
type gauge struct {
	margin float64
	// lessIsBetter is set for times and burdens.
	lessIsBetter bool
	// floor is the burden below which one figure is as good as another.
	floor float64
	// isTimed is set if the ratio of two figures is that of the times that some work takes.
	isTimed bool
	// claim says what is worse on one side, with {} for the ratio. Without one, a difference is not a lead.
	claim string
}

// speed gauges a rate at which some work is done. The work ends in its verb: "Flushes take".
func speed(work string, margin float64) gauge {
	return gauge{margin: margin, isTimed: true, claim: phrase("%s {} as long", work)}
}

// delay gauges the time that one operation takes.
func delay(work string) gauge {
	g := speed(work, burstyMargin)
	g.lessIsBetter = true
	return g
}

func capacity(claim string) gauge { return gauge{margin: exactMargin, claim: claim} }

func burden(claim string, floor float64) gauge {
	return gauge{margin: burstyMargin, lessIsBetter: true, floor: floor, claim: claim}
}

func (r Reading) by(g gauge) Reading {
	r.gauge = g
	return r
}

// telling marks a text whose difference from another could explain a slow load.
func (r Reading) telling() Reading {
	r.gist = r.Text
	return r
}

func (r Reading) doubting(reason string) Reading {
	r.doubt = reason
	return r
}

// weigh returns the side with the worse figure, and by what ratio it is worse.
func (g gauge) weigh(a, b float64) (worse int, by float64) {
	a, b = max(a, g.floor, smallestFigure), max(b, g.floor, smallestFigure)
	if (a > b) != g.lessIsBetter {
		worse = 1
	}
	return worse, max(a, b) / min(a, b)
}

// times spells a ratio to two digits, all that two single readings can bear.
func times(by float64) string { return rounded(by) + "x" }

func (g gauge) say(by float64) string { return strings.Replace(g.claim, "{}", times(by), 1) }

// remark says in a word or three how the worse figure stands to the better.
func (g gauge) remark(by float64) string {
	switch {
	case g.isTimed:
		return times(by) + " as long"
	case g.lessIsBetter:
		return "higher"
	default:
		return "lower"
	}
}
