package search

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

const (
	// quotingSpread is so wide that a quoted interval rests on the runs alone.
	quotingSpread = 3
	// vague is the standard error, in log time, beyond which an interval would only echo that spread.
	vague = 0.5
	// steering widens an interval for what the model cannot see: an option that starts unluckily gets no
	// more runs to recover in. Without it, simulated 95% intervals cover only about 92% of the time.
	steering = 1.2
)

// addTo reports every option that was tried, in that order, and then the confirmation.
func (s *study) addTo(f *Findings) {
	tried := setting(s.options).without(s.untested()...)
	slices.SortFunc(tried, func(a, b *option) int { return cmp.Or(a.firstRun-b.firstRun, a.number-b.number) })
	if len(tried) == 0 {
		return
	}
	models := make([]model, len(s.passes))
	for i, p := range s.passes {
		models[i] = s.fitPass(p, quotingSpread)
	}
	for _, o := range tried {
		e := s.experiment(result.Screen, s.scope, setting{o})
		found, p := s.conclusionOn(o, models)
		found.writeTo(&e)
		e.Hypothesis = hypothesis(o, s.scope, p)
		e.Samples = s.samplesOf(o)
		e.Kept = s.confirmation != nil && s.choice.has(o)
		f.Experiments = append(f.Experiments, e)
	}
	if s.confirmation != nil {
		s.confirmation.addTo(f, s.Job)
	}
}

// conclusionOn compares an option with the package's own value, in the latest pass that can tell them apart.
func (s *study) conclusionOn(o *option, models []model) (conclusion, *pass) {
	if ruling := o.ruling; ruling.verdict != "" {
		return ruling, s.passes[0]
	}
	for i, p := range slices.Backward(s.passes) {
		if saving := models[i].saving(o, nil); saving.StdErr < vague && p.base.of(o.factor) == nil {
			saving.StdErr *= steering
			return conclude(saving, 1), p
		}
	}
	return undecided("too few runs to tell its effect from those of the changes tried with it"), s.passes[0]
}

// samplesOf returns the runs of an option, but for those that went wrong through no fault of its own.
func (s *study) samplesOf(o *option) []result.Sample {
	samples := []result.Sample{}
	for _, m := range s.measured {
		if m.setting.has(o) && (m.clean() || o.out) {
			samples = m.appendSample(samples)
		}
	}
	return samples
}
