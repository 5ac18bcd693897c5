// Package watch reads meaning into what a host did during a job: which resource a run used up, and
// whether other programs got in its way.
package watch

import (
	"cmp"
	"fmt"
	"strings"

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
// The first of the host's disks is the one that the run wrote to.
func Saturation(host *result.Host, u result.Usage) *result.Saturation {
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
	return &result.Saturation{Summary: unsaturated(host, u)}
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

func unsaturated(host *result.Host, u result.Usage) string {
	own := *u.OwnCores
	figures := []string{fmt.Sprintf("%.1f of %s busy", own, spellCores(host))}
	if u.DiskBusy != nil {
		figures = append(figures, fmt.Sprintf("the disk %.0f%% of the time", 100**u.DiskBusy))
	}
	cause := "the design is serial, and waits for one operation at a time"
	switch {
	case Disturbed(host, u):
		cause = "other work got in the way, so this does not show that the design is serial"
	case own > oneThreadMost:
		cause = "a serial part of the design holds back the rest"
	case own >= oneThreadLeast:
		cause = "the design is serial, so more cores would not help"
	}
	return fmt.Sprintf("No resource is saturated (%s): %s.", strings.Join(figures, ", "), cause)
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
