package watch

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

func hostWith(cpu result.CPU) *result.Host {
	return &result.Host{
		CPU:     cpu,
		Disks:   []result.Disk{{SequentialWrite: &result.Transfer{BytesPerSecond: 500 * units.MB}}},
		Network: &result.Network{Adapters: []result.Adapter{{BitsPerSecond: 100e6}, {BitsPerSecond: 1e9}}},
	}
}

func megabytes(n int64) *int64 { return new(n * units.MB) }

func TestSaturation(t *testing.T) {
	four := result.CPU{LogicalCores: 4}
	tests := []struct {
		cpu      result.CPU
		usage    result.Usage
		resource result.Resource
		says     string
	}{
		{four, result.Usage{OwnCores: new(3.6)}, result.CPUResource, "3.6 of 4 cores"},
		{result.CPU{LogicalCores: 64, QuotaCores: 1.5}, result.Usage{OwnCores: new(1.4)}, result.CPUResource, "1.4 of 1.5 cores"},
		{four, result.Usage{OwnCores: new(1.0), OtherCores: new(2.8)}, result.CPUResource, "others took 2.8"},
		{four, result.Usage{OwnCores: new(3.9), PagingBytesPerSecond: megabytes(40), DiskBusy: new(1.0)}, result.MemoryResource, "paged 40 MB/s"},
		{four, result.Usage{OwnCores: new(1.0), DiskWriteBytesPerSecond: megabytes(450)}, result.DiskResource, "measured at 500 MB/s"},
		{four, result.Usage{OwnCores: new(0.2), DiskWriteBytesPerSecond: megabytes(9), DiskBusy: new(0.9)}, result.DiskResource, "small operations"},
		{four, result.Usage{OwnCores: new(0.9), DiskReadBytesPerSecond: megabytes(400), DiskBusy: new(0.9)}, result.DiskResource, "90% of the time, for 400 MB/s"},
		{four, result.Usage{OwnCores: new(0.5), NetworkBytesPerSecond: megabytes(110)}, result.NetworkResource, "carried 110 MB/s"},
		{four, result.Usage{OwnCores: new(0.2), NetworkBytesPerSecond: megabytes(20), PagingBytesPerSecond: megabytes(1)}, "", "waits for one operation at a time"},
		{four, result.Usage{OwnCores: new(1.1), DiskBusy: new(0.3)}, "", "(1.1 of 4 cores busy, the disk 30% of the time): the design is serial, so more cores"},
		{four, result.Usage{OwnCores: new(1.0), OtherCores: new(1.8)}, "", "does not show that the design is serial"},
		{four, result.Usage{OwnCores: new(1.45)}, "", "a serial part of the design"},
		{four, result.Usage{OwnCores: new(2.5), DiskWriteBytesPerSecond: megabytes(450), DiskBusy: new(0.4)}, "", "a serial part of the design"},
	}
	for _, test := range tests {
		if got := Saturation(hostWith(test.cpu), test.usage, nil); got.Resource != test.resource || !strings.Contains(got.Summary, test.says) {
			t.Errorf("got %+v, want %q with %q", got, test.resource, test.says)
		}
	}
	if got := Saturation(hostWith(four), result.Usage{DiskBusy: new(1.0)}, nil); got != nil {
		t.Errorf("without a reading of the processors, got %+v", got)
	}
}

func TestDisturbed(t *testing.T) {
	tests := []struct {
		name                string
		cores               int
		own, others, stolen float64
		want                bool
	}{
		{"a quiet host", 2, 1.9, 0.1, 0.02, false},
		{"a neighbour on a small host", 2, 1.1, 0.8, 0, true},
		{"the same neighbour on a large one", 16, 1.1, 0.8, 0, false},
		{"a busy large host", 16, 2, 12, 0, true},
		{"a greedy hypervisor", 16, 1, 0, 0.3, true},
	}
	for _, test := range tests {
		usage := result.Usage{OwnCores: &test.own, OtherCores: &test.others, StolenCores: &test.stolen}
		if got := Disturbed(hostWith(result.CPU{LogicalCores: test.cores}), usage); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestALongTimelineIsThinnedEvenly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		timeline := StartTimeline(time.Now())
		time.Sleep(5*time.Minute + time.Millisecond)
		timeline.Stop()
		moments := timeline.Moments()
		if len(moments) != 300 {
			t.Fatalf("got %d moments", len(moments))
		}
		for i, m := range moments {
			if m.Seconds != float64(i+1) {
				t.Fatalf("moment %d is at %v", i, m.Seconds)
			}
		}
	})
}

func TestShortRunsAreJudgedByTheTimeline(t *testing.T) {
	calm, busy := result.Usage{OwnCores: new(1.0), OtherCores: new(0.0)}, result.Usage{OwnCores: new(1.0), OtherCores: new(1.0)}
	r := &result.Result{
		Host: hostWith(result.CPU{LogicalCores: 2}), Timeline: []result.Moment{{Seconds: 1, Usage: calm}, {Seconds: 2, Usage: busy}},
		Log: []result.LoggedRun{
			{Sample: result.Sample{Run: 1}, StartSeconds: 0.5, Usage: &result.Usage{}},
			{Sample: result.Sample{Run: 2}, StartSeconds: 1.2, Usage: &result.Usage{}},
			{Sample: result.Sample{Run: 3}, StartSeconds: 1.5, Usage: &calm},
			{Sample: result.Sample{Run: 4}, StartSeconds: 2.1, Usage: &result.Usage{}},
		},
		Baseline:    &result.Baseline{Samples: []result.Sample{{Run: 1}}},
		Experiments: []result.Experiment{{Samples: []result.Sample{{Run: 2}}}},
	}
	MarkShortRuns(r)
	for _, run := range r.Log {
		if run.Disturbed != (run.Run == 2) {
			t.Errorf("run %d: disturbed is %t", run.Run, run.Disturbed)
		}
	}
	if r.Baseline.Samples[0].Disturbed || !r.Experiments[0].Samples[0].Disturbed {
		t.Errorf("the samples are %v and %v", r.Baseline.Samples, r.Experiments[0].Samples)
	}
}
