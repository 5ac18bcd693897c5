package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// minUntypedColumns is where typing begins to show: one or two strings widen a row by little.
const minUntypedColumns = 3

var untypedFlatFile = &rule.Rule{
	ID: "untyped-flat-file", Title: "Numbers and dates are read from a file as strings",
	Severity: result.SeverityNote, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:        "Each such column takes a string's width in the buffers, and is converted again later, in a second column or by the destination.",
	Cure:       "Give the columns their types on the Advanced page of the connection manager. The source then parses them by its own locale, and reads an empty field as zero unless RetainNulls is set.",
	Supersedes: []rule.ID{smallBuffers.ID},
	Check: func(p *rule.Pass) {
		for s := range each[model.FlatFileSource](p) {
			uses, saved := usesIn(s.flow, s.main().Tree), 0
			untyped := columnsWhere(s.main(), func(c *model.Column) bool {
				// A row that is dropped on the way, such as a trailer, may not parse.
				final := soleType(uses[c.Lineage])
				mayFilter := func(u use) bool { return comesBy(u.by.Inputs[0].From, choosesRows) }
				if !c.Type.Kind.IsText() || !final.Kind.IsNumber() && !final.Kind.IsTemporal() || slices.ContainsFunc(uses[c.Lineage], mayFilter) {
					return false
				}
				saved += widthOf(c.Type)
				return true
			})
			if len(untyped) >= minUntypedColumns {
				rowBytes := s.main().Tree.RowBytes
				found := s.finding(fmt.Sprintf("reads %s as strings, taking %s of a row's %s, although they end up as numbers or dates.", columnNames(untyped), size(saved), size(rowBytes)))
				if 2*saved >= rowBytes {
					found.Covers = []model.RefID{s.flow.Task.RefID}
				}
				p.Report(found)
			}
		}
	},
}

func choosesRows(out *plan.Output) bool {
	return is[model.ConditionalSplit](out.Node) || is[model.ScriptComponent](out.Node) || out.Role != model.Main
}
