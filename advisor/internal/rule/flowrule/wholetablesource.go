package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var wholeTableSource = &rule.Rule{
	ID: "whole-table-source", Title: "Source fetches every column of a table",
	Severity: result.SeverityWarning, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:        "With a table's name or SELECT *, the server reads and sends every column, even those that are unticked in the source or that nothing uses.",
	Cure:       `Set the access mode to "SQL command", and select only the columns that the flow uses.`,
	Test:       selectUsedTest,
	Supersedes: []rule.ID{unusedColumns.ID},
	Check: func(p *rule.Pass) {
		for s := range each[model.DatabaseSource](p) {
			if w := wasteOfSource(s); w.matters(s) {
				if q, _ := queryOf(s); q.takesAllColumns() && !q.outline.Distinct && !q.outline.Compound {
					p.Report(w.finding(s))
				}
			}
		}
	},
}
