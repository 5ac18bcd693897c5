package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sqltext"
)

var scdWizard = &rule.Rule{
	ID: "scd-wizard", Title: "Slowly Changing Dimension works one row at a time",
	Severity: result.SeverityWarning, Stake: rule.Design, Evidence: result.GuidanceEvidence,
	Why: "The component has no cache: it queries the dimension for every incoming row, changed or not, " +
		"and the commands that its wizard adds update one row at a time.",
	Cure: "Fast-load the rows into a staging table, and apply the changes with T-SQL MERGE, or with an UPDATE and an INSERT.",
	Check: func(p *rule.Pass) {
		reportInUnplanned[model.SlowlyChangingDimension](p, "queries its dimension once for each incoming row, changed or not.")
		for s, scd := range each[model.SlowlyChangingDimension](p) {
			dimension := "its dimension"
			if uses := sqltext.Scan(scd.SQL).Uses; len(uses) == 1 && !s.QueryOverridden() {
				dimension = uses[0].Table.String()
			}
			p.Report(s.finding(fmt.Sprintf("queries %s once for each incoming row, changed or not.", dimension)))
		}
	},
}
