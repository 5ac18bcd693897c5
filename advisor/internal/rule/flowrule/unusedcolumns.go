package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var unusedColumns = &rule.Rule{
	ID: "unused-columns", Title: "Source reads columns that nothing uses",
	Severity: result.SeverityWarning, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:  "Optimized mode keeps unused columns out of the buffers, but not out of the query: the server still reads and sends them. In the designer, or with that mode off, they fill the buffers too.",
	Cure: "Remove the columns from the source's query, and from the components that only pass them on.",
	Test: selectUsedTest,
	Check: func(p *rule.Pass) {
		for s := range steps(p) {
			readsFile := is[model.FlatFileSource](s.Node) || is[model.ExcelSource](s.Node)
			if !readsFile && !is[model.DatabaseSource](s.Node) {
				continue
			}
			w := wasteOfSource(s)
			if !w.matters(s) {
				continue
			}
			found := w.finding(s)
			if q, _ := queryOf(s); readsFile {
				found.Severity, found.Test = result.SeverityNote, result.Changes{}
				found.Advice = "Untick them on the source's Columns page, and in the components that only pass them on."
			} else if q.outline == nil || q.outline.Distinct || q.outline.Compound {
				found.Severity = result.SeverityNote
				found.Advice = "Leave them out of the result if you can. Mind that a DISTINCT or a UNION gives other rows with fewer columns."
			}
			p.Report(found)
		}
	},
}
