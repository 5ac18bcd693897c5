package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var illegalFastParse = &rule.Rule{
	ID: "illegal-fast-parse", Title: "FastParse on a type that does not take it",
	Severity: result.SeverityError, Stake: rule.Upkeep, Evidence: result.GuidanceEvidence,
	Why:  "FastParse is for integers, dates and times. On a decimal, floating-point or currency column SSIS stops with error 0xC00470F7.",
	Cure: "Turn FastParse off on these columns.",
	Check: func(p *rule.Pass) {
		for s := range steps(p) {
			if !parses(s.Node) {
				continue
			}
			refused := columnsWhere(s.main(), func(c *model.Column) bool {
				return c.FastParse && (c.Type.Kind.IsFloat() || c.Type.Kind.IsFixedPoint()) && !c.Overridden(model.FastParse)
			})
			if refused != nil {
				p.Report(s.finding(fmt.Sprintf("has FastParse on %s, where SSIS refuses it.", columnNames(refused))))
			}
		}
	},
}
