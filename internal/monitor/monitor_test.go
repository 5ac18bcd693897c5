package monitor

import (
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/result"
)

func TestBetween(t *testing.T) {
	start, none := time.Unix(1000, 0), new(time.Duration(0))
	earlier := Reading{
		at: start, own: none, busy: none, stolen: none, pagedBytes: new(int64(100)),
		disks: map[string]diskCounters{"a": {}, "b": {}, "reset": {readBytes: 900}}, adapterBytes: map[string]int64{"x": 10, "y": 0},
	}
	for name, c := range map[string]struct {
		later Reading
		want  result.Usage
	}{
		"all is known": {
			Reading{
				at: start.Add(2 * time.Second), own: new(3 * time.Second), busy: new(4*time.Second + tick), stolen: new(time.Second / 2),
				residentBytes: new(int64(7)), availableBytes: new(int64(8)), pagedBytes: new(int64(300)),
				disks:        map[string]diskCounters{"a": {20, 40, time.Second}, "b": {2, 4, time.Second / 2}, "reset": {5, 5, 0}, "new": {99, 99, 0}},
				adapterBytes: map[string]int64{"x": 30, "y": 20, "new": 99},
			},
			result.Usage{
				OwnCores: new(1.5), OtherCores: new(0.5), StolenCores: new(0.25),
				ResidentBytes: new(int64(7)), AvailableBytes: new(int64(8)), PagingBytesPerSecond: new(int64(100)),
				DiskReadBytesPerSecond: new(int64(11)), DiskWriteBytesPerSecond: new(int64(22)), DiskBusy: new(0.5), NetworkBytesPerSecond: new(int64(20)),
			},
		},
		"the host's counter lags ours": {
			Reading{at: start.Add(time.Second), own: new(time.Second), busy: new(time.Second - tick)},
			result.Usage{OwnCores: new(1.0), OtherCores: new(0.0)},
		},
		"too short for ticks": {
			Reading{at: start.Add(20 * time.Millisecond), own: new(tick), busy: new(3 * tick), disks: map[string]diskCounters{"a": {1, 2, tick}}},
			result.Usage{DiskReadBytesPerSecond: new(int64(50)), DiskWriteBytesPerSecond: new(int64(100))},
		},
		"a counter wrapped": {Reading{at: start.Add(time.Second), pagedBytes: new(int64(5))}, result.Usage{}},
		"no time passed":    {earlier, result.Usage{}},
	} {
		if diff := cmp.Diff(c.want, Between(earlier, c.later)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestThisHost(t *testing.T) {
	earlier := Read()
	time.Sleep(shortestSpan + tick)
	if usage := Between(earlier, Read()); usage.OwnCores == nil {
		t.Errorf("this program's own time is missing from %+v", usage)
	}
	if cores := Cores(); cores <= 0 || cores > float64(runtime.NumCPU()) {
		t.Errorf("Cores() = %v with %d processors", cores, runtime.NumCPU())
	}
	if available, ok := AvailableBytes(); !ok || available <= 0 {
		t.Errorf("AvailableBytes() = %v, %v", available, ok)
	}
}

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		Read()
	}
}
