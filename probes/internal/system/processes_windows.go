package system

import (
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/ssistune/ssistune/internal/units"
)

// listProcesses opens none of them, so it sees the times of a service such as SQL Server without any rights.
func listProcesses() (map[int]process, error) {
	const idleProcess, timeUnit = 0, 100 * time.Nanosecond
	var records []byte
	var err error = windows.STATUS_INFO_LENGTH_MISMATCH
	for size := uint32(units.MB); errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH) && size < units.GB; size *= 2 {
		records = make([]byte, size)
		err = windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&records[0]), size, nil)
	}
	if err != nil {
		return nil, err
	}
	processes := map[int]process{}
	for {
		p := (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Pointer(&records[0]))
		if p.UniqueProcessID != idleProcess {
			processes[int(p.UniqueProcessID)] = process{p.ImageName.String(), time.Duration(p.UserTime+p.KernelTime) * timeUnit, int64(p.WorkingSetSize)}
		}
		if p.NextEntryOffset == 0 {
			return processes, nil
		}
		records = records[p.NextEntryOffset:]
	}
}
