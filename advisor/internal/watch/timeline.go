package watch

import (
	"context"
	"sync"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
)

const (
	firstInterval = 250 * time.Millisecond
	// mostReadings is about as many as a chart can show. A longer job keeps every other one, again and again.
	mostReadings = 512
)

// Timeline samples the host in the background.
type Timeline struct {
	stop    context.CancelFunc
	sampler sync.WaitGroup

	mu       sync.Mutex
	readings []reading
}

type reading struct {
	monitor.Reading
	seconds float64
}

// StartTimeline begins to sample, and counts time from the start of a job.
func StartTimeline(epoch time.Time) *Timeline {
	ctx, stop := context.WithCancel(context.Background())
	t := &Timeline{stop: stop}
	t.sampler.Go(func() {
		for interval := firstInterval; ctx.Err() == nil; {
			if t.add(reading{monitor.Read(), time.Since(epoch).Seconds()}) {
				interval *= 2
			}
			select {
			case <-ctx.Done():
			case <-time.After(interval):
			}
		}
	})
	return t
}

// add reports whether it had to thin out the readings. They are cumulative, so that loses only detail.
func (t *Timeline) add(r reading) (thinned bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.readings = append(t.readings, r); len(t.readings) <= mostReadings {
		return false
	}
	for i := range mostReadings/2 + 1 {
		t.readings[i] = t.readings[2*i]
	}
	t.readings = t.readings[:mostReadings/2+1]
	return true
}

// Moments returns the timeline so far.
func (t *Timeline) Moments() (moments []result.Moment) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := 1; i < len(t.readings); i++ {
		moments = append(moments, result.Moment{Seconds: t.readings[i].seconds, Usage: monitor.Between(t.readings[i-1].Reading, t.readings[i].Reading)})
	}
	return moments
}

// Stop ends the sampling.
func (t *Timeline) Stop() {
	t.stop()
	t.sampler.Wait()
}
