// Package system asks the operating system what a host is made of, how it is set, and who else is using it.
//
// Each system has its own describeCPU, describePower, listAdapters and listProcesses. On Windows none of them
// goes through WMI, which is slow and often locked down.
package system

import (
	"errors"
	"os"
	"runtime"

	"github.com/shirou/gopsutil/v3/mem"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
)

var errUntold = errors.New("the system does not say")

// Describe returns the facts that need no measurement.
func Describe() *result.Host {
	host := &result.Host{
		OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: result.CPU{LogicalCores: runtime.NumCPU()},
		Power: &result.Power{}, Network: &result.Network{}, Unknown: map[string]string{},
	}
	note := func(reading string, err error) {
		if err != nil {
			host.Unknown[reading] = err.Error()
		}
	}
	var err error
	host.Name, err = os.Hostname()
	note("name", err)
	host.Memory, err = describeMemory()
	note("memory", err)
	host.Network.Adapters, err = listAdapters()
	note("network.adapters", err)
	note("power.plan", describePower(host.Power))
	describeCPU(&host.CPU)
	host.CPU.QuotaCores, _ = monitor.QuotaCores()
	for _, reading := range untold(host) {
		note(reading, errUntold)
	}
	return host
}

// untold names the readings that are missing although no call failed.
func untold(host *result.Host) (readings []string) {
	missing := map[string]bool{
		"cpu.model": host.CPU.Model == "", "cpu.sockets": host.CPU.Sockets == 0, "cpu.physical_cores": host.CPU.PhysicalCores == 0,
		"cpu.numa_nodes": host.CPU.NUMANodes == 0, "cpu.virtual": host.CPU.Virtual == nil,
		"power.limits": host.Power.Plan != "" && host.Power.MaxPercent == nil,
	}
	for _, adapter := range host.Network.Adapters {
		missing["network.speed "+adapter.Name] = adapter.BitsPerSecond == 0
	}
	for reading, isMissing := range missing {
		if isMissing {
			readings = append(readings, reading)
		}
	}
	return readings
}

func describeMemory() (*result.Memory, error) {
	physical, err := mem.VirtualMemory()
	if err != nil {
		return nil, err
	}
	memory := &result.Memory{TotalBytes: int64(physical.Total)}
	memory.LimitBytes, _ = monitor.LimitBytes()
	if available, ok := monitor.AvailableBytes(); ok {
		memory.AvailableBytes = &available
	}
	return memory, nil
}
