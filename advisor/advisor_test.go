package advisor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/knob"
	"github.com/ssistune/ssistune/advisor/internal/runner"
	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/workloads"
)

func TestTheDefaultWorkloadTestsEveryKindOfKnob(t *testing.T) {
	w, err := begin(Job{Workload: workloads.Options{Scale: 0.002}}, "tune")
	if err != nil {
		t.Fatal(err)
	}
	defer w.close()
	situation, err := w.openSized(t.Context(), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range knob.Hypotheses(situation) {
		if f.NotApplicable == "" {
			got = append(got, f.Name)
		}
	}
	want := []string{"Buffer size", "EngineThreads", "RunInOptimizedMode", "FastLoad", "MaxInsertCommitSize", "LookupCache", "SelectColumns", "Indexes"}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALargeFileIsSampledAndTheResultSaysSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.csv")
	if err := os.WriteFile(path, []byte("n,m\n"+strings.Repeat("1,2\n", 2*trialRows)), 0o600); err != nil {
		t.Fatal(err)
	}
	w, err := begin(Job{Target: path, Workload: workloads.Options{To: workloads.Discard}, CommandLine: []string{"tune"}}, "tune")
	if err != nil {
		t.Fatal(err)
	}
	// No machine is fast enough to get more than the least sample for so short a run.
	situation, err := w.openSized(t.Context(), time.Nanosecond)
	if err != nil {
		t.Fatal(err)
	}
	r := w.result
	if !situation.Sampled || r.Data != "its first 30,000 rows" || fmt.Sprint(r.Reproduce) != "[tune --rows 30000]" || !strings.Contains(fmt.Sprint(r.Notes), "Only the first") {
		t.Errorf("sampled %v, data %q, command %q, notes %q", situation.Sampled, r.Data, r.Reproduce, r.Notes)
	}
}

func TestEachRunIsRecordedUntilThatFails(t *testing.T) {
	errFull := errors.New("the disk is full")
	var recorded []int
	r, err := Sweep(t.Context(), Job{
		Target: "tpch:q1", Workload: workloads.Options{Scale: 0.001, Out: t.TempDir()}, Settings: []string{"EngineThreads=3,4"},
		Observer: Observer{Record: func(r *result.Result) error {
			if recorded = append(recorded, len(r.Log)); len(recorded) == 4 {
				return errFull
			}
			return nil
		}},
	}, 100)
	if !errors.Is(err, errFull) || r.Status != result.Failed || !slices.Equal(recorded, []int{1, 2, 3, 4}) {
		t.Errorf("recorded %v, then %s with %v", recorded, r.Status, err)
	}
}

func TestWhatCannotFitInMemoryIsNotRun(t *testing.T) {
	w, err := begin(Job{Target: "tpch:copy", Workload: workloads.Options{Scale: 0.005, Out: t.TempDir()}}, "tune")
	if err != nil {
		t.Fatal(err)
	}
	defer w.close()
	situation, err := w.openSized(t.Context(), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	room := runner.Room{Package: w.pkg, Rows: 1e6, AvailableBytes: 20 << 20}
	buffers := knob.Hypotheses(situation)[:1]
	largest := buffers[0].Levels[len(buffers[0].Levels)-1]
	if err := w.keepWhatFits(t.Context(), room, buffers); err != nil {
		t.Fatal(err)
	}
	if levels := buffers[0].Levels; levels[len(levels)-1].Label != "10,000 rows" || !strings.Contains(fmt.Sprint(w.result.Notes), "DefaultBufferMaxRows=40000") {
		t.Errorf("levels %v, notes %q", levels, w.result.Notes)
	}
	if _, err := (withinRoom{room: room}).Run(t.Context(), search.Trial{Changes: largest.Changes}); err == nil || !strings.Contains(err.Error(), "20 MB is available") {
		t.Errorf("a sweep's cell gave %v", err)
	}
}

func TestRoundDownKeepsTwoDigits(t *testing.T) {
	for x, want := range map[float64]float64{0.01399: 0.013, 0.29: 0.29, 1: 1, 119_999: 110_000} {
		if got := roundDown(x); got != want {
			t.Errorf("roundDown(%v) = %v, want %v", x, got, want)
		}
	}
}
