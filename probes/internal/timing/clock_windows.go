package timing

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Go's own clock on Windows steps by half a millisecond or more, which is longer than most flushes.
var (
	kernel32        = windows.NewLazySystemDLL("kernel32.dll")
	counter         = kernel32.NewProc("QueryPerformanceCounter")
	countsPerSecond = query(kernel32.NewProc("QueryPerformanceFrequency"))
)

func now() time.Duration {
	counts := query(counter)
	return counts/countsPerSecond*time.Second + counts%countsPerSecond*time.Second/countsPerSecond
}

// query ignores the outcome, since neither call can fail on any Windows since XP.
func query(proc *windows.LazyProc) (counts time.Duration) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&counts)))
	return counts
}
