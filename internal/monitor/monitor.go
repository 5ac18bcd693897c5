// Package monitor follows what a host is doing, cheaply enough to be asked around every timed run.
//
// A Reading holds counters that only grow, and two of them give rates. What the system does not tell, or
// tells too coarsely for the time between them, is left absent.
package monitor

import (
	"runtime"
	"time"
)

// Reading is the state of the host's counters at one moment. Nil stands for unknown.
type Reading struct {
	at time.Time
	// own is the processor time of this program. busy is that of all programs, and stolen what the
	// hypervisor withheld, both on the processors where this program may run.
	own, busy, stolen *time.Duration

	residentBytes, availableBytes, pagedBytes *int64

	// disks and adapterBytes hold, by name, only devices whose traffic no other one counts again.
	disks        map[string]diskCounters
	adapterBytes map[string]int64
}

type diskCounters struct {
	readBytes, writtenBytes int64
	busy                    time.Duration
}

// Read takes a reading. It is safe to call from several goroutines.
func Read() Reading { return read() }

// Cores returns how many processors this program may really use, given its affinity and any quota.
func Cores() float64 {
	cores := float64(runtime.NumCPU())
	if quota, ok := QuotaCores(); ok {
		return min(cores, quota)
	}
	return cores
}

// QuotaCores returns the limit that a container or a job puts on processor time, if there is one.
func QuotaCores() (float64, bool) { return quotaCores() }

// LimitBytes returns the limit that a container or a job puts on memory, if there is one.
func LimitBytes() (int64, bool) { return limitBytes() }

// AvailableBytes returns how much more memory this program could take without paging or passing a limit.
func AvailableBytes() (int64, bool) {
	if available := availableBytes(); available != nil {
		return *available, true
	}
	return 0, false
}
