package search_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
)

var errDiskFull = errors.New("the disk is full")

type fault func(*search.Outcome) error

func fail(*search.Outcome) error { return errDiskFull }

func loseRow(o *search.Outcome) error {
	o.Run.RowsWritten--
	return nil
}

func slowDown(o *search.Outcome) error {
	o.Run.Seconds *= 50
	return nil
}

func alter(column string, sum int) fault {
	return func(o *search.Outcome) error {
		if o.Digest != nil {
			o.Digest.Columns[column] = uint64(100 + sum)
		}
		return nil
	}
}

func swapValues(o *search.Outcome) error {
	if o.Digest != nil {
		o.Digest.Rows += 1000
	}
	return nil
}

// when makes a fault strike every run whose changes include the given ones.
func (m *machine) when(changes string, f fault) *machine {
	m.tamper = func(trial search.Trial, o *search.Outcome) error {
		for change := range strings.SplitSeq(changes, ", ") {
			if !strings.Contains(trial.Changes.String(), change) {
				return nil
			}
		}
		return f(o)
	}
	return m
}

// once makes a fault strike only the first such run.
func once(f fault) fault {
	struck := false
	return func(o *search.Outcome) error {
		if struck {
			return nil
		}
		struck = true
		return f(o)
	}
}

var faults = map[string]struct {
	fault   fault
	verdict result.Verdict
	reason  string
}{
	"fails":        {fail, result.Broken, "the disk is full"},
	"loses a row":  {loseRow, result.Rejected, "999 rows"},
	"alters":       {alter("amount", 0), result.Rejected, "in amount"},
	"swaps values": {swapValues, result.Rejected, "in other rows"},
	"crawls":       {slowDown, result.Slower, "cut off"},
}

func TestTuneFindsTheCulprit(t *testing.T) {
	for name, test := range faults {
		t.Run(name, func(t *testing.T) {
			f := quiet().when("A=2", test.fault).tune(t, search.Limits{})
			wantAdvice(t, f, "B=1")
			e := wantVerdict(t, f, "A=2", test.verdict)
			if !strings.Contains(e.Reason, test.reason) || e.Speedup != 0 || (len(e.Samples) == 0) != (test.verdict == result.Broken) {
				t.Errorf("%+v", e)
			}
			if e := wantVerdict(t, f, "B=1", result.Faster); slices.ContainsFunc(e.Samples, func(s result.Sample) bool { return s.CutOff }) {
				t.Errorf("an innocent level has the culprit's samples: %+v", e.Samples)
			}
		})
	}
}

func TestSweepPassesOverAFaultyCell(t *testing.T) {
	for name, test := range faults {
		t.Run(name, func(t *testing.T) {
			m := newMachine(1, 0).with(speedups{"A": {1, 1.5, 2}}).spelledOut().when("A=2", test.fault)
			f := m.sweep(t, 3)
			wantAdvice(t, f, "A=1")
			if e := wantVerdict(t, f, "A=2", test.verdict); !strings.Contains(e.Reason, test.reason) || m.tried("A", 2) != 1 {
				t.Errorf("after %d runs: %+v", m.tried("A", 2), e)
			}
		})
	}
}

func TestLevelsThatClashAreNotRecommendedTogether(t *testing.T) {
	for name, test := range faults {
		t.Run(name, func(t *testing.T) {
			f := quiet().when("A=2, B=1", test.fault).tune(t, search.Limits{})
			advice := recommended(f).String()
			if advice == "" {
				// A clash that only a digest shows can stay hidden until the confirmation.
				wantVerdict(t, f, "A=2, B=1", result.Rejected)
			} else if advice != "A=2" && advice != "B=1" {
				t.Errorf("recommended %q", advice)
			}
		})
	}
}

func TestOneBadRunCondemnsNothing(t *testing.T) {
	f := quiet().when("A=2", once(slowDown)).tune(t, search.Limits{})
	wantAdvice(t, f, "A=2, B=1")

	f = quiet().when("A=2", once(fail)).tune(t, search.Limits{})
	wantAdvice(t, f, "A=2, B=1")
	wantNote(t, f, "the disk is full")
}

func TestRowsLostOnceAreNotForgiven(t *testing.T) {
	f := quiet().when("A=2", once(loseRow)).tune(t, search.Limits{})
	wantVerdict(t, f, "A=2", result.Rejected)
	if valueOf(recommended(f), "A") == 2 {
		t.Error("A=2 is recommended")
	}
}

func TestTheFinalCombinationIsDigested(t *testing.T) {
	m := quiet()
	job := m.job()
	job.Observe = func(p search.Progress) {
		if strings.HasPrefix(p.Activity, "confirming") {
			m.when("A=2", alter("amount", 0))
		}
	}
	f, err := search.Tune(t.Context(), job, search.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	wantAdvice(t, f, "")
	wantVerdict(t, f, "A=2, B=1", result.Rejected)
}

func TestLongShotsRunOnceAndAlone(t *testing.T) {
	m := newMachine(1, 0).with(speedups{"A": {1, 1.2}, "Long": {1, 0.02, 0.5, 3}})
	for i := range m.factors[1].Levels {
		m.factors[1].Levels[i].Stake = 0.1
	}
	f := m.tune(t, search.Limits{})
	wantAdvice(t, f, "A=1, Long=3")
	if e := wantVerdict(t, f, "Long=1", result.Slower); m.tried("Long", 1) != 1 || len(e.Samples[0].Changes) != 1 || e.Samples[0].Seconds > 3 {
		t.Errorf("%+v", e)
	}
	if e := wantVerdict(t, f, "Long=2", result.Slower); m.tried("Long", 2) != 1 || !covers(e.Gain, 0.5) {
		t.Errorf("%+v", e)
	}
}

func TestVolatileColumnsAreLeftOut(t *testing.T) {
	for name, runsAlike := range map[string]int{"in every run": 1, "only after the baseline": 12} {
		t.Run(name, func(t *testing.T) {
			m := quiet()
			m.tamper = func(trial search.Trial, o *search.Outcome) error {
				if valueOf(trial.Changes, "C") == 2 {
					return swapValues(o)
				}
				return alter("loaded", len(m.trials)/runsAlike)(o)
			}
			f := m.tune(t, search.Limits{})
			wantAdvice(t, f, "A=2, B=1")
			wantVerdict(t, f, "C=2", result.Rejected)
			if !slices.Equal(f.Baseline.VolatileColumns, []string{"loaded"}) {
				t.Errorf("volatile: %q", f.Baseline.VolatileColumns)
			}
		})
	}
}

func TestBaselineThatShufflesItsRows(t *testing.T) {
	m := quiet()
	m.tamper = func(_ search.Trial, o *search.Outcome) error {
		if o.Digest != nil {
			o.Digest.Rows = uint64(len(m.trials))
		}
		return nil
	}
	f := m.tune(t, search.Limits{})
	wantAdvice(t, f, "A=2, B=1")
	wantNote(t, f, "one column at a time")
}

func TestABadBaselineIsAnError(t *testing.T) {
	for _, test := range []struct {
		fault fault
		from  int
		want  string
	}{{fail, 1, "the disk is full"}, {fail, 3, "the disk is full"}, {fail, 20, "the disk is full"}, {loseRow, 3, "data that stands still"}} {
		for name, run := range jobs {
			m := quiet()
			m.tamper = func(_ search.Trial, o *search.Outcome) error {
				if len(m.trials) < test.from {
					return nil
				}
				return test.fault(o)
			}
			if f, err := run(t.Context(), m.job()); err == nil || !strings.Contains(err.Error(), test.want) || len(f.Recommendations) > 0 {
				t.Errorf("%s from run %d: error %v, want %q", name, test.from, err, test.want)
			}
		}
	}
}
