package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// longChain is where the validation that a merge saves, a fraction of a second each, begins to add up.
const longChain = 3

var derivedColumnChain = &rule.Rule{
	ID: "derived-column-chain", Title: "Several Derived Columns that could be one",
	Severity: result.SeverityNote, Stake: rule.Upkeep, Evidence: result.GuidanceEvidence,
	Why:  "Each component is validated on every run. That fixed cost counts in a flow that is short or runs often.",
	Cure: "If the flow is short or runs often, put the expressions in one Derived Column. If it is long and bound by the processor, keep them apart, so that they can use several threads.",
	Check: func(p *rule.Pass) {
		chained := map[*plan.Node]bool{}
		for s := range each[model.DerivedColumn](p) {
			if chained[s.Node] {
				continue
			}
			chain, calls := independentChain(s.Node), 0
			for _, node := range chain {
				chained[node], calls = true, calls+len(computedColumns(s.beside(node)))
			}
			if len(chain) >= longChain && calls < heavyExpressions {
				p.Report(s.finding(fmt.Sprintf("starts a run of %d Derived Columns, none of which reads what another writes.", len(chain))))
			}
		}
	},
}

// independentChain follows Derived Columns for as long as one component could evaluate them all, each on the incoming row.
func independentChain(node *plan.Node) (chain []*plan.Node) {
	written := map[model.LineageID]bool{}
	dependent := func(c model.Column) bool {
		return written[c.Lineage] || slices.ContainsFunc(c.From, func(id model.LineageID) bool { return written[id] })
	}
	for is[model.DerivedColumn](node) && onlyExit(node) != nil && !slices.ContainsFunc(node.Outputs[0].Columns, dependent) {
		for _, c := range node.Outputs[0].Columns {
			written[c.Lineage] = true
		}
		chain, node = append(chain, node), onlyExit(node).To.Node
	}
	return chain
}
