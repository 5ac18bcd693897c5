package search

// nearlyDone is where the fraction waits when a job outlasts its estimate.
const nearlyDone = 0.99

type progress struct {
	snapshot func() Findings
	// end is the elapsed time at which the job is expected to end, zero until there is an estimate.
	end      float64
	fraction float64
}

// expect revises the estimate of what is still to come.
func (l *lab) expect(ahead cost) {
	if runsLeft := l.total.runs - float64(l.runs); ahead.runs > runsLeft {
		ahead.seconds *= runsLeft / ahead.runs
	}
	l.progress.end = min(l.elapsed()+ahead.seconds, l.total.seconds)
}

// report is called before each run, by when the one before it has found its place in the findings.
func (l *lab) report(activity string) {
	if l.Observe == nil {
		return
	}
	p, elapsed := &l.progress, l.elapsed()
	if p.end > 0 {
		p.fraction = max(p.fraction, min(elapsed/p.end, nearlyDone))
	}
	l.Observe(Progress{
		Activity: activity, Runs: l.runs, Fraction: p.fraction,
		Remaining: duration(max(p.end-elapsed, 0)), Findings: p.snapshot,
	})
}

// finish reports the last run and returns the findings.
func (l *lab) finish() Findings {
	l.progress.end, l.progress.fraction = 0, 1
	l.report("done")
	return l.progress.snapshot()
}
