// Package speed times the processors and the memory.
package speed

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

const (
	// lap is as long as the period in which a container's quota is dealt out, so that all laps get the same.
	lap = 100 * time.Millisecond
	// fewestLapsForNoise keeps one stall from deciding the median.
	fewestLapsForNoise = 8
)

// task does a short piece of work, and returns how many bytes that was.
type task func() (int, error)

// OneCore measures how fast one processor parses text, and how steady that speed is.
func OneCore(ctx context.Context, host *result.Host, length time.Duration) error {
	parse, err := newParsing()
	if err != nil {
		return err
	}
	rates := make([]int64, max(length/lap, 1))
	for i := range rates {
		if rates[i], err = throughput(ctx, min(lap, length), parse); err != nil {
			return err
		}
	}
	if host.CPU.OneCore = timing.Median(rates); len(rates) >= fewestLapsForNoise {
		host.CPU.Noise = new(noise(rates))
	}
	return nil
}

// noise compares neighbours, as a tune does, so that a slow drift does not count.
func noise(rates []int64) float64 {
	var differences []float64
	for i, rate := range rates[1:] {
		differences = append(differences, math.Abs(float64(rate-rates[i]))/(float64(rate+rates[i])/2))
	}
	return timing.Median(differences)
}

// AllCores measures how fast all processors parse text, and how much of their time is stolen meanwhile.
func AllCores(ctx context.Context, host *result.Host, length time.Duration) (err error) {
	tasks := make([]task, workers())
	for i := range tasks {
		if tasks[i], err = newParsing(); err != nil {
			return err
		}
	}
	before := monitor.Read()
	if host.CPU.AllCores, err = throughput(ctx, length, tasks...); err != nil {
		return err
	}
	usage := monitor.Between(before, monitor.Read())
	// A program that woke only now has lowered this figure, and must not go unmentioned.
	if usage.OtherCores != nil && host.CPU.OtherCores != nil {
		*host.CPU.OtherCores = max(*host.CPU.OtherCores, *usage.OtherCores)
	}
	if stolen := usage.StolenCores; stolen != nil {
		host.CPU.Steal = new(min(*stolen/float64(runtime.NumCPU()), 1))
	} else {
		host.Unknown["cpu.steal"] = "the system does not count the time that a hypervisor withholds"
	}
	return nil
}

func workers() int { return int(math.Ceil(monitor.Cores())) }

// throughput repeats all the tasks side by side, each at least once, and returns their bytes a second.
func throughput(ctx context.Context, length time.Duration, tasks ...task) (int64, error) {
	var group sync.WaitGroup
	var all atomic.Int64
	failures := make([]error, len(tasks))
	watch := timing.Start()
	for i, task := range tasks {
		group.Go(func() {
			for more := true; more; {
				bytes, err := task()
				all.Add(int64(bytes))
				failures[i], more = err, err == nil && ctx.Err() == nil && watch.Elapsed() < length
			}
		})
	}
	group.Wait()
	if err := errors.Join(ctx.Err(), errors.Join(failures...)); err != nil {
		return 0, err
	}
	return watch.Rate(all.Load()), nil
}
