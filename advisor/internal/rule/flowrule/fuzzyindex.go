package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var fuzzyIndexRebuilt = &rule.Rule{
	ID: "fuzzy-index-rebuilt", Title: "Fuzzy Lookup builds its index on every run",
	Severity: result.SeverityNote, Stake: rule.Loading, Evidence: result.GuidanceEvidence,
	Why:  "The match index covers the whole reference table, and is built before the first row is matched, however few rows come.",
	Cure: `If the reference table seldom changes, run once with "Store new index", then choose "Use existing index". A stored index does not see later changes unless it is maintained.`,
	Check: func(p *rule.Pass) {
		const (
			property model.PropertyName = "MatchIndexOptions"
			// generateAndDiscard is "Generate new index" without "Store new index".
			generateAndDiscard = "1"
		)
		for s, other := range each[model.Other](p) {
			if option, _ := s.Property(property); other.Kind == model.FuzzyLookup && option.Value == generateAndDiscard && !s.Overridden(property) {
				p.Report(s.finding("builds a match index of its whole reference table on every run, and then drops it."))
			}
		}
	},
}
