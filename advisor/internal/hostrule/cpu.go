package hostrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

var busyHost = Rule{
	ID: "busy-host", Severity: result.SeverityWarning, Title: "Other programs keep the processors busy",
	Why:       "A load gets only what is left, and so did this profile.",
	Advice:    "Profile again, since this was seen over a second at most. If it lasts, move the load or the other work to another time or machine.",
	Threshold: "Other programs keep half of the processors busy, and at least one. Less than that is an ordinary desktop.",
	check: onHost(func(host *result.Host) string {
		if !isBusy(host.CPU) {
			return ""
		}
		cpu, chief := host.CPU, ""
		// On Windows the count covers processors that this program may not use.
		others := min(*cpu.OtherCores, float64(cpu.LogicalCores))
		for _, p := range cpu.Neighbours {
			if p.Cores != nil && *p.Cores > others/2 {
				chief = ", chiefly " + p.Name
			}
		}
		return fmt.Sprintf("Other programs keep %.1f of %s busy%s.", others, units.Plural(int64(cpu.LogicalCores), "processor"), chief)
	}),
}

var stolenTime = Rule{
	ID: "stolen-time", Severity: result.SeverityWarning, Title: "The hypervisor takes processor time away",
	Why:       "A load is slower by as much, at times that this machine cannot foresee.",
	Advice:    "Ask for reserved processors or a less crowded host. In a cloud, check whether the size is a burstable one that has used up its credit.",
	Threshold: "A tenth of the time under load is stolen. A few percent are normal on a shared host.",
	check: onHost(func(host *result.Host) string {
		if host.CPU.Steal == nil || *host.CPU.Steal < 0.1 {
			return ""
		}
		return fmt.Sprintf("Under load, the hypervisor withheld %s of the processors' time.", percent(*host.CPU.Steal))
	}),
}

var noisyHost = Rule{
	ID: "noisy-host", Severity: result.SeverityWarning, Title: "Timings of the same work vary widely",
	Why:       "Small gains cannot be told from chance here, and this profile's own figures are rough.",
	Advice:    "Measure at a quieter time, or give tune a larger --budget.",
	Threshold: "Neighbouring timings of the same work typically differ by over 10%, twice the smallest gain that a tune reports.",
	check: onHost(func(host *result.Host) string {
		if !isNoisy(host.CPU) {
			return ""
		}
		return fmt.Sprintf("Two timings of the same work typically differ by %s.", percent(*host.CPU.Noise))
	}),
}

var sharedWithSQLServer = Rule{
	ID: "shared-with-sql-server", Severity: result.SeverityNote, Title: "SQL Server runs on the same machine",
	Why:       "SSIS takes its memory outside SQL Server's, and the two compete for it and for the processors.",
	Advice:    "Check that max server memory leaves room for the system and for the packages that run at once.",
	Threshold: "A SQL Server process is running, even an idle one, since it wakes when the load does.",
	check: onHost(func(host *result.Host) string {
		if !slices.ContainsFunc(host.CPU.Neighbours, func(p result.Process) bool { return p.SQLServer }) {
			return ""
		}
		return "SQL Server runs on this machine."
	}),
}

var cpuQuota = Rule{
	ID: "cpu-quota", Severity: result.SeverityNote, Title: "A quota limits processor time",
	Why:       "Threads beyond that take turns, and add no speed.",
	Advice:    "Choose the number of packages that run at once by the quota, or raise it.",
	Threshold: "A container or a job allows less processor time than the processors it shows.",
	check: onHost(func(host *result.Host) string {
		if cpu := host.CPU; cpu.QuotaCores > 0 && cpu.QuotaCores < float64(cpu.LogicalCores) {
			return fmt.Sprintf("A quota allows the time of %.3g of the %s.", cpu.QuotaCores, units.Plural(int64(cpu.LogicalCores), "processor"))
		}
		return ""
	}),
}

func isBusy(cpu result.CPU) bool {
	return cpu.OtherCores != nil && *cpu.OtherCores >= max(float64(cpu.LogicalCores)/2, 1)
}

func isNoisy(cpu result.CPU) bool { return cpu.Noise != nil && *cpu.Noise > 0.1 }
