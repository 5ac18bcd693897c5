package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var needlessConversion = &rule.Rule{
	ID: "needless-conversion", Title: "Data Conversion to the type that a column already has",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.ComputedEvidence,
	Why:        "The copy takes room in every row of the buffer, and holds the same value.",
	Cure:       "Use the original columns downstream, and delete the conversions.",
	Supersedes: []rule.ID{castInFlow.ID},
	Check: func(p *rule.Pass) {
		for s := range each[model.DataConversion](p) {
			changed := changedInPlace(s.feed().Tree)
			same := columnsWhere(s.main(), func(c *model.Column) bool {
				// A copy has a purpose if either column is changed later.
				if len(c.From) != 1 || !s.flow.Used[c.Lineage] || changed[c.Lineage] || changed[c.From[0]] {
					return false
				}
				from, ok := s.feed().Visible.Find(c.From[0])
				return ok && from.Type == c.Type
			})
			if bytes := totalWidth(same); bytes >= minWastedBytes {
				p.Report(s.finding(fmt.Sprintf("makes %s without changing the type, adding %s to each row.", columnNames(same), size(bytes))))
			}
		}
	},
}

func changedInPlace(tree *plan.Tree) map[model.LineageID]bool {
	changed := map[model.LineageID]bool{}
	for _, in := range tree.Inputs {
		for _, listed := range in.Columns {
			changed[listed.Lineage] = changed[listed.Lineage] || listed.Written
		}
		for _, out := range in.Node.Outputs {
			for _, added := range out.Added {
				if _, existed := in.From.Visible.Find(added.Lineage); existed {
					changed[added.Lineage] = true
				}
			}
		}
	}
	return changed
}
