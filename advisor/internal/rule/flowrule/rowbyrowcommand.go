package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/sqltext"
)

var rowByRowCommand = &rule.Rule{
	ID: "row-by-row-command", Title: "OLE DB Command runs a statement for each row",
	Severity: result.SeverityWarning, Stake: rule.Design, Evidence: result.GuidanceEvidence,
	Why:  "Each row costs a round trip and, outside a transaction, a commit. The rest of the flow waits for it.",
	Cure: "Fast-load the rows into a staging table, and apply them all with one statement in an Execute SQL task after the flow.",
	Check: func(p *rule.Pass) {
		const predicate = "runs its statement once for each row."
		reportInUnplanned[model.Command](p, predicate)
		for s, command := range each[model.Command](p) {
			found := s.finding(predicate)
			if !s.QueryOverridden() {
				describeCommand(s, command, &found)
			}
			switch {
			case comesBy(s.feed(), func(out *plan.Output) bool { return is[model.SlowlyChangingDimension](out.Node) }):
				found.Severity, found.Advice = result.SeverityNote, "It goes when the Slowly Changing Dimension before it is replaced."
			case carriesFewRows(s.feed()):
				found.Severity = result.SeverityNote
			}
			p.Report(found)
		}
	},
}

var commandVerbs = map[sqltext.Action]string{
	sqltext.Insert: "INSERT", sqltext.Update: "UPDATE", sqltext.Merge: "MERGE", sqltext.Delete: "DELETE",
}

func describeCommand(s step, command model.Command, found *rule.Finding) {
	script := sqltext.Scan(command.SQL)
	writes := slices.DeleteFunc(script.Uses, func(u sqltext.Use) bool { return !u.Action.Writes() })
	if len(writes) != 1 || script.Unknown != "" || commandVerbs[writes[0].Action] == "" {
		return
	}
	verb := commandVerbs[writes[0].Action]
	*found = s.finding(fmt.Sprintf("sends one %s on %s for each row.", verb, writes[0].Table))
	found.Advice = fmt.Sprintf("Fast-load the rows into a staging table, then run one %s that reads it, in an Execute SQL task after the flow.", verb)
	if writes[0].Action == sqltext.Update || writes[0].Action == sqltext.Merge {
		found.Advice += " If a key can arrive twice, keep only its last row."
	}
}
