//go:build !linux && !windows

package monitor

import (
	"time"

	"github.com/shirou/gopsutil/v3/mem"
	"golang.org/x/sys/unix"
)

// read keeps to what can be had without cgo or another program.
func read() Reading {
	r := Reading{at: time.Now()}
	var own unix.Rusage
	if unix.Getrusage(unix.RUSAGE_SELF, &own) == nil {
		r.own = new(time.Duration(own.Utime.Nano() + own.Stime.Nano()))
	}
	return r
}

func availableBytes() *int64 {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return nil
	}
	return new(int64(memory.Available))
}

func limitBytes() (int64, bool) { return 0, false }

func quotaCores() (float64, bool) { return 0, false }
