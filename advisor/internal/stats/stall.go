package stats

import "math"

// A stall is a run that something else on the machine held up. The figures are rough, in log time: all
// that matters is that stalls are rare, vary widely, and mostly add time.
const (
	stallChance = 0.05
	stallMean   = 0.4
	stallSpread = 0.3
	// leastSound keeps every run's weight positive.
	leastSound = 1e-3
)

// soundChance returns the chance that a run did not stall, given by how much it outlasted its prediction
// and the variance of that figure.
func soundChance(surprise, variance float64) float64 {
	stalled, beyond := variance+stallSpread*stallSpread, surprise-stallMean
	likelihoods := math.Sqrt(variance/stalled) * math.Exp((surprise*surprise/variance-beyond*beyond/stalled)/2)
	return max(1/(1+likelihoods*stallChance/(1-stallChance)), leastSound)
}
