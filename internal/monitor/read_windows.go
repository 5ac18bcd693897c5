package monitor

import (
	"os"
	"time"
	"unsafe"

	"github.com/shirou/gopsutil/v3/cpu"
	"github.com/shirou/gopsutil/v3/mem"
	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/windows"
)

// None of the calls made here goes through WMI.
var self = &process.Process{Pid: int32(os.Getpid())}

func read() Reading {
	r := Reading{availableBytes: availableBytes(), pagedBytes: pagedBytes(), disks: readDisks(), adapterBytes: adapterBytes()}
	if memory, err := self.MemoryInfo(); err == nil {
		r.residentBytes = new(int64(memory.RSS))
	}
	if all, err := cpu.Times(false); err == nil && len(all) == 1 {
		r.busy = processorTime(all[0])
	}
	if own, err := self.Times(); err == nil {
		r.own = processorTime(*own)
	}
	r.at = time.Now()
	return r
}

func processorTime(t cpu.TimesStat) *time.Duration {
	return new(time.Duration((t.User + t.System) * float64(time.Second)))
}

func availableBytes() *int64 {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return nil
	}
	available := int64(memory.Available)
	if limit, ok := limitBytes(); ok {
		// A job limits what is committed, which gopsutil calls VMS.
		if own, err := self.MemoryInfo(); err == nil {
			limit -= int64(own.VMS)
		}
		available = max(min(available, limit), 0)
	}
	return &available
}

// pagedBytes counts only writes to the paging file. The count of pages read takes in ordinary files too.
func pagedBytes() *int64 {
	// SYSTEM_PERFORMANCE_INFORMATION, with room for what later versions of Windows have added.
	var info struct {
		_                    [4]int64
		_                    [16]uint32
		dirtyPagesWriteCount uint32
		_                    [128]uint32
	}
	if windows.NtQuerySystemInformation(windows.SystemPerformanceInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) != nil {
		return nil
	}
	return new(int64(info.dirtyPagesWriteCount) * int64(os.Getpagesize()))
}
