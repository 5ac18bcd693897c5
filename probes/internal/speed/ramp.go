package speed

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

const (
	rampRounds = 7
	// quietShare is how much of the processors other programs may use meanwhile.
	quietShare = 0.15
)

// Ramp measures how much slower a processor is straight after a rest than under load. At the full length,
// a round rests for 100 ms, works for 150 ms, and compares the first 25 ms of that with the last.
func Ramp(ctx context.Context, host *result.Host, length time.Duration) error {
	if monitor.Cores() < 1 {
		return errors.New("a quota of less than one processor hides it")
	}
	part, before := length/rampRounds/10, monitor.Read()
	ratios := make([]float64, rampRounds)
	for i := range ratios {
		if err := timing.Sleep(ctx, 4*part); err != nil {
			return err
		}
		cold := stepsPerSecond(part)
		stepsPerSecond(4 * part)
		ratios[i] = stepsPerSecond(part) / cold
	}
	// A thread that wakes beside a busy one is slow too, whatever the power plan.
	if others := monitor.Between(before, monitor.Read()).OtherCores; others != nil && *others > quietShare*float64(runtime.NumCPU()) {
		return errors.New("other programs kept the processors from resting")
	}
	host.Power.Ramp = timing.Median(ratios)
	return nil
}

// stepsPerSecond follows the clock rate alone: each step waits for the one before, and none touches memory.
func stepsPerSecond(length time.Duration) float64 {
	const stepsBetweenLooks = 20_000
	watch, steps := timing.Start(), 0
	// This shift register never reaches zero, but the compiler cannot know, and must keep the work.
	for state := uint64(1); state != 0 && (steps == 0 || watch.Elapsed() < length); steps += stepsBetweenLooks {
		for range stepsBetweenLooks {
			state ^= state << 7
			state ^= state >> 9
		}
	}
	return float64(steps) / watch.Elapsed().Seconds()
}
