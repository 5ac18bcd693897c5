package search_test

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
)

// quiet returns a machine without noise, on which A=2 doubles the speed and B=1 adds a fifth.
func quiet() *machine {
	return newMachine(1, 0).with(speedups{"A": {1, 1, 2}, "B": {1, 1.2}, "C": {1, 1, 1}})
}

func wantAdvice(t *testing.T, f search.Findings, want string) {
	t.Helper()
	if got := recommended(f).String(); got != want {
		t.Errorf("recommended %q, want %q; notes: %q", got, want, f.Notes)
	}
}

func wantNote(t *testing.T, f search.Findings, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(f.Notes, "\n"), part) {
		t.Errorf("no note says %q: %q", part, f.Notes)
	}
}

// wantVerdict returns the first experiment on the given changes.
func wantVerdict(t *testing.T, f search.Findings, changes string, verdict result.Verdict) result.Experiment {
	t.Helper()
	i := slices.IndexFunc(f.Experiments, func(e result.Experiment) bool { return e.Changes.String() == changes })
	if i < 0 {
		t.Fatalf("no experiment on %s", changes)
	}
	e := f.Experiments[i]
	if e.Verdict != verdict {
		t.Errorf("%s is %s (%+v, %q), want %s", changes, e.Verdict, e.Gain, e.Reason, verdict)
	}
	return e
}

func TestTuneRecommendsWhatItConfirmed(t *testing.T) {
	m := quiet()
	m.factors = append(m.factors, knob("D", 2))
	m.factors[3].NotApplicable = "the package has no Lookup"
	f := m.tune(t, search.Limits{})

	wantAdvice(t, f, "A=2, B=1")
	confirmed := wantVerdict(t, f, "A=2, B=1", result.Faster)
	if confirmed.Gain != f.Recommendations[0].Gain || len(confirmed.Samples) != 8 {
		t.Errorf("recommended %+v after %+v", f.Recommendations[0], confirmed)
	}
	screened := experiments(f, result.Screen, result.EndToEnd)
	if len(screened) != 6 {
		t.Errorf("%d screening experiments, want one for each of 5 levels and one for D", len(screened))
	}
	for _, e := range screened {
		if kept := e.Changes.String() == "A=2" || e.Changes.String() == "B=1"; e.Kept != kept {
			t.Errorf("%s: Kept = %v", e.Changes, e.Kept)
		}
		for _, sample := range e.Samples {
			if sample.Run >= confirmed.Samples[0].Run {
				t.Errorf("%s was chosen with run %d, which belongs to the confirmation", e.Changes, sample.Run)
			}
		}
	}
	if e := wantVerdict(t, f, "D=1", result.NotApplicable); e.Reason == "" || m.tried("D", 1) > 0 {
		t.Errorf("D was run %d times, reason %q", m.tried("D", 1), e.Reason)
	}
	if f.Baseline.Samples[0].Run != 2 {
		t.Error("the warm-up is a baseline sample")
	}
	if len(m.trials) > 60 || len(f.Notes) > 0 {
		t.Errorf("%d runs without noise or limits, notes %q", len(m.trials), f.Notes)
	}
}

func TestTuneWithoutFactors(t *testing.T) {
	f := newMachine(1, 0).with(nil).tune(t, search.Limits{})
	if f.Baseline == nil || len(f.Bottlenecks) != 1 || len(f.Experiments) > 0 {
		t.Errorf("findings: %+v", f)
	}
}

func TestTuneIsRepeatable(t *testing.T) {
	tune := func() string {
		text, err := json.Marshal(newMachine(7, 0.1).warehouse().tune(t, search.Limits{}))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if first, second := tune(), tune(); first != second {
		t.Error("one seed gave two results")
	}
}

func TestBottleneck(t *testing.T) {
	for name, test := range map[string]struct {
		flow      flow
		component string
		says      string
	}{
		"source":                    {flow{1, 0.2, 0.3}, "Read", "The limit is the source"},
		"transformation":            {flow{0.2, 1, 0.3}, "Look up", "with the transformations 1.00 s"},
		"no transformation":         {flow{0.2, 0, 1}, "Write", "200 ms and the whole flow"},
		"hidden behind its source":  {flow{0.7, 0.1, 1}, "Write", "the stages overlap"},
		"level with the source":     {flow{0.45, 0.1, 1}, "Write", "It is close"},
		"busier but adding nothing": {flow{1, 0.1, 1.02}, "Read", "The limit is the source"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(1, 0)
			m.flow = func(result.Changes) flow { return test.flow }
			b := m.tune(t, search.Limits{}).Bottlenecks[0]
			if b.Component != test.component || !strings.Contains(b.Summary, test.says) {
				t.Errorf("%+v, want %s and %q", b, test.component, test.says)
			}
			middle := slices.ContainsFunc(m.trials, func(trial search.Trial) bool { return trial.Through == result.Transformation })
			if middle != (test.flow.transformation > 0) {
				t.Errorf("timed the transformations: %v", middle)
			}
		})
	}
}

func TestTuneAcrossStages(t *testing.T) {
	for name, test := range map[string]struct {
		source, destination float64
		read, write         speedups
		want                string
	}{
		"a bottleneck hides a knob":   {0.5, 1, speedups{"Read": {1, 2}}, speedups{"Write": {1, 5}}, "Read=1, Write=1"},
		"neither knob helps alone":    {1, 1, speedups{"Read": {1, 2}}, speedups{"Write": {1, 2}}, "Read=1, Write=1"},
		"a gain makes another idle":   {0.25, 1, nil, speedups{"Write": {1, 5}, "Other": {1, 1.5}}, "Write=1"},
		"a gain of fifty times":       {0.01, 1, nil, speedups{"Write": {1, 50}}, "Write=1"},
		"a knob of the idle stage":    {0.3, 1, speedups{"Read": {1, 2}}, speedups{"Write": {1, 2}}, "Write=1"},
		"a slow level hides the rest": {0.5, 1, speedups{"Read": {1, 0.22}}, speedups{"Write": {1, 1.25}}, "Write=1"},
	} {
		t.Run(name, func(t *testing.T) {
			var found rate
			for seed := range uint64(seeds / 10) {
				m := newMachine(seed, 0.05)
				m.factors = []search.Factor{knob("Read", 2, result.Source), knob("Write", 2, result.Destination), knob("Other", 2)}
				m.flow = func(c result.Changes) flow {
					return flow{source: test.source / test.read.of(c), destination: test.destination / test.write.of(c)}
				}
				found.add(recommended(m.tune(t, search.Limits{})).String() == test.want)
			}
			found.expect(t, "tunes that recommend exactly "+test.want, 80, 100)
		})
	}
}

func TestTuneFollowsTheBottleneck(t *testing.T) {
	m := newMachine(1, 0)
	m.factors = []search.Factor{knob("Read", 2, result.Source), knob("Write", 2, result.Destination)}
	read, write := speedups{"Read": {1, 1.2}}, speedups{"Write": {1, 10}}
	m.flow = func(c result.Changes) flow { return flow{source: 0.25 / read.of(c), destination: 1 / write.of(c)} }
	f := m.tune(t, search.Limits{})

	var got []string
	for _, b := range f.Bottlenecks {
		got = append(got, b.After.String()+" "+string(b.Stage))
	}
	for _, e := range experiments(f, result.Screen, result.EndToEnd) {
		got = append(got, e.Hypothesis)
	}
	want := []string{
		" destination", "Write=1 source",
		"75% of the time goes to the destination. It may help.",
		"With Write=1 in force, 100% of the time goes to the source. It may help.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPipelineGainIsNoRecommendation(t *testing.T) {
	m := newMachine(1, 0).warehouse()
	f := m.tune(t, search.Limits{Budget: 85 * time.Second})
	wantAdvice(t, f, "Indexes=1")
	confirmed := experiments(f, result.Confirm, result.Pipeline)
	if len(confirmed) != 1 || confirmed[0].Verdict != result.Faster || valueOf(confirmed[0].Changes, "Columns") != 1 {
		t.Errorf("confirmed without the destination: %+v", confirmed)
	}
	for _, trial := range m.trials {
		if trial.Through != result.Destination && (trial.Digest || valueOf(trial.Changes, "Commit") > 0) {
			t.Errorf("needless: %+v", trial)
		}
	}
}

func TestTinyRunsEndSoon(t *testing.T) {
	for seed := range uint64(seeds / 50) {
		m := newMachine(seed, 0.4).warehouse()
		m.setUp, m.digest = 0.005, 0.001
		m.flow = func(result.Changes) flow { return flow{0.001, 0.001, 0.003} }
		f := m.tune(t, search.Limits{Budget: 85 * time.Second})
		wantNote(t, f, "more rows")
		if cut := slices.ContainsFunc(f.Log, func(r result.LoggedRun) bool { return r.CutOff }); cut || m.seconds > 10 {
			t.Errorf("seed %d: %.1f s, cut off: %v", seed, m.seconds, cut)
		}
	}
}

func TestLimitsAreKept(t *testing.T) {
	for size := 1; size <= 100; size += 1 + size/10 {
		m := newMachine(uint64(size), 0.15).warehouse()
		if m.tune(t, search.Limits{MaxRuns: size}); len(m.trials) > size {
			t.Errorf("%d runs, want at most %d", len(m.trials), size)
		}
		m = newMachine(uint64(size), 0.15).warehouse()
		if m.tune(t, search.Limits{Budget: time.Duration(size) * time.Second}); m.seconds > float64(size) {
			t.Errorf("%.2f s, want at most %d", m.seconds, size)
		}
	}
}

func TestTightLimitsNameWhatWouldDo(t *testing.T) {
	for _, limits := range []search.Limits{
		{MaxRuns: 2}, {MaxRuns: 26}, {Budget: 3 * time.Second}, {Budget: 25 * time.Second},
		{Budget: 10 * time.Minute, Spent: 575 * time.Second},
	} {
		f := newMachine(1, 0).warehouse().tune(t, limits)
		wantNote(t, f, "Not tested: ")
		flag := regexp.MustCompile(`whole job: --(budget|max-runs) (\w+) would do`).FindStringSubmatch(strings.Join(f.Notes, "\n"))
		if flag == nil {
			t.Fatalf("%+v: notes %q", limits, f.Notes)
		}
		ample := search.Limits{Spent: limits.Spent}
		ample.MaxRuns, _ = strconv.Atoi(flag[2])
		ample.Budget, _ = time.ParseDuration(flag[2])
		f = newMachine(1, 0).warehouse().tune(t, ample)
		wantAdvice(t, f, "Indexes=1")
		if notes := strings.Join(f.Notes, "\n"); strings.Contains(notes, "whole job") {
			t.Errorf("%s did not do: %s", flag[0], notes)
		}
	}
}

func TestTightLimitsTestTheMostPromising(t *testing.T) {
	m := newMachine(1, 0).warehouse()
	m.factors[7].Levels[1].Stake = 3
	f := m.tune(t, search.Limits{MaxRuns: 26})
	wantAdvice(t, f, "Indexes=1")
	wantNote(t, f, "confirming pairs instead of 8")
}

type stuckRunner struct{}

func (stuckRunner) Run(ctx context.Context, _ search.Trial) (search.Outcome, error) {
	<-ctx.Done()
	return search.Outcome{}, ctx.Err()
}

func TestBudgetStopsAStuckSetUp(t *testing.T) {
	f, err := search.Tune(t.Context(), search.Job{Runner: stuckRunner{}}, search.Limits{Budget: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	wantNote(t, f, "not one run finished")
}

// jobs holds the two ways to run a machine to its end.
var jobs = map[string]func(context.Context, search.Job) (search.Findings, error){
	"tune": func(ctx context.Context, job search.Job) (search.Findings, error) {
		return search.Tune(ctx, job, search.Limits{})
	},
	"sweep": func(ctx context.Context, job search.Job) (search.Findings, error) {
		job.Factors = job.Factors[:2]
		return search.Sweep(ctx, job, 2, nil)
	},
}

func TestCancelAtAnyRun(t *testing.T) {
	for name, run := range jobs {
		t.Run(name, func(t *testing.T) {
			whole := quiet()
			if _, err := run(t.Context(), whole.job()); err != nil {
				t.Fatal(err)
			}
			for last := 1; last <= len(whole.trials); last++ {
				ctx, cancel := context.WithCancel(t.Context())
				m := quiet()
				m.tamper = func(search.Trial, *search.Outcome) error {
					if len(m.trials) == last {
						cancel()
					}
					return ctx.Err()
				}
				f, err := run(ctx, m.job())
				cancel()
				if !errors.Is(err, context.Canceled) || len(f.Log) != last-1 || len(f.Recommendations) > 0 {
					t.Fatalf("cancelled in run %d: %v, %d runs kept, advice %q", last, err, len(f.Log), recommended(f))
				}
				if _, err := json.Marshal(f); err != nil {
					t.Fatalf("cancelled in run %d: %v", last, err)
				}
				if last > len(whole.trials)-16 {
					wantNote(t, f, "A=2, B=1 looked promising")
				}
			}
		})
	}
}

func TestProgressHoldsEveryRun(t *testing.T) {
	for name, run := range jobs {
		t.Run(name, func(t *testing.T) {
			m := quiet()
			job := m.job()
			var last search.Progress
			calls := 0
			job.Observe = func(p search.Progress) {
				f := p.Findings()
				if p.Runs != calls || len(f.Log) != calls || p.Activity == "" || p.Fraction < last.Fraction || p.Remaining < 0 {
					t.Fatalf("call %d: %+v with %d runs logged", calls, p, len(f.Log))
				}
				if calls > 1 && m.trials[calls-1].Through == result.Destination && !sampled(f, calls) {
					t.Errorf("run %d (%s) is nobody's sample", calls, last.Activity)
				}
				last, calls = p, calls+1
			}
			if _, err := run(t.Context(), job); err != nil {
				t.Fatal(err)
			}
			if last.Runs != len(m.trials) || last.Fraction != 1 {
				t.Errorf("ended with %+v after %d runs", last, len(m.trials))
			}
		})
	}
}

func sampled(f search.Findings, run int) bool {
	samples := slices.Clone(f.Baseline.Samples)
	for _, e := range f.Experiments {
		samples = append(samples, e.Samples...)
	}
	return slices.ContainsFunc(samples, func(s result.Sample) bool { return s.Run == run })
}
