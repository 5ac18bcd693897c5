package hostrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// CheckThroughout is like Check, but judges other programs and the hypervisor by the whole of a job
// rather than by the moment before it.
func CheckThroughout(host *result.Host, timeline []result.Moment) []result.Finding {
	lasting, rules := *host, slices.Clone(All)
	// During the job, a database server on this machine is among the other programs, and works for the load.
	sharesHost := host.Server != nil && host.Server.Local
	if others, known := mean(timeline, func(u result.Usage) *float64 { return u.OtherCores }); known && !sharesHost {
		// Whoever was busiest before the job need not have been so during it.
		lasting.CPU.OtherCores, lasting.CPU.Neighbours = &others, slices.Clone(host.CPU.Neighbours)
		for i := range lasting.CPU.Neighbours {
			lasting.CPU.Neighbours[i].Cores = nil
		}
		busy := &rules[slices.IndexFunc(rules, func(r Rule) bool { return r.ID == busyHost.ID })]
		busy.Why = "That is the mean over this job, whose runs got only what was left."
		busy.Advice = "Measure again at a quieter time. If the real load meets the same, move it or the other work to another time or machine."
	}
	if stolen, known := mean(timeline, func(u result.Usage) *float64 { return u.StolenCores }); known {
		own, _ := mean(timeline, func(u result.Usage) *float64 { return u.OwnCores })
		others, _ := mean(timeline, func(u result.Usage) *float64 { return u.OtherCores })
		lasting.CPU.Steal = new(stolen / max(own+others+stolen, 1))
	}
	return check(rules, &lasting)
}

// mean averages a reading over the moments that have it. They are evenly spaced.
func mean(timeline []result.Moment, reading func(result.Usage) *float64) (value float64, known bool) {
	// Fewer cover no more time than a quick profile does.
	const fewest = 4
	var sum, n float64
	for _, moment := range timeline {
		if r := reading(moment.Usage); r != nil {
			sum, n = sum+*r, n+1
		}
	}
	return sum / max(n, 1), n >= fewest
}
