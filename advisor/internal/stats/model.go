package stats

import "math"

// None stands for the absence of an effect.
const None = -1

// Observation is one run in which several effects may be present.
type Observation struct {
	// Run is its place in time. It must increase from one observation to the next.
	Run int
	// Effects are numbered from 0.
	Effects []int
	LogTime float64
}

// Model explains log time as the sum of the effects present, a slow drift, noise, and a few stalls.
type Model struct {
	effects []float64
	// covariance is a full matrix by rows, in units of variance.
	covariance []float64
	variance   float64
	freedom    float64
}

// Noise is the standard deviation of one run's log time, drift and stalls aside.
func (m *Model) Noise() float64 { return math.Sqrt(m.variance) }

// Saving estimates the log time saved by having one effect in place of another. Either may be None.
func (m *Model) Saving(effect, inPlaceOf int) Estimate {
	variance := m.Covariance(effect, effect) + m.Covariance(inPlaceOf, inPlaceOf) - 2*m.Covariance(effect, inPlaceOf)
	return Estimate{Mean: m.effect(inPlaceOf) - m.effect(effect), StdErr: math.Sqrt(max(variance, 0)), Freedom: m.freedom}
}

// Covariance says how the errors of two effects go together. Either may be None.
func (m *Model) Covariance(a, b int) float64 {
	if a == None || b == None {
		return 0
	}
	return m.variance * m.covariance[a*len(m.effects)+b]
}

func (m *Model) effect(j int) float64 {
	if j == None {
		return 0
	}
	return m.effects[j]
}
