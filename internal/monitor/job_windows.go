package monitor

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// ownJob stands for the job that this process belongs to, which is how Windows limits a container.
const ownJob windows.Handle = 0

func limitBytes() (bytes int64, limited bool) {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	if windows.QueryInformationJobObject(ownJob, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil) != nil {
		return 0, false
	}
	for flag, limit := range map[uint32]uintptr{
		windows.JOB_OBJECT_LIMIT_JOB_MEMORY: info.JobMemoryLimit, windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY: info.ProcessMemoryLimit,
	} {
		if info.BasicLimitInformation.LimitFlags&flag != 0 && (!limited || int64(limit) < bytes) {
			bytes, limited = int64(limit), true
		}
	}
	return bytes, limited
}

func quotaCores() (float64, bool) {
	const (
		enabled, hardCap, minAndMax = 0x1, 0x4, 0x10
		// A rate is in hundredths of a percent of all processors.
		wholeHost = 10_000
	)
	var info struct{ flags, rate uint32 }
	err := windows.QueryInformationJobObject(ownJob, windows.JobObjectCpuRateControlInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	if info.flags&minAndMax != 0 {
		info.rate >>= 16
	}
	if err != nil || info.flags&enabled == 0 || info.flags&(hardCap|minAndMax) == 0 || info.rate == 0 || info.rate >= wholeHost {
		return 0, false
	}
	return float64(info.rate) / wholeHost * float64(windows.GetActiveProcessorCount(windows.ALL_PROCESSOR_GROUPS)), true
}
