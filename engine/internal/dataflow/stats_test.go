package dataflow_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
)

func TestCountersHoldPeaksAndStartAfreshForEachFlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var gate chan struct{}
		g := newGraph(10)
		g.add("Source", counting(12, 2), "", async)
		g.add("Split", oddsAndEvens, "Source.0", syncWith[0], syncWith[0])
		g.add("End", worker(func(t *dataflow.Thread, b *dataflow.Batch) error {
			err := await(t, gate)
			if values(b)[0] == 1 {
				t.Memory().SetCache(900)
				t.Memory().SetCache(300)
				t.Memory().Grow(2, 1000)
				t.Warn("mind this")
			}
			return err
		}), "Split.0")
		for range 2 {
			gate = make(chan struct{})
			outcome := g.start(t.Context())
			close(gate)
			if err := <-outcome; err != nil {
				t.Fatal(err)
			}
		}

		const bufferBytes = 10_000 * 8
		want := dataflow.Counters{
			RowsRead: 24, RowsWritten: 12, BuffersInUse: 5 + 3, BufferMemory: 5*bufferBytes + 1300,
			PrivateBuffersInUse: 3, PrivateBufferMemory: 1300, FlatBuffersInUse: 1, FlatBufferMemory: 900,
		}
		if diff := cmp.Diff(want, g.stats.Counters()); diff != "" {
			t.Errorf("counters (-want +got):\n%s", diff)
		}
		if diff := cmp.Diff([]string{"End: mind this", "End: mind this"}, g.stats.Warnings); diff != "" {
			t.Errorf("warnings (-want +got):\n%s", diff)
		}
		if got := g.statsOf("End").PeakMemory; got != 1300 {
			t.Errorf("its peak memory is %d, want 1300", got)
		}
	})
}

// The clock of a bubble moves only when all its goroutines wait, so these times are exact.
func TestWaitingIsNotCountedAsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGraph(10)
		g.add("Source", counting(10, 1), "", async)
		g.add("Slow", worker(func(*dataflow.Thread, *dataflow.Batch) error {
			<-time.After(time.Second)
			return nil
		}), "Source.0", syncWith[0])
		g.add("End", &collector{}, "Slow.0")
		g.mustRun(t)

		want := []dataflow.ComponentStats{
			{RefID: "Source", Name: "Source", RowsOut: 10, Waiting: time.Second, Blocked: time.Second},
			{RefID: "Slow", Name: "Slow", RowsIn: 10, RowsOut: 10, Busy: 10 * time.Second},
			{RefID: "End", Name: "End", RowsIn: 10, Waiting: 2 * time.Second},
		}
		if diff := cmp.Diff(want, g.stats.Components); diff != "" {
			t.Errorf("components (-want +got):\n%s", diff)
		}
	})
}
