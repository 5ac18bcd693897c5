// Package watch reads meaning into what a host did during a job: which resource a run used up, and
// whether other programs got in its way.
package watch

import (
	"cmp"
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	// full is the mean use at which a resource counts as saturated. A run also has a start and an end,
	// in which it uses less.
	full = 0.8
	// heavyPaging is far above what a system moves when it only tidies up.
	heavyPaging = 10 * units.MB
	// oneThread is the range of busy processors in which a run works on one thing at a time.
	oneThreadLeast, oneThreadMost = 0.7, 1.25
)

// Saturation says what a run used up, or that it used up nothing. It is nil if the usage does not tell.
// The first of the host's disks is the one that the run wrote to. The server's side is nil for a run that has none.
func Saturation(host *result.Host, u result.Usage, server *result.ServerRun) *result.Saturation {
	if u.OwnCores == nil {
		return nil
	}
	// Paging comes first, because it also keeps the disk busy.
	for _, check := range []struct {
		resource result.Resource
		evidence func(*result.Host, result.Usage) string
	}{{result.MemoryResource, paging}, {result.CPUResource, busyProcessors}, {result.DiskResource, busyDisk}, {result.NetworkResource, busyLink}} {
		if summary := check.evidence(host, u); summary != "" {
			return &result.Saturation{Resource: check.resource, Summary: summary}
		}
	}
	switch {
	case server == nil || server.Limit == result.ClientSide:
		return &result.Saturation{Summary: fmt.Sprintf("No resource is saturated (%s): %s.", figures(host, u), serialCause(host, u))}
	case server.Limit == result.ServerSide:
		return &result.Saturation{Resource: result.ServerResource, Summary: fmt.Sprintf("The load waits for %s: nothing here is saturated (%s).", farEnd(host), figures(host, u))}
	default:
		return &result.Saturation{Summary: fmt.Sprintf("No resource is saturated (%s): the load and the server take turns.", figures(host, u))}
	}
}

func paging(_ *result.Host, u result.Usage) string {
	if rate := orZero(u.PagingBytesPerSecond); rate >= heavyPaging {
		return fmt.Sprintf("Memory is saturated: the host paged %s/s.", units.Bytes(rate))
	}
	return ""
}

func busyProcessors(host *result.Host, u result.Usage) string {
	switch own, others := *u.OwnCores, foreignCores(u); {
	case own >= full*usableCores(host):
		return fmt.Sprintf("The CPU is saturated: the load kept %.1f of %s busy.", min(own, usableCores(host)), spellCores(host))
	case sharesHost(host) && own+others >= full*float64(host.CPU.LogicalCores):
		return fmt.Sprintf("The CPU is saturated: the load had %.1f of %s, and the database server and other programs %.1f.", own, spellCores(host), others)
	case Disturbed(host, u) && own+others >= full*float64(host.CPU.LogicalCores):
		return fmt.Sprintf("The CPU is saturated, but not by the load alone: it had %.1f of %s, and others took %.1f.", own, spellCores(host), others)
	default:
		return ""
	}
}

func busyDisk(host *result.Host, u result.Usage) string {
	written, moved := orZero(u.DiskWriteBytesPerSecond), orZero(u.DiskReadBytesPerSecond)+orZero(u.DiskWriteBytesPerSecond)
	var most int64
	if len(host.Disks) > 0 && host.Disks[0].SequentialWrite != nil {
		most = host.Disks[0].SequentialWrite.BytesPerSecond
	}
	switch busy := orZero(u.DiskBusy); {
	// The quick test of the disk may have met a slow moment, so it counts only where nothing better is known.
	case u.DiskBusy == nil && most > 0 && float64(written) >= full*float64(most):
		return fmt.Sprintf("The disk is saturated: the host wrote %s/s, and the disk was measured at %s/s.", units.Bytes(written), units.Bytes(most))
	case busy >= full && moved < most/2:
		return fmt.Sprintf("The disk is saturated by small operations: it was busy %.0f%% of the time for %s/s, and can write %s/s.", 100*busy, units.Bytes(moved), units.Bytes(most))
	case busy >= full:
		return fmt.Sprintf("The disk is saturated: it was busy %.0f%% of the time, for %s/s.", 100*busy, units.Bytes(moved))
	default:
		return ""
	}
}

// busyLink judges by the fastest adapter, since the usage does not say which one carried the traffic.
func busyLink(host *result.Host, u result.Usage) string {
	var fastest int64
	if host.Network != nil {
		for _, adapter := range host.Network.Adapters {
			fastest = max(fastest, adapter.BitsPerSecond/8)
		}
	}
	if rate := orZero(u.NetworkBytesPerSecond); fastest > 0 && float64(rate) >= full*float64(fastest) {
		return fmt.Sprintf("The network is saturated: it carried %s/s, on a link of %s/s.", units.Bytes(rate), units.Bytes(fastest))
	}
	return ""
}

func figures(host *result.Host, u result.Usage) string {
	busy := fmt.Sprintf("%.1f of %s busy", *u.OwnCores, spellCores(host))
	if u.DiskBusy != nil {
		busy += fmt.Sprintf(", the disk %.0f%% of the time", 100**u.DiskBusy)
	}
	return busy
}

func serialCause(host *result.Host, u result.Usage) string {
	switch ownCores := *u.OwnCores; {
	case Disturbed(host, u):
		return "other work got in the way, so this does not show that the design is serial"
	case ownCores > oneThreadMost:
		return "a serial part of the design holds back the rest"
	case ownCores >= oneThreadLeast:
		return "the design is serial, so more cores would not help"
	default:
		return "the design is serial, and waits for one operation at a time"
	}
}

func usableCores(host *result.Host) float64 {
	cores := float64(host.CPU.LogicalCores)
	return min(cores, cmp.Or(host.CPU.QuotaCores, cores))
}

func spellCores(host *result.Host) string {
	if usableCores(host) == 1 {
		return "1 core"
	}
	return fmt.Sprintf("%.4g cores", usableCores(host))
}

func orZero[T int64 | float64](reading *T) T {
	if reading == nil {
		return 0
	}
	return *reading
}
