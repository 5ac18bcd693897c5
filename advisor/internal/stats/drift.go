package stats

// driftPerRun is the variance that the machine's speed gains from one run to the next, as a share of
// one run's own. Runs are in random order, so a wrong value costs precision but adds no bias.
const driftPerRun = 0.25

// drift models the machine's speed as a random walk from an unknown start. The walk that best explains
// a series solves a tridiagonal system, which drift holds in factored form.
type drift struct {
	weights []float64
	// ties[i] binds the walk at observation i to the one before: the further apart, the weaker.
	ties   []float64
	pivots []float64
}

func newDrift(observations []Observation, weights []float64) drift {
	n := len(observations)
	d := drift{weights: weights, ties: make([]float64, n+1), pivots: make([]float64, n)}
	for i := 1; i < n; i++ {
		d.ties[i] = 1 / (driftPerRun * float64(observations[i].Run-observations[i-1].Run))
	}
	for i := range n {
		d.pivots[i] = weights[i] + d.ties[i] + d.ties[i+1]
		if i > 0 {
			d.pivots[i] -= d.ties[i] * d.ties[i] / d.pivots[i-1]
		}
	}
	return d
}

// remove sets rest to what is left of series once the walk that best explains it is taken out.
func (d drift) remove(rest, series []float64) {
	var carried, walk float64
	for i, value := range series {
		rest[i] = (d.weights[i]*value + d.ties[i]*carried) / d.pivots[i]
		carried = rest[i]
	}
	for i := len(series) - 1; i >= 0; i-- {
		walk = rest[i] + d.ties[i+1]*walk/d.pivots[i]
		rest[i] = series[i] - walk
	}
}
