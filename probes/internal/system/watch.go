package system

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

const (
	mostNeighbours = 5
	// A program is worth naming if it takes this much of the processors or of memory.
	notableCores, notableBytes = 0.1, units.GB
)

type process struct {
	name          string
	busy          time.Duration
	residentBytes int64
}

// Watch rests for a while, and records what other programs do meanwhile.
func Watch(ctx context.Context, host *result.Host, length time.Duration) error {
	watch := timing.Start()
	earlier, errEarlier := listProcesses()
	before := monitor.Read()
	if err := timing.Sleep(ctx, length); err != nil {
		return err
	}
	usage := monitor.Between(before, monitor.Read())
	if host.CPU.OtherCores = usage.OtherCores; usage.OtherCores == nil {
		host.Unknown["cpu.other_cores"] = errUntold.Error()
	}
	if host.Memory != nil {
		if host.Memory.PagingBytesPerSecond = usage.PagingBytesPerSecond; usage.PagingBytesPerSecond == nil {
			host.Unknown["memory.paging"] = errUntold.Error()
		}
	}
	span := watch.Elapsed()
	later, errLater := listProcesses()
	if errors.Join(errEarlier, errLater) != nil {
		return cmp.Or(errEarlier, errLater)
	}
	delete(later, os.Getpid())
	host.CPU.Neighbours = neighbours(earlier, later, span)
	return nil
}

// neighbours adds up the processes of each name. SQL Server comes first, even when idle, and then the busiest.
func neighbours(earlier, later map[int]process, span time.Duration) (chief []result.Process) {
	programs := map[string]process{}
	for id, now := range later {
		// A process that is new has spent all of its time within the span.
		now.busy = max(now.busy-earlier[id].busy, 0)
		sum := programs[now.name]
		programs[now.name] = process{busy: sum.busy + now.busy, residentBytes: sum.residentBytes + now.residentBytes}
	}
	for name, sum := range programs {
		cores := float64(sum.busy) / float64(span)
		isSQLServer := strings.TrimSuffix(strings.ToLower(name), ".exe") == "sqlservr"
		if isSQLServer || cores >= notableCores || sum.residentBytes >= notableBytes {
			chief = append(chief, result.Process{Name: name, Cores: &cores, ResidentBytes: sum.residentBytes, SQLServer: isSQLServer})
		}
	}
	slices.SortFunc(chief, func(a, b result.Process) int {
		switch {
		case a.SQLServer == b.SQLServer:
			return cmp.Or(cmp.Compare(*b.Cores, *a.Cores), cmp.Compare(b.ResidentBytes, a.ResidentBytes), cmp.Compare(a.Name, b.Name))
		case a.SQLServer:
			return -1
		default:
			return 1
		}
	})
	return chief[:min(len(chief), mostNeighbours)]
}
