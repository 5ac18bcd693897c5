package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var skippedWorkRisk = &rule.Risk{
	Name:  "optimized-mode",
	Price: "Unused columns are no longer parsed or computed, so a bad value in one of them no longer fails the flow.",
}

var optimizedModeOff = &rule.Rule{
	ID: "optimized-mode-off", Title: "RunInOptimizedMode is off",
	Severity: result.SeverityNote, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:  "Columns and components that nothing uses then still take room in the buffers, and time.",
	Cure: "Set RunInOptimizedMode to True on the Data Flow task.",
	Test: result.Changes{string(model.RunInOptimizedMode): result.Bool(true)}, Risks: []*rule.Risk{skippedWorkRisk},
	Check: func(p *rule.Pass) {
		for _, flow := range p.Flows {
			if flow.Settings.RunInOptimizedMode || !knows(flow, model.RunInOptimizedMode) {
				continue
			}
			var unused []*model.Column
			fix := setOnTask(flow, model.RunInOptimizedMode, dtsx.Bool(true))
			declared := flow.DeclaredColumns()
			for _, tree := range flow.Trees {
				for _, c := range declared[tree] {
					if c.Unused {
						unused = append(unused, c.Column)
					}
				}
			}
			if deadNodes(flow, func(n *plan.Node) bool { return n.Acts() }) != nil || slices.ContainsFunc(flow.Nodes, func(n *plan.Node) bool { return mayFailForNothing(flow, n) }) {
				fix.Risk = skippedWorkRisk
			}
			if unused != nil {
				found := onTask(flow, model.RunInOptimizedMode, fmt.Sprintf("RunInOptimizedMode is off, so the buffers carry %s that nothing uses: %s.",
					count(len(unused), "column"), columnNames(unused)))
				found.Fix = fix
				p.Report(found)
			}
		}
	},
}

// mayFailForNothing reports whether a component parses, converts or computes a column that nothing uses.
func mayFailForNothing(flow *rule.Flow, n *plan.Node) bool {
	if is[model.Sort](n) || is[model.UnionAll](n) || merges(n) {
		return false
	}
	return slices.ContainsFunc(n.Outputs, func(out *plan.Output) bool {
		return out.Role != model.Errors && columnsWhere(out, func(c *model.Column) bool {
			asFetched := is[model.DatabaseSource](n) && slices.Contains(out.ExternalColumns, model.TableColumn{Name: c.External, Type: c.Type})
			return !flow.Used.Needs(c) && !asFetched
		}) != nil
	})
}
