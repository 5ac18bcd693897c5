//go:build !linux && !windows

package system

import (
	"errors"
	"net"
	"runtime"

	"github.com/shirou/gopsutil/v3/cpu"

	"github.com/ssistune/ssistune/advisor/result"
)

var errUnsupported = errors.New("ssistune cannot read this on " + runtime.GOOS)

func describeCPU(c *result.CPU) {
	if info, _ := cpu.Info(); len(info) > 0 {
		c.Model = info[0].ModelName
	}
	c.PhysicalCores, _ = cpu.Counts(false)
}

func describePower(*result.Power) error { return errUnsupported }

func listProcesses() (map[int]process, error) { return nil, errUnsupported }

func listAdapters() (adapters []result.Adapter, err error) {
	all, err := net.Interfaces()
	for _, adapter := range all {
		if addresses, _ := adapter.Addrs(); len(addresses) > 0 && adapter.Flags&(net.FlagRunning|net.FlagLoopback) == net.FlagRunning {
			adapters = append(adapters, result.Adapter{Name: adapter.Name, MTU: adapter.MTU})
		}
	}
	return adapters, err
}
