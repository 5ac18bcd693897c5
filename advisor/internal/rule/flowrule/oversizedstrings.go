package flowrule

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// longString is a length that is seldom chosen for a reason: 1,000, 2,000, 4,000 and 8,000 stand for "unknown".
const longString = 1000

var oversizedStrings = &rule.Rule{
	ID: "oversized-strings", Title: "Long strings crowd rows out of the buffers",
	Severity: result.SeverityNote, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:        "A string takes its declared length in every row of a buffer, whatever it holds, and twice that as DT_WSTR.",
	Cure:       "Measure the longest real values, and declare the columns no longer than they need to be. Mind that a CAST in SQL cuts a longer value without an error.",
	Supersedes: []rule.ID{smallBuffers.ID},
	Check: func(p *rule.Pass) {
		for s := range steps(p) {
			if !declares(s.Node) || s.main().To == nil {
				continue
			}
			tree := s.main().Tree
			long := columnsWhere(s.main(), func(c *model.Column) bool {
				return c.Type.Kind.IsText() && c.Type.Length >= longString && s.flow.Used.Needs(c) && !replaces(s, c)
			})
			if bytes := totalWidth(long); 2*bytes >= tree.RowBytes && s.flow.Limit(tree) == plan.ByBufferSize && knowsBuffers(s.flow) {
				found := s.finding(fmt.Sprintf("declares %s so long that they take %s of a row's %s. A buffer holds %s.",
					columnNames(long), size(bytes), size(tree.RowBytes), count(tree.RowsPerBuffer, "row")))
				if len(long) == 1 {
					found.Message = strings.Replace(found.Message, " so long that they take ", fmt.Sprintf(" as %s, which takes ", long[0].Type), 1)
				}
				found.Covers = []model.RefID{s.flow.Task.RefID}
				p.Report(found)
			}
		}
	},
}

// replaces reports whether a component writes into a column that was declared before it.
func replaces(s step, c *model.Column) bool {
	if len(s.Inputs) == 0 {
		return false
	}
	_, found := s.feed().Visible.Find(c.Lineage)
	return found
}
