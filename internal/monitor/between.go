package monitor

import (
	"time"

	"github.com/ssistune/ssistune/advisor/result"
)

const (
	// tick is the step in which the system counts time: 10 ms on Linux, and this on Windows.
	tick = 15625 * time.Microsecond
	// shortestSpan keeps the error of one tick below a fifth of a processor.
	shortestSpan = 5 * tick
)

// Between returns what the host did from one reading to a later one. Shares of time are absent for a
// span under 80 ms. OtherCores includes the kernel's threads, even when they write this program's files.
func Between(earlier, later Reading) result.Usage {
	usage := result.Usage{ResidentBytes: later.residentBytes, AvailableBytes: later.availableBytes}
	span := later.at.Sub(earlier.at)
	if earlier.at.IsZero() || span <= 0 {
		return usage
	}
	if paged, ok := growth(earlier.pagedBytes, later.pagedBytes); ok {
		usage.PagingBytesPerSecond = rate(paged, span)
	}
	addDisks(&usage, earlier.disks, later.disks, span)
	addNetwork(&usage, earlier.adapterBytes, later.adapterBytes, span)
	if span >= shortestSpan {
		addProcessors(&usage, earlier, later, span)
	}
	return usage
}

func addProcessors(usage *result.Usage, earlier, later Reading, span time.Duration) {
	if stolen, ok := growth(earlier.stolen, later.stolen); ok {
		usage.StolenCores = share(stolen, span)
	}
	own, ok := growth(earlier.own, later.own)
	if !ok {
		return
	}
	usage.OwnCores = share(own, span)
	if busy, ok := growth(earlier.busy, later.busy); ok {
		// The two counters step at different moments, so one tick between them proves nothing.
		usage.OtherCores = share(max(busy-own-tick, 0), span)
	}
}

// addDisks passes over a disk that came, went or was reset between the readings.
func addDisks(usage *result.Usage, earlier, later map[string]diskCounters, span time.Duration) {
	var all diskCounters
	known := false
	for name, now := range later {
		if then, ok := earlier[name]; ok && now.readBytes >= then.readBytes && now.writtenBytes >= then.writtenBytes {
			all.readBytes += now.readBytes - then.readBytes
			all.writtenBytes += now.writtenBytes - then.writtenBytes
			all.busy, known = max(all.busy, now.busy-then.busy), true
		}
	}
	if !known {
		return
	}
	usage.DiskReadBytesPerSecond, usage.DiskWriteBytesPerSecond = rate(all.readBytes, span), rate(all.writtenBytes, span)
	if span >= shortestSpan {
		usage.DiskBusy = share(min(all.busy, span), span)
	}
}

func addNetwork(usage *result.Usage, earlier, later map[string]int64, span time.Duration) {
	var all int64
	for name, now := range later {
		if then, ok := earlier[name]; ok && now >= then {
			all += now - then
			usage.NetworkBytesPerSecond = rate(all, span)
		}
	}
}

// growth fails for a counter that is unknown or has wrapped around.
func growth[T ~int64](earlier, later *T) (T, bool) {
	if earlier == nil || later == nil || *later < *earlier {
		return 0, false
	}
	return *later - *earlier, true
}

func rate(bytes int64, span time.Duration) *int64 { return new(int64(float64(bytes) / span.Seconds())) }

func share(part, span time.Duration) *float64 { return new(float64(part) / float64(span)) }
