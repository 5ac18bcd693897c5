package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var selfBlockingLoad = &rule.Rule{
	ID:       "self-blocking-load",
	Title:    "A flow locks a table that it also reads or updates",
	Severity: result.SeverityWarning, Evidence: result.GuidanceEvidence, Stake: rule.Loading,
	Why: "Each component has a session of its own. One that needs the table waits for the load's locks, while the load waits for its rows. " +
		"SQL Server sees no deadlock in that, so the flow can hang, often only once the rows fill more than a buffer.",
	Cure: stageFirst + ` Until then, untick "Table lock" and commit in batches.`,
	Check: func(pass *rule.Pass) {
		for l := range bulkLoads(pass) {
			holdsRowLocks := l.commitSizeKnown() && l.MaxInsertCommitSize == 0
			if !l.locksTable() && !holdsRowLocks {
				continue
			}
			rival, contested := l.findRival(l.overlaps)
			if !contested {
				continue
			}
			property, holds := model.FastLoadOptions, "takes a table lock on"
			if !l.locksTable() {
				property, holds = model.FastLoadMaxInsertCommitSize, "has commit size 0, and so keeps its locks on"
			}
			pass.Report(l.finding(property, "%s %s %s, which %s %s meanwhile. The flow can hang.",
				quoted(l.node.Name), holds, l.tableName(), quoted(rival.node.Name), rival.Action))
		}
	},
}
