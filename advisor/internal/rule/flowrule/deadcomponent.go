package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var deadComponent = &rule.Rule{
	ID: "dead-component", Title: "Components whose rows go nowhere",
	Severity: result.SeverityNote, Stake: rule.Upkeep, Evidence: result.ComputedEvidence,
	Why:  "They are validated on every run, which for a source or a Lookup means a call to the database. In the designer, or with optimized mode off, they also run.",
	Cure: "Delete them, or connect them to a destination.",
	Check: func(p *rule.Pass) {
		for _, flow := range p.Flows {
			if dead := slices.DeleteFunc(deadNodes(flow), isTerminator); len(dead) > 0 {
				p.Report(rule.Finding{Object: dead[0].RefID, Line: dead[0].Line, Message: fmt.Sprintf("No row from %s reaches a destination.", nodeNames(dead))})
			}
		}
	},
}

// isTerminator reports whether a component is one of the two with which people end a path on purpose.
func isTerminator(n *plan.Node) bool {
	switch n.Spec.(type) {
	case model.Multicast, model.UnionAll:
		return len(attached(n)) == 0
	default:
		return false
	}
}

// deadNodes returns the components that optimized mode drops, or would drop.
func deadNodes(flow *rule.Flow) (dead []*plan.Node) {
	if flow.Settings.RunInOptimizedMode && len(flow.Nodes) == len(flow.Task.DataFlow.Components) {
		return nil
	}
	whole, err := plan.Declared(flow.Package, flow.Task)
	if err != nil {
		return nil
	}
	live := map[*plan.Node]bool{}
	for _, node := range slices.Backward(whole.Nodes) {
		if live[node] = node.Acts() || slices.ContainsFunc(attached(node), func(out *plan.Output) bool { return live[out.To.Node] }); !live[node] {
			dead = append(dead, node)
		}
	}
	slices.Reverse(dead)
	return dead
}
