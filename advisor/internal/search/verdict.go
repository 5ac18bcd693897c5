package search

import (
	"fmt"
	"math"

	"github.com/ssistune/ssistune/advisor/internal/stats"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	confidence = 0.95
	// sameWithin is the difference below which nobody would change a package.
	sameWithin = 0.05
	// cutOffSlack allows for noise in a bound that rests on a single run.
	cutOffSlack = 1.5
)

// conclusion is what the runs of an experiment showed.
type conclusion struct {
	result.Gain
	verdict result.Verdict
	reason  string
}

// conclude turns an estimate of the log time saved into a gain and a verdict. The interval holds
// together with those of the other comparisons made, by Bonferroni's correction.
func conclude(saving stats.Estimate, comparisons int) conclusion {
	low, high := saving.Interval(1 - (1-confidence)/float64(comparisons))
	c := conclusion{Gain: result.Gain{Speedup: math.Exp(saving.Mean), Low: math.Exp(low), High: math.Exp(high)}}
	switch {
	case c.Low >= 1-sameWithin && c.High <= 1+sameWithin:
		c.verdict = result.Same
	case c.Low > 1:
		c.verdict = result.Faster
	case c.High < 1:
		c.verdict = result.Slower
	default:
		c.verdict = result.Inconclusive
	}
	return c
}

func undecided(reason string) conclusion {
	return conclusion{verdict: result.Inconclusive, reason: reason}
}

// lostTo concludes from a run that was cut off, which bounds the gain only from above.
func lostTo(referenceSeconds float64, cut measurement) conclusion {
	c := undecided(fmt.Sprintf("cut off after %s, against %s without it", units.Seconds(cut.Seconds), units.Seconds(referenceSeconds)))
	if c.High = cutOffSlack * referenceSeconds / cut.Seconds; c.High < 1 {
		c.verdict = result.Slower
	}
	return c
}

func (c conclusion) writeTo(e *result.Experiment) {
	e.Gain, e.Verdict, e.Reason = c.Gain, c.verdict, c.reason
}

// experiment starts the record of one setting.
func (j Job) experiment(phase result.Phase, scope result.Scope, s setting) result.Experiment {
	e := result.Experiment{
		Phase: phase, Scope: scope, Changes: s.changes(), Levels: s.labels(),
		Samples: []result.Sample{}, Evidence: j.Evidence,
	}
	if j.EvidenceOf != nil {
		e.Evidence = j.EvidenceOf(e.Changes)
	}
	return e
}
