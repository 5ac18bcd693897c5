package advisor

import (
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync"

	"github.com/shirou/gopsutil/v3/cpu"
	"github.com/shirou/gopsutil/v3/mem"

	"github.com/ssistune/ssistune/advisor/result"
)

// processors is asked once, because Windows is slow to answer.
var processors = sync.OnceValues(cpu.Info)

func describeHost() *result.Host {
	host := &result.Host{OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: result.CPU{LogicalCores: runtime.NumCPU()}, Unknown: map[string]string{}}
	if info, err := processors(); len(info) > 0 && info[0].ModelName != "" {
		host.CPU.Model = strings.TrimSpace(info[0].ModelName)
	} else {
		host.Unknown["cpu.model"] = cmp.Or(err, errors.New("the system does not say")).Error()
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		host.Memory = &result.Memory{TotalBytes: int64(memory.Total)}
	} else {
		host.Unknown["memory"] = err.Error()
	}
	return host
}
