package search_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
)

func TestSweepMeasuresTheWholeGrid(t *testing.T) {
	m := newMachine(1, 0).with(speedups{"A": {1, 0.1, 2}, "B": {1, 1, 1.2}, "C": {1, 1}}).spelledOut()
	m.factors[2].NotApplicable = "the package has no Lookup"
	f := m.sweep(t, 3)

	wantAdvice(t, f, "A=2, B=2")
	wantVerdict(t, f, "A=0, B=0", result.Same)
	wantVerdict(t, f, "C=0", result.NotApplicable)
	if e := wantVerdict(t, f, "A=1, B=0", result.Slower); len(e.Samples) != 3 || e.Levels["A"] != "1" || math.Abs(e.Speedup-0.1) > 1e-9 {
		t.Errorf("a slow cell must still get its figures: %+v", e)
	}
	if swept := experiments(f, result.Sweep, result.EndToEnd); len(swept) != 9+1 || len(f.Factors) != 2 {
		t.Errorf("%d experiments on %d factors", len(swept), len(f.Factors))
	}
	for i, run := range f.Log {
		if strings.HasPrefix(run.Activity, "round") && run.Changes != nil && f.Log[i-1].Changes != nil && f.Log[i+1].Changes != nil {
			t.Errorf("run %d has no baseline run beside it", run.Run)
		}
	}
}

func TestSweepAnnouncesItsLength(t *testing.T) {
	m := newMachine(1, 0).with(speedups{"A": {1, 1, 1.06}}).spelledOut()
	var estimates []search.Estimate
	var runsBefore int
	var secondsBefore float64
	_, err := search.Sweep(t.Context(), m.job(), 4, func(e search.Estimate) {
		estimates, runsBefore, secondsBefore = append(estimates, e), len(m.trials), m.seconds
	})
	if err != nil || len(estimates) != 1 {
		t.Fatalf("%d announcements, error %v", len(estimates), err)
	}
	e, runs, seconds := estimates[0], len(m.trials)-runsBefore, m.seconds-secondsBefore
	if e.Settings != 3 || e.Runs != runs || math.Abs(e.Duration.Seconds()/seconds-1) > 0.05 || e.CutOff != 20*time.Second {
		t.Errorf("announced %+v, then made %d runs in %.1f s", e, runs, seconds)
	}
}

func TestSweepOfOneRunGivesNoInterval(t *testing.T) {
	f := newMachine(1, 0).with(speedups{"A": {1, 2}}).spelledOut().sweep(t, 1)
	wantAdvice(t, f, "")
	wantNote(t, f, "--runs 3")
	if e := wantVerdict(t, f, "A=1", result.Inconclusive); e.Gain != (result.Gain{Speedup: 2}) {
		t.Errorf("%+v", e.Gain)
	}
}

func TestSweepRefusesBeforeItRuns(t *testing.T) {
	m := quiet()
	if _, err := search.Sweep(t.Context(), m.job(), 0, nil); err == nil {
		t.Error("no error for 0 runs")
	}
	m.factors = []search.Factor{knob("A", 16), knob("B", 17)}
	if _, err := search.Sweep(t.Context(), m.job(), 3, nil); err == nil || !strings.Contains(err.Error(), "272 settings") {
		t.Errorf("error: %v", err)
	}
	if len(m.trials) > 0 {
		t.Errorf("%d runs", len(m.trials))
	}
}
