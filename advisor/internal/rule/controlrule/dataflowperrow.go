package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var dataFlowPerRow = &rule.Rule{
	ID:       "data-flow-per-row",
	Title:    "A data flow is started for each row of a recordset",
	Severity: result.SeverityWarning, Evidence: result.GuidanceEvidence, Stake: rule.Design,
	Why:        "Every start validates the flow, opens its connections and allocates its buffers, which can take longer than moving the rows.",
	Cure:       "Join the loop's rows into the source query, and run the flow once. A loop over a few large slices, such as months, is fine as it is.",
	Supersedes: []rule.ID{lookupInLoop.ID},
	Check: func(pass *rule.Pass) {
		refilled := refilledCaches(pass)
		for _, flow := range pass.Flows {
			loop := loopOver(flow.Scope, model.EachRow)
			if loop == nil {
				continue
			}
			sets := footprint.OfTask(loop)
			// A loop over tables or servers is no join.
			i := slices.IndexFunc(flow.Nodes, func(node *plan.Node) bool {
				source, ok := node.Spec.(model.DatabaseSource)
				return ok && source.TableVariable == "" && !node.Overridden(model.OpenRowset, model.TableOrViewName, model.TableName) &&
					varies(flow, node, sets) && !footprint.OfConnection(flow.Scope, source.Connection).Reads(sets)
			})
			if i < 0 || !fillsFixedTargets(flow) {
				continue
			}
			f := findingOnRestart(flow, "each of its rows", refilled[flow])
			if flow.Nodes[i].QueryOverridden() {
				f.Severity = result.SeverityNote
				f.Advice = "If the rows change only a filter of the query, join them into it and run the flow once."
			}
			pass.Report(f)
		}
	},
}
