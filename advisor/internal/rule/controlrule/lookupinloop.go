package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
)

var lookupInLoop = &rule.Rule{
	ID:       "lookup-in-loop",
	Title:    "A Lookup fills its cache again in every round of a loop",
	Severity: result.SeverityWarning, Evidence: result.GuidanceEvidence, Stake: rule.Volume,
	Why:  "A full cache is read from the database each time that its flow starts, however few rows then come.",
	Cure: shareCache,
	Check: func(pass *rule.Pass) {
		var flows []*rule.Flow
		names := map[*rule.Flow][]string{}
		bodies := map[*model.Task]*footprint.Ledger{}
		for _, lookup := range cachedLookups(pass) {
			loop := lookup.flow.Loop()
			if loop == nil {
				continue
			}
			if bodies[loop.Task] == nil {
				bodies[loop.Task] = &footprint.Ledger{}
				bodies[loop.Task].Add(footprint.Of(loop))
			}
			// What the loop may change has to be read again.
			if lookup.touched.Sessions = nil; bodies[loop.Task].Dependency(lookup.touched) != "" {
				continue
			}
			if names[lookup.flow] == nil {
				flows = append(flows, lookup.flow)
			}
			names[lookup.flow] = append(names[lookup.flow], quoted(lookup.node.Name))
		}
		for _, flow := range flows {
			pass.Report(findingOn(flow.Scope, "Every round of %s reads the same reference rows again for %s.", quoted(flow.Loop().Task.Name), listOf(names[flow])))
		}
	},
}
