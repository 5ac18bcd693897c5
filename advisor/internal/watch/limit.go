package watch

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// Limit says which end of the connection held a run back, if the readings tell, and why. The adapters are the
// refIds of the components that talk to the server. Their busy time holds both our work and our waiting for it.
func Limit(host *result.Host, run result.Run, u result.Usage, adapters []string) (result.Side, string) {
	// Below half, the other side sets the pace. Between that and full, both do.
	const half = 0.5
	if u.OwnCores == nil || run.Seconds <= 0 {
		return "", ""
	}
	var talking, others float64
	for _, c := range run.Components {
		if slices.Contains(adapters, c.RefID) {
			talking += c.BusySeconds
		} else {
			others += c.BusySeconds
		}
	}
	own := *u.OwnCores
	// The other components only compute, so the processor time beyond theirs went into the adapters.
	working := min(max(own*run.Seconds-others, 0), talking)
	inUse, waiting := min(talking/run.Seconds, 1), min((talking-working)/run.Seconds, 1)
	switch {
	case own >= full*usableCores(host):
		return result.ClientSide, fmt.Sprintf("The client was the limit: it kept %.1f of %s busy. The server may be able to do more.", min(own, usableCores(host)), spellCores(host))
	case inUse < half:
		return result.ClientSide, fmt.Sprintf("The client was the limit: it had work for the connection only %.0f%% of the time. The server may be able to do more.", 100*inUse)
	case working >= full*talking && inUse >= full:
		return result.ClientSide, "The client was the limit: it spent its time on the connection converting rows, and hardly waited. The server may be able to do more."
	case waiting >= half:
		return result.ServerSide, fmt.Sprintf("The client was not the limit: it used %.1f of %s, and mostly waited for %s.", own, spellCores(host), farEnd(host))
	default:
		return "", fmt.Sprintf("Neither side was clearly the limit: the client used %.1f of %s, and waited for %s about %.0f%% of the time.", own, spellCores(host), farEnd(host), 100*waiting)
	}
}

func farEnd(host *result.Host) string {
	if sharesHost(host) {
		return "the server"
	}
	return "the server or the network"
}

// sharesHost reports whether the job's database server is among the host's other programs.
func sharesHost(host *result.Host) bool { return host.Server != nil && host.Server.Local }
