package advisor

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/hostrule"
	"github.com/ssistune/ssistune/advisor/internal/knob"
	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/internal/watch"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/workloads"
)

// measure runs a tune or a sweep of the open workload, and keeps the observer up to date.
func (w *work) measure(ctx context.Context, factors []search.Factor, run func(context.Context, search.Job) (search.Findings, error)) (*result.Result, error) {
	if w.rows() == 0 {
		return nil, fmt.Errorf("%s: there are no rows to load, so there is nothing to measure", w.Target)
	}
	if to := w.Workload.To; to != "" && to != workloads.Discard {
		w.note(fmt.Sprintf("The runs loaded new, empty databases beside %s. Its own rows and indexes played no part, and it was not changed.", to))
	}
	if err := w.profileHost(ctx); err != nil {
		return w.finish(err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	timeline := watch.StartTimeline(w.result.Started)
	defer timeline.Stop()
	var unrecorded error
	findings, err := run(ctx, search.Job{
		Runner: runner.Engine{Package: w.pkg}, Factors: factors, Evidence: result.EngineEvidence, Seed: rand.Uint64(),
		EvidenceOf: func(changes result.Changes) result.Evidence { return knob.Evidence(w.pkg, changes) },
		Epoch:      w.result.Started, Host: w.result.Host,
		Observe: func(p search.Progress) {
			w.announce(Progress{p.Activity, p.Runs, p.Fraction, p.Remaining})
			if w.Observer.Record != nil && p.Runs > 0 && unrecorded == nil {
				if unrecorded = w.Observer.Record(new(w.with(p.Findings(), timeline))); unrecorded != nil {
					stop()
				}
			}
		},
	})
	if usage.Is(err) {
		return nil, err
	}
	w.result = w.with(findings, timeline)
	return w.finish(cmp.Or(unrecorded, err))
}

// with returns the result so far with some findings added.
func (w *work) with(f search.Findings, timeline *watch.Timeline) result.Result {
	r := w.result
	r.Seconds = time.Since(r.Started).Seconds()
	r.Run, r.Baseline, r.Bottlenecks, r.Factors = f.Run, f.Baseline, f.Bottlenecks, f.Factors
	// These two are written even when empty, since that is an answer.
	r.Experiments = append([]result.Experiment{}, f.Experiments...)
	r.Recommendations = append([]result.Recommendation{}, f.Recommendations...)
	for i := range r.Recommendations {
		knob.Advise(&r.Recommendations[i], w.pkg)
	}
	r.Notes = slices.Concat(f.Notes, r.Notes)
	if f.Run != nil {
		r.Notes = append(knob.BufferCaveats(w.pkg, f.Run.RowsRead, f.Experiments), r.Notes...)
	}
	r.Log, r.Timeline = f.Log, timeline.Moments()
	watch.MarkShortRuns(&r)
	r.Findings = hostrule.CheckThroughout(r.Host, r.Timeline)
	return r
}
