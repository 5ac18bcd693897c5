package search

import (
	"context"
	"errors"

	"github.com/ssistune/ssistune/advisor/result"
)

// Tune takes a baseline, locates the bottleneck, screens the factors and confirms the best setting.
// With an error, that of ctx too, it still returns what it has found.
func Tune(ctx context.Context, job Job, limits Limits) (Findings, error) {
	t := &tuning{}
	t.lab = newLab(job, limits, t.snapshot)
	for _, f := range job.applicable() {
		t.options = append(t.options, f.options()...)
	}
	err := t.run(ctx)
	t.noteLooseEnds(errors.Is(err, errSpent), unlessSpent(err) != nil)
	return t.finish(), unlessSpent(err)
}

// tuning is one call of Tune.
type tuning struct {
	*lab
	options []*option
	// diagnosis is the baseline's. It and the studies are nil until the job gets that far.
	diagnosis       *diagnosis
	whole, pipeline *study
}

func (t *tuning) run(ctx context.Context) (err error) {
	if err := t.takeBaseline(ctx); err != nil {
		return err
	}
	t.expect(t.usualPrice(len(t.options), t.baselineSeconds()))
	if t.diagnosis, err = t.decompose(ctx, nil, t.baseline); err != nil {
		return err
	}
	t.whole = newStudy(t.lab, result.EndToEnd, t.options, t.baseline, t.diagnosis)
	t.whole.after, t.whole.setAside = t.pipelinePrice()
	if err := t.whole.run(ctx); err != nil {
		return err
	}
	return t.studyPipeline(ctx)
}

// usualPrice is what a study of some options tends to cost, with runs of the given length.
func (l *lab) usualPrice(options int, seconds float64) cost {
	return l.price(seconds).times(runsUsual*options + 2*fullPairs)
}

// diagnoses returns the bottlenecks located so far.
func (t *tuning) diagnoses() []*diagnosis {
	var diagnoses []*diagnosis
	if t.diagnosis != nil {
		diagnoses = append(diagnoses, t.diagnosis)
	}
	if t.whole != nil {
		diagnoses = append(diagnoses, t.whole.diagnoses...)
	}
	return diagnoses
}

func (t *tuning) snapshot() Findings {
	f := t.findings()
	for _, d := range t.diagnoses() {
		f.Bottlenecks = append(f.Bottlenecks, d.Bottleneck)
	}
	for _, s := range []*study{t.whole, t.pipeline} {
		if s != nil {
			s.addTo(&f)
		}
	}
	f.Experiments = append(f.Experiments, t.inapplicable(result.Screen)...)
	return f
}
