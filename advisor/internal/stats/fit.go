package stats

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

const (
	// assumedNoise stands in for the noise of a run until there are more runs than effects. It is
	// usual for a shared machine, and counts as much as assumedFreedom runs.
	assumedNoise   = 0.08
	assumedFreedom = 2
	// openMind widens the first priors, so that a large effect is not mistaken for noise.
	openMind = 0.1
	// doubt is the share of an effect's uncertainty that its prior keeps, so that an effect about
	// which little is known is not shrunk to nothing.
	doubt = 0.5
	// masking is the error, for each unit of log time that a run's slowest effect adds, of assuming that
	// its other effects still add up. What slows one stage down hides the changes to the others.
	masking = 0.3
	// refits is enough for the noise, the weights and the priors to settle.
	refits = 5
)

// Fit estimates one or more effects by Bayesian regression. Spread is the size of effect expected
// beforehand: a narrow one shrinks small effects towards zero, which suits decisions, and a wide one
// leaves them to the data, which suits quoted intervals. A large effect is barely shrunk by either.
func Fit(observations []Observation, effects int, spread float64) *Model {
	n := len(observations)
	f := fit{
		Model: &Model{
			effects: make([]float64, effects), covariance: make([]float64, effects*effects),
			variance: assumedNoise * assumedNoise,
		},
		observations: observations,
		weights:      slices.Repeat([]float64{1}, n),
		sound:        float64(n),
		priors:       slices.Repeat([]float64{openMind + spread*spread}, effects),
		presence:     make([]float64, n*effects),
		steady:       make([]float64, n*effects),
	}
	for i, o := range observations {
		for _, j := range o.Effects {
			f.row(f.presence, i)[j] = 1
		}
	}
	f.solve()
	for range refits {
		f.reweigh()
		for j, effect := range f.effects {
			f.priors[j] = spread*spread + effect*effect + doubt*f.Covariance(j, j)
		}
		f.solve()
	}
	return f.Model
}

// fit is a model in the making.
type fit struct {
	*Model
	observations []Observation
	// weights fall below 1 for runs that may have stalled, or whose effects may mask each other.
	weights []float64
	// sound is the likely number of runs that did not stall.
	sound float64
	// priors holds the variance of each effect before the runs.
	priors []float64
	walk   drift
	// presence has a row of zeros and ones for each observation, and steady is the part of it that
	// drift could not imitate.
	presence, steady []float64
}

func (f *fit) row(matrix []float64, i int) []float64 {
	return matrix[i*len(f.effects):][:len(f.effects)]
}

// solve finds the effects and their covariance by generalised least squares.
func (f *fit) solve() {
	effects := len(f.effects)
	f.walk = newDrift(f.observations, f.weights)
	f.walk.remove(f.steady, f.presence, effects)

	// The normal equations are built where their inverse will stand.
	clear(f.covariance)
	moments := make([]float64, effects)
	for i, o := range f.observations {
		steady := f.row(f.steady, i)
		floats.AddScaled(moments, f.weights[i]*o.LogTime, steady)
		for _, j := range o.Effects {
			floats.AddScaled(f.row(f.covariance, j), f.weights[i], steady)
		}
	}
	for j, prior := range f.priors {
		f.row(f.covariance, j)[j] += f.variance / prior
	}
	invert(f.covariance, effects)

	spare := f.sound - 1
	for j, prior := range f.priors {
		f.effects[j] = floats.Dot(f.row(f.covariance, j), moments)
		spare -= 1 - f.Covariance(j, j)/prior
	}
	f.freedom = assumedFreedom + max(spare, 0)
}

// reweigh estimates the noise, and judges each run by what all the others predict for it. Its own
// residual would not do: with nearly as many effects as runs, the fit bends to meet a stall.
func (f *fit) reweigh() {
	n := len(f.observations)
	if n < 2 {
		return
	}
	residuals, rest := make([]float64, n), make([]float64, n)
	for i, o := range f.observations {
		residuals[i] = o.LogTime - floats.Dot(f.row(f.presence, i), f.effects)
	}
	f.walk.remove(rest, residuals, 1)
	squares := assumedFreedom * assumedNoise * assumedNoise
	for i, weight := range f.weights {
		squares += weight * rest[i] * residuals[i]
	}
	f.variance = squares / f.freedom

	f.sound = 0
	for i, uncertainty := range f.walk.uncertainties() {
		steady := f.row(f.steady, i)
		for j, x := range steady {
			uncertainty += x * floats.Dot(f.row(f.covariance, j), steady)
		}
		// The share of its own residual that the run does not explain away.
		free := max(1-f.weights[i]*uncertainty, 1e-9)
		noise := f.variance + f.masked(f.observations[i])
		sound := soundChance(rest[i]/free, noise+f.variance*uncertainty/free)
		f.weights[i] = sound * f.variance / noise
		f.sound += sound
	}
}

// masked returns the variance that a run gains from holding slow effects together with others.
func (f *fit) masked(o Observation) float64 {
	if len(o.Effects) < 2 {
		return 0
	}
	var slowness float64
	for _, j := range o.Effects {
		slowness = max(slowness, f.effects[j])
	}
	return masking * masking * slowness * slowness
}

// invert inverts a symmetric matrix in place. The priors on its diagonal make it positive definite.
func invert(matrix []float64, n int) {
	root, _ := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: matrix})
	lapack64.Potri(root)
	for i := range n {
		for j := range i {
			matrix[i*n+j] = matrix[j*n+i]
		}
	}
}
