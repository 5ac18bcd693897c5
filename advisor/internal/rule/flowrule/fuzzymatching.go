package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var fuzzyMatching = &rule.Rule{
	ID: "fuzzy-matching", Title: "Fuzzy matching of every row",
	Severity: result.SeverityNote, Stake: rule.Blocking, Evidence: result.GuidanceEvidence,
	Why:  "Fuzzy Lookup and Fuzzy Grouping hold back the flow, build work tables in the database, and spend far more on a row than an exact match does.",
	Cure: "Match exactly with a Lookup first, and send only its misses to the fuzzy component.",
	Check: func(p *rule.Pass) {
		for s, other := range each[model.Other](p) {
			switch {
			case other.Kind != model.FuzzyLookup && other.Kind != model.FuzzyGrouping, len(s.Inputs) == 0:
			case comesBy(s.feed(), func(out *plan.Output) bool { return is[model.Lookup](out.Node) && out.Role != model.Main }):
			case other.Kind == model.FuzzyLookup:
				p.Report(s.finding("matches rows fuzzily, with no exact Lookup before it."))
			default:
				found := s.finding("copies every row into work tables to compare it with the others.")
				found.Advice = "Give it only the rows and columns that it needs, and mark as Exact each column that must agree."
				p.Report(found)
			}
		}
	},
}
