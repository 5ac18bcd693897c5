package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var blockingTransformation = &rule.Rule{
	ID: "blocking-transformation", Title: "Row Sampling or Term Extraction holds back the flow",
	Severity: result.SeverityNote, Stake: rule.Blocking, Evidence: result.GuidanceEvidence,
	Why:  "These components read all their input before they give a row, so nothing after them overlaps with the source.",
	Cure: "Sample with Percentage Sampling, which streams, or in the source's query. Give Term Extraction only the rows that it needs.",
	Check: func(p *rule.Pass) {
		advice := map[model.ComponentKind]string{
			model.RowSampling:    "If an approximate number of rows will do, use Percentage Sampling, which streams.",
			model.TermExtraction: "Give it only the rows that it needs, such as those that are new.",
		}
		for s, other := range each[model.Other](p) {
			if cure, ok := advice[other.Kind]; ok && len(s.Inputs) > 0 && !carriesFewRows(s.feed()) {
				found := s.finding("reads all its input before it gives a row.")
				found.Advice = cure
				p.Report(found)
			}
		}
	},
}
