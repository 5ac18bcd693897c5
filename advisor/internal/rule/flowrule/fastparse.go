package flowrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// minFastParseColumns is where the gain may show, since all other columns are parsed as before.
const minFastParseColumns = 3

var fastParseRisk = &rule.Risk{
	Name:  "fast-parse",
	Price: "An integer with a thousands separator, a currency sign or an exponent then fails the flow, and one that is all spaces is read as 0.",
}

var fastParseOff = &rule.Rule{
	ID: "fast-parse-off", Title: "Integers are parsed with regard to locale",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.GuidanceEvidence,
	Why: "Standard parsing allows for every locale's way to write a value. FastParse skips that work, for integers, dates and times only.",
	Cure: "If the values are plain digits, set FastParse on these output columns in the Advanced Editor. " +
		"It refuses thousands separators and currency signs. Set it on a date only if that is in ISO 8601.",
	Test: result.Changes{"FastParse": result.Bool(true)}, Risks: []*rule.Risk{fastParseRisk},
	Check: func(p *rule.Pass) {
		for s := range steps(p) {
			if !parses(s.Node) {
				continue
			}
			// A package does not say how its dates are written. And unless a refused value fails the flow, nobody would notice it.
			slow := columnsWhere(s.main(), func(c *model.Column) bool {
				return c.Type.Kind.IsInteger() && !c.FastParse && c.OnError == model.FailComponent && s.flow.Used[c.Lineage] && isFromText(s, c) && !c.Overridden(model.FastParse)
			})
			if len(slow) < minFastParseColumns {
				continue
			}
			found := s.finding(fmt.Sprintf("parses %s without FastParse: %s.", count(len(slow), "integer column"), columnNames(slow)))
			found.Fix = &rule.Fix{Description: "Set FastParse on " + count(len(slow), "integer column"), Risk: fastParseRisk}
			for _, c := range slow {
				found.Fix.Edits = append(found.Fix.Edits, rule.Edit{Object: c.RefID, Property: model.FastParse, Value: dtsx.Bool(true)})
			}
			p.Report(found)
		}
	},
}

// parses reports whether a component's columns have the property FastParse.
func parses(n *plan.Node) bool { return is[model.FlatFileSource](n) || is[model.DataConversion](n) }

func isFromText(s step, c *model.Column) bool {
	if s.Stage() == model.Source {
		binary, _ := c.Property("UseBinaryFormat")
		return !strings.EqualFold(binary.Value, "true")
	}
	return slices.ContainsFunc(c.From, func(id model.LineageID) bool {
		from, ok := s.feed().Visible.Find(id)
		return ok && from.Type.Kind.IsText()
	})
}
