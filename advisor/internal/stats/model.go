package stats

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

const (
	// assumedNoise stands in for the noise of a run until there are more runs than effects. It is on
	// the high side of a shared machine's, and counts as much as assumedFreedom runs.
	assumedNoise   = 0.1
	assumedFreedom = 2
	// outlierDistance is how many typical residuals a run may lie from the fit and keep its full weight.
	outlierDistance = 2.5
	// refits is enough for the noise and the weights to settle.
	refits = 6
)

// None stands for the absence of an effect in Model.Saving.
const None = -1

// Observation is one run in which several effects may be present.
type Observation struct {
	// Run is its place in time. It must increase from one observation to the next.
	Run int
	// Effects are numbered from 0.
	Effects []int
	LogTime float64
}

// Model explains log time as the sum of the effects present, a slow drift, and noise with outliers.
type Model struct {
	effects *mat.VecDense
	// covariance is in units of variance.
	covariance *mat.SymDense
	variance   float64
	freedom    float64
}

// Fit estimates one or more effects by Bayesian regression. Spread is the size of effect expected
// beforehand: a narrow one shrinks small effects towards zero, which suits decisions, and a wide one
// leaves them to the data, which suits quoted intervals. A large effect is barely shrunk by either.
func Fit(observations []Observation, effects int, spread float64) *Model {
	m := &Model{
		effects:    mat.NewVecDense(effects, nil),
		covariance: mat.NewSymDense(effects, nil),
		variance:   assumedNoise * assumedNoise,
	}
	weights := filled(len(observations), 1)
	// Starting wide keeps a large effect from being mistaken for noise.
	priors := filled(effects, 1+spread*spread)
	for range refits {
		walk := newDrift(observations, weights)
		m.solve(observations, walk, priors)
		m.reweigh(observations, walk)
		for j := range priors {
			priors[j] = spread*spread + m.effects.AtVec(j)*m.effects.AtVec(j)
		}
	}
	m.solve(observations, newDrift(observations, weights), priors)
	return m
}

// Noise is the standard deviation of one run's log time, drift and outliers aside.
func (m *Model) Noise() float64 { return math.Sqrt(m.variance) }

// Saving estimates the log time saved by having one effect in place of another. Either may be None.
func (m *Model) Saving(effect, inPlaceOf int) Estimate {
	var mean, variance float64
	if effect != None {
		mean -= m.effects.AtVec(effect)
		variance += m.covariance.At(effect, effect)
	}
	if inPlaceOf != None {
		mean += m.effects.AtVec(inPlaceOf)
		variance += m.covariance.At(inPlaceOf, inPlaceOf)
	}
	if effect != None && inPlaceOf != None {
		variance -= 2 * m.covariance.At(effect, inPlaceOf)
	}
	return Estimate{Mean: mean, StdErr: math.Sqrt(max(variance, 0) * m.variance), Freedom: assumedFreedom + m.freedom}
}

// solve finds the effects and their covariance by generalised least squares.
func (m *Model) solve(observations []Observation, walk drift, priors []float64) {
	n := len(observations)
	presence, rest := make([]float64, len(priors)*n), make([]float64, n)
	for i, o := range observations {
		for _, j := range o.Effects {
			presence[j*n+i] = 1
		}
	}
	// The normal equations are built where their inverse will stand.
	normal := m.covariance.RawSymmetric()
	clear(normal.Data)
	moments := make([]float64, len(priors))
	for j, prior := range priors {
		row := normal.Data[j*normal.Stride:]
		row[j] = m.variance / prior
		walk.remove(rest, presence[j*n:][:n])
		for i, o := range observations {
			weighted := walk.weights[i] * rest[i]
			moments[j] += weighted * o.LogTime
			for _, k := range o.Effects {
				row[k] += weighted
			}
		}
	}
	invert(normal)
	m.effects.MulVec(m.covariance, mat.NewVecDense(len(moments), moments))

	m.freedom = float64(n - 1)
	for j, prior := range priors {
		m.freedom -= 1 - m.variance*m.covariance.At(j, j)/prior
	}
	m.freedom = max(m.freedom, 0)
}

// reweigh estimates the noise from the residuals, and lowers the weights of the runs that lie far out.
func (m *Model) reweigh(observations []Observation, walk drift) {
	n := len(observations)
	residuals, rest := make([]float64, n), make([]float64, n)
	for i, o := range observations {
		residuals[i] = o.LogTime
		for _, j := range o.Effects {
			residuals[i] -= m.effects.AtVec(j)
		}
	}
	walk.remove(rest, residuals)
	squares := assumedFreedom * assumedNoise * assumedNoise
	for i := range n {
		squares += walk.weights[i] * rest[i] * residuals[i]
	}
	m.variance = squares / (assumedFreedom + m.freedom)

	// Residuals are smaller than the noise by the share of it that the effects have absorbed.
	far := outlierDistance * outlierDistance * m.variance * (m.freedom + 1) / float64(n)
	for i := range n {
		walk.weights[i] = far / max(far, rest[i]*rest[i])
	}
}

// invert inverts a matrix in place. The priors on its diagonal make it positive definite.
func invert(a blas64.Symmetric) {
	root, _ := lapack64.Potrf(a)
	lapack64.Potri(root)
}

func filled(n int, value float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value
	}
	return values
}
