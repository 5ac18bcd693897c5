// Package hostrule judges the readings of a host, and of the database server that it works with.
//
// A rule looks only at a result.Host, so a saved profile is judged the same on any machine. It stays silent
// about what is unknown, and an ordinary laptop or virtual machine earns no more than notes.
package hostrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

// Rule is one thing that can be wrong with a host.
type Rule struct {
	// ID never changes.
	ID       string
	Severity result.Severity
	// Title names the trouble in a few words.
	Title string
	// Why says how it hurts a load, Advice what to do, and Threshold when the rule fires and why there.
	Why, Advice, Threshold string

	check func(*result.Host) []sighting
}

// sighting is one place where a rule fires. Its fact is a sentence with the figures.
type sighting struct{ object, fact string }

// All lists the rules on the host itself by what is at stake, the most first.
var All = []Rule{
	memoryPressure, slowFlush, slowDisk, smallSpoolDrive, slowLink, slowPeer, linkErrors, throttlingPlan, busyHost, stolenTime, noisyHost,
	sharedWithSQLServer, distantPeer, cpuQuota, balancedPlan, slowRamp, spoolOnSystemDrive,
}

// OnServer is like All, for a host's database server.
var OnServer = []Rule{
	littleDatabaseSpace, starvedByServer, slowLogFile, slowDataFile, logNotReused,
	fullRecovery, synchronousReplica, distantServer, poorFileGrowth, forcedCheckpoints, unboundedServerMemory,
}

// Check returns the findings for a host and its server, ranked. No findings is an answer, so the slice is never nil.
func Check(host *result.Host) []result.Finding { return check(All, host) }

func check(rules []Rule, host *result.Host) []result.Finding {
	findings := apply(rules, host, result.HostEvidence)
	if host.Server != nil {
		findings = append(apply(OnServer, host, result.DatabaseEvidence), findings...)
		slices.SortStableFunc(findings, func(a, b result.Finding) int { return b.Severity.Compare(a.Severity) })
	}
	return findings
}

func apply(rules []Rule, host *result.Host, evidence result.Evidence) []result.Finding {
	findings := []result.Finding{}
	for _, rule := range rules {
		for _, s := range rule.check(host) {
			findings = append(findings, result.Finding{
				Rule: rule.ID, Severity: rule.Severity, Object: s.object, Message: s.fact + " " + rule.Why, Advice: rule.Advice, Evidence: evidence,
			})
		}
	}
	return findings
}

// onHost makes a check of the whole host out of a function that returns a fact, or "" if all is well.
func onHost(fact func(*result.Host) string) func(*result.Host) []sighting {
	return func(host *result.Host) []sighting { return sighted("", fact(host)) }
}

func sighted(object, fact string) []sighting {
	if fact == "" {
		return nil
	}
	return []sighting{{object, fact}}
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func perSecond(bytes int64) string { return units.Bytes(bytes) + "/s" }
