// Package timing gives the probes a clock that is fine enough for one disk operation, and sums up its readings.
package timing

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
)

// Stopwatch counts from the moment it was started.
type Stopwatch struct{ start time.Duration }

// Start returns a running stopwatch.
func Start() Stopwatch { return Stopwatch{now()} }

// Elapsed is never zero, so it is safe to divide by.
func (s Stopwatch) Elapsed() time.Duration { return max(now()-s.start, 1) }

// Rate returns how many bytes a second were handled since the start.
func (s Stopwatch) Rate(bytes int64) int64 { return int64(float64(bytes) / s.Elapsed().Seconds()) }

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Median returns the middle of at least one value, or the lower of the two there.
func Median[T cmp.Ordered](values []T) T { return rank(slices.Sorted(slices.Values(values)), 0.5) }

// Latency sums up at least one time, and sorts them.
func Latency(times []time.Duration) *result.Latency {
	slices.Sort(times)
	return &result.Latency{
		Count: len(times), P50Seconds: rank(times, 0.5).Seconds(), P95Seconds: rank(times, 0.95).Seconds(), P99Seconds: rank(times, 0.99).Seconds(),
	}
}

func rank[T cmp.Ordered](sorted []T, share float64) T {
	return sorted[int(math.Ceil(share*float64(len(sorted))))-1]
}
