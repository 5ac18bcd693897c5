package flowrule

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// heavyExpressions is a judgement: with fewer, a Derived Column is seldom slower than the source and the destination.
const heavyExpressions = 25

var heavyDerivedColumn = &rule.Rule{
	ID: "heavy-derived-column", Title: "One Derived Column does much work on one thread",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.GuidanceEvidence,
	Why:  "A component gets one thread, and evaluates its expressions one after another. Several in a row can work on different buffers at once.",
	Cure: "If a run keeps one processor busy while others idle, split the expressions between several Derived Columns, or move them into the source's query. Then measure.",
	Check: func(p *rule.Pass) {
		// In 2005 a whole execution tree has one thread.
		if p.Version < model.SSIS2008 {
			return
		}
		for s := range each[model.DerivedColumn](p) {
			if n := len(computedColumns(s)); n >= heavyExpressions && !carriesFewRows(s.feed()) {
				p.Report(s.finding(fmt.Sprintf("evaluates %d expressions with functions or casts for each row, on one thread.", n)))
			}
		}
	},
}

// computedColumns leaves out constants, plain copies and simple arithmetic, which cost little.
func computedColumns(derived step) []*model.Column {
	return columnsWhere(derived.main(), func(c *model.Column) bool {
		return len(c.From) > 0 && strings.Contains(c.Expression, "(") && derived.flow.Used.Needs(c)
	})
}
