package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// minConvertedColumns is where a source's conversions are more than a key that was adjusted.
const minConvertedColumns = 3

var conversionInSource = &rule.Rule{
	ID: "conversion-in-source", Title: "Source converts columns as it reads them",
	Severity: result.SeverityNote, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why: "Where an output column has another type than its external column, the source converts every value, and only the Advanced Editor shows it. " +
		"It is often left over from a change to the table.",
	Cure:       "Give the output columns the types of the external ones in the Advanced Editor, and adjust what reads them. If the other type is needed, CAST in the query.",
	Supersedes: []rule.ID{smallBuffers.ID},
	Check: func(p *rule.Pass) {
		for s, source := range each[model.DatabaseSource](p) {
			// The other adapters choose the types themselves.
			if source.Adapter != model.OLEDB || s.QueryOverridden() || !leadsTo(s.Node, keepsValues) {
				continue
			}
			fetched, added := map[string]model.Type{}, 0
			for _, c := range s.main().ExternalColumns {
				fetched[c.Name] = c.Type
			}
			converted := columnsWhere(s.main(), func(c *model.Column) bool {
				from, ok := fetched[c.External]
				return ok && from.Kind != c.Type.Kind && s.flow.Used[c.Lineage] && failsLoudly(c)
			})
			for _, c := range converted {
				added += widthOf(c.Type) - widthOf(fetched[c.External])
			}
			if len(converted) < minConvertedColumns || added < minCastBytes && !s.flow.HasLargeBuffers() {
				continue
			}
			first := converted[0]
			found := s.finding(fmt.Sprintf("converts %s, such as %s from %s to %s.", count(len(converted), "column"), first.Name, fetched[first.External], first.Type))
			if rowBytes := s.main().Tree.RowBytes; 2*added >= rowBytes {
				found.Message += fmt.Sprintf(" That makes %s of a row's %s.", size(added), size(rowBytes))
				found.Covers = []model.RefID{s.flow.Task.RefID}
			}
			p.Report(found)
		}
	},
}
