package monitor

import (
	"io/fs"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// kernel reads /proc and /sys. What does not change while the program runs is looked up once.
type kernel struct {
	root fs.FS
	// allowed is the set of processors on which this program may run, or nil if that is unknown.
	allowed         *unix.CPUSet
	disks, adapters map[string]bool
	memoryLimits    []memoryLimit
}

var thisKernel = sync.OnceValue(func() kernel {
	k := newKernel(os.DirFS("/"))
	if allowed := new(unix.CPUSet); unix.SchedGetaffinity(0, allowed) == nil && allowed.Count() == runtime.NumCPU() {
		k.allowed = allowed
	}
	return k
})

func newKernel(root fs.FS) kernel {
	return kernel{root: root, disks: physicalDisks(root), adapters: outerAdapters(root), memoryLimits: memoryLimits(root)}
}

func read() Reading {
	r := thisKernel().read()
	var own unix.Rusage
	if unix.Getrusage(unix.RUSAGE_SELF, &own) == nil {
		r.own = new(time.Duration(own.Utime.Nano() + own.Stime.Nano()))
	}
	r.at = time.Now()
	return r
}

func (k kernel) read() Reading {
	r := Reading{
		residentBytes: k.residentBytes(), availableBytes: k.availableBytes(), pagedBytes: k.pagedBytes(),
		disks: k.diskCounters(), adapterBytes: k.adapterBytes(),
	}
	// These come last, to be nearest to the clock and to this program's own time.
	r.busy, r.stolen = k.processorTimes()
	return r
}

func availableBytes() *int64 { return thisKernel().availableBytes() }

func limitBytes() (int64, bool) { return thisKernel().limitBytes() }

func quotaCores() (float64, bool) { return cpuQuota(thisKernel().root) }
