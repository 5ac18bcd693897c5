package timing

import (
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
)

func TestLatency(t *testing.T) {
	var times []time.Duration
	for i := range time.Duration(200) {
		times = append(times, (200-i)*time.Second)
	}
	if got := *Latency(times); got != (result.Latency{Count: 200, P50Seconds: 100, P95Seconds: 190, P99Seconds: 198}) {
		t.Errorf("of 200: %+v", got)
	}
	if got := *Latency([]time.Duration{time.Second}); got != (result.Latency{Count: 1, P50Seconds: 1, P95Seconds: 1, P99Seconds: 1}) {
		t.Errorf("of one: %+v", got)
	}
}

func TestMedianLeavesTheOrderAlone(t *testing.T) {
	values := []int{9, 1, 5}
	if got := Median(values); got != 5 || values[0] != 9 {
		t.Errorf("got %d, and left %v", got, values)
	}
}
