package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// leastDefaultSlots is what the default gives on a host with two processors. A limit from there up may be a raise.
const leastDefaultSlots = 4

var lowConcurrency = &rule.Rule{
	ID:       "low-concurrency",
	Title:    "MaxConcurrentExecutables holds back parallel tasks",
	Severity: result.SeverityNote, Evidence: result.ComputedEvidence, Stake: rule.Loading,
	Why:  "Tasks that no constraint orders still wait for a free slot.",
	Cure: "Unless the limit is there to spare a server, or to keep these tasks apart, set it to -1: the number of logical processors plus two.",
	Check: func(pass *rule.Pass) {
		if limit, set := concurrencyLimit(pass); set && limit < leastDefaultSlots {
			if width := widthOf(rootOf(pass)); width > limit {
				pass.Report(findingOnPackage(pass, model.MaxConcurrentExecutables, "%d loads could run at once, but MaxConcurrentExecutables is %d.", width, limit))
			}
		}
	},
}
