package search

import (
	"errors"
	"math"
	"time"
)

// errSpent ends a part of the job that the limits have no room for. It never leaves the package.
var errSpent = errors.New("the limits allow no further run")

// unlessSpent passes on every error but errSpent.
func unlessSpent(err error) error {
	if errors.Is(err, errSpent) {
		return nil
	}
	return err
}

const (
	// steadyRepeats is the fewest runs whose median ignores a stall.
	steadyRepeats = 3
	// trifle is the share of the limits that may go to repeats which only steady a figure.
	trifle = 0.03
	// overheadMargin allows for a set-up or digest that takes longer than the last one did.
	overheadMargin = 2
	// plenty stands for any number of runs, where nothing limits them.
	plenty = 1 << 20
)

// cost is an amount of both things that Limits bound.
type cost struct{ runs, seconds float64 }

func (c cost) plus(d cost) cost { return cost{c.runs + d.runs, c.seconds + d.seconds} }

func (c cost) times(n int) cost { return cost{c.runs * float64(n), c.seconds * float64(n)} }

// padded allows for runs that take longer than expected, by a factor.
func (c cost) padded(factor float64) cost { return cost{c.runs, c.seconds * factor} }

func (c cost) within(d cost) bool { return c.runs <= d.runs && c.seconds <= d.seconds }

// budget keeps a job within its limits.
type budget struct {
	total cost
	now   func() time.Time
	start time.Time
	runs  int
	// preparation is the time before start, which a budget must also cover.
	preparation float64
	// reserved is held back for later parts of the job.
	reserved cost
	// overhead is the latest wall time that a run took outside its clock, without and with a digest.
	overhead, digestOverhead float64
}

func newBudget(limits Limits, now func() time.Time) budget {
	if now == nil {
		now = time.Now
	}
	b := budget{total: cost{math.Inf(1), math.Inf(1)}, now: now, start: now(), preparation: limits.Spent.Seconds()}
	if limits.MaxRuns > 0 {
		b.total.runs = float64(limits.MaxRuns)
	}
	if limits.Budget > 0 {
		b.total.seconds = max(limits.Budget-limits.Spent, time.Nanosecond).Seconds()
	}
	return b
}

func (b *budget) elapsed() float64 { return b.now().Sub(b.start).Seconds() }

// free is what is neither spent nor reserved.
func (b *budget) free() cost {
	return cost{b.total.runs - float64(b.runs) - b.reserved.runs, b.total.seconds - b.elapsed() - b.reserved.seconds}
}

// share returns a part of the whole limits.
func (b *budget) share(part float64) cost { return cost{b.total.runs * part, b.total.seconds * part} }

// price is the cost of a run that takes the given time on its own clock.
func (b *budget) price(seconds float64) cost { return cost{1, seconds + b.overhead} }

// digestPrice is what a digest adds to the price of a run.
func (b *budget) digestPrice() cost { return cost{seconds: max(b.digestOverhead-b.overhead, 0)} }

// affords returns how many times c fits into what is free.
func (b *budget) affords(c cost) int {
	free := b.free()
	return int(max(0, min(free.runs/c.runs, free.seconds/c.seconds, plenty)))
}

// repeats returns how often to make a measurement that costs c: steadyRepeats times if that is cheap.
func (b *budget) repeats(c cost) int {
	if c.times(steadyRepeats - 1).within(b.share(trifle)) {
		return steadyRepeats
	}
	return 1
}

// longestRun returns the most time that the next run may have on its own clock.
func (b *budget) longestRun(digest bool) float64 {
	free := b.free()
	switch {
	case free.runs < 1:
		return 0
	case b.runs == 0:
		// The overhead is not known yet, and a longer first run would leave no time for a second.
		return free.seconds / 2
	case digest:
		return free.seconds - overheadMargin*b.digestOverhead
	default:
		return free.seconds - overheadMargin*b.overhead
	}
}

// noteOverhead learns from a finished run.
func (b *budget) noteOverhead(seconds float64, digest bool) {
	if digest {
		b.digestOverhead = max(seconds, 0)
	} else {
		b.overhead = max(seconds, 0)
	}
}

// duration converts seconds, giving zero for no bound.
func duration(seconds float64) time.Duration {
	if math.IsInf(seconds, 1) {
		return 0
	}
	return time.Duration(math.Ceil(seconds * float64(time.Second)))
}
