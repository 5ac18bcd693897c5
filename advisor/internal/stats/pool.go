package stats

import (
	"math"
	"slices"
)

// medianEfficiency is the share of their freedom that variances keep when pooled by their median.
const medianEfficiency = 0.4

// Pool lets means measured on one machine share what they know of its noise, since three runs alone
// say almost nothing about it. A mean that was steadier than is typical is taken to have been lucky and
// gets the typical error; one that was less steady keeps its own.
func Pool(means []Estimate) []Estimate {
	var variances []float64
	var freedom float64
	for _, e := range means {
		if e.Freedom > 0 {
			variances = append(variances, e.StdErr*e.StdErr*(e.Freedom+1)/medianShare(e.Freedom))
			freedom += medianEfficiency * e.Freedom
		}
	}
	typical := Median(variances)
	pooled := slices.Clone(means)
	for i, e := range pooled {
		if e.Freedom > 0 && freedom > e.Freedom {
			pooled[i].StdErr = max(e.StdErr, math.Sqrt(typical/(e.Freedom+1)))
			pooled[i].Freedom = freedom
		}
	}
	return pooled
}

// medianShare is the median of a sample variance over the true one, by Wilson and Hilferty's approximation.
func medianShare(freedom float64) float64 {
	root := 1 - 2/(9*freedom)
	return root * root * root
}
