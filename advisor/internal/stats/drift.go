package stats

import "slices"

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

// remove sets rest to what is left of some series once the walk that best explains each is taken out.
// Both are matrices with a row for each observation and a column for each of the series.
func (d drift) remove(rest, series []float64, columns int) {
	walk := make([]float64, columns)
	for i, pivot := range d.pivots {
		own, carried := d.weights[i]/pivot, d.ties[i]/pivot
		for j, value := range series[i*columns:][:columns] {
			walk[j] = own*value + carried*walk[j]
		}
		copy(rest[i*columns:], walk)
	}
	for i, pivot := range slices.Backward(d.pivots) {
		carried, row := d.ties[i+1]/pivot, rest[i*columns:][:columns]
		for j, value := range series[i*columns:][:columns] {
			walk[j] = row[j] + carried*walk[j]
			row[j] = value - walk[j]
		}
	}
}

// uncertainties returns the variance of the walk at each observation, as a share of one run's.
func (d drift) uncertainties() []float64 {
	variances := make([]float64, len(d.pivots))
	var next float64
	for i, pivot := range slices.Backward(d.pivots) {
		carried := d.ties[i+1] / pivot
		next = 1/pivot + carried*carried*next
		variances[i] = next
	}
	return variances
}
