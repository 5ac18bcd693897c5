package search_test

import (
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
)

func TestDisturbedRunsAreFlaggedAndDoNotSpeakForTheLoad(t *testing.T) {
	m := newMachine(1, 0).with(speedups{"A": {1, 2}})
	job := m.job()
	job.Host, job.Epoch = &result.Host{CPU: result.CPU{LogicalCores: 2}}, time.Unix(-10, 0)
	// Alone, the load fills both cores. A neighbour is busy in all but every third run.
	m.tamper = func(_ search.Trial, o *search.Outcome) error {
		o.Started, o.Usage = job.Now(), &result.Usage{OwnCores: new(1.9), OtherCores: new(0.0)}
		if len(m.trials)%3 != 0 {
			o.Usage = &result.Usage{OwnCores: new(0.5), OtherCores: new(0.8)}
		}
		return nil
	}
	f, err := search.Tune(t.Context(), job, search.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	previous := 10.0
	for _, run := range f.Log {
		if run.Disturbed != (run.Run%3 != 0) || run.StartSeconds <= previous {
			t.Errorf("run %d: disturbed %v, started at %v", run.Run, run.Disturbed, run.StartSeconds)
		}
		previous = run.StartSeconds
	}
	if s := f.Bottlenecks[0].Saturation; s == nil || s.Resource != result.CPUResource {
		t.Errorf("got %+v", s)
	}
}
