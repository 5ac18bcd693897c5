package search

import (
	"math"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/stats"
	"github.com/ssistune/ssistune/advisor/result"
)

// comparison sets a candidate's runs against neighbouring runs without its changes.
type comparison struct {
	setting setting
	// runs[i] is the neighbour of references[i]. Either may be one ahead while a pair is under way.
	runs, references []measurement
}

// pairs counts the complete pairs.
func (c *comparison) pairs() int { return min(len(c.runs), len(c.references)) }

// saving estimates the log time saved. It needs a complete pair and no fault.
func (c *comparison) saving() stats.Estimate {
	ratios := make([]float64, c.pairs())
	for i := range ratios {
		ratios[i] = math.Log(c.references[i].Seconds / c.runs[i].Seconds)
	}
	return stats.TrimmedMean(ratios)
}

// obstacle returns the conclusion that stands in place of an interval, if a run forces one.
func (c *comparison) obstacle() (conclusion, bool) {
	var cut []measurement
	for _, m := range c.runs {
		if m.faulty() {
			return m.fault, true
		}
		if m.CutOff {
			cut = append(cut, m)
		}
	}
	switch {
	case len(cut) <= stats.Trimmed(c.pairs()):
		// The true time of a run that is trimmed away does not matter.
		return conclusion{}, false
	case len(cut) == len(c.runs) && len(c.references) > 0:
		return lostTo(medianSeconds(c.references), cut[0]), true
	default:
		return undecided("a run stalled and was cut off"), true
	}
}

func (c *comparison) samples() []result.Sample {
	samples := []result.Sample{}
	for _, m := range c.runs {
		samples = m.appendSample(samples)
	}
	return samples
}

// digested tells whether the candidate's rows have been compared in full.
func (c *comparison) digested() bool {
	return slices.ContainsFunc(c.runs, func(m measurement) bool { return m.outcome.Digest != nil })
}
