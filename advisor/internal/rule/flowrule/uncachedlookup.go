package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var uncachedLookup = &rule.Rule{
	ID: "uncached-lookup", Title: "Lookup queries the database for each row",
	Severity: result.SeverityWarning, Stake: rule.Design, Evidence: result.GuidanceEvidence,
	Why:  "Without a cache, every row waits for a query of its own, even if its key has just been looked up.",
	Cure: fullCacheCure + " If the reference is too large for memory, use a partial cache and index the keys.",
	Test: fullCacheTest, Risks: []*rule.Risk{fullCacheRisk},
	Check: func(p *rule.Pass) {
		for s, lookup := range each[model.Lookup](p) {
			if !queriesByRow(s.Node) || lookup.Cache != model.NoCache || carriesFewRows(s.feed()) {
				continue
			}
			found := s.finding("has no cache, so it sends a query for each row.")
			switch {
			case mayNeedFreshRows(s):
				found.Severity, found.Test = result.SeverityNote, result.Changes{}
				found.Advice = "This flow also writes to the reference, and a cache would hide those rows. Stage the rows and join them in SQL."
			case hasOwnRowSQL(s, lookup):
				found.Test = result.Changes{}
				found.Advice = "A full cache would ignore its custom query. Use a partial cache and index the keys, or stage the rows and join them in SQL."
			case comesBy(s.feed(), isMiss):
				continue
			default:
				found.Fix = fullCacheFix(s)
			}
			p.Report(found)
		}
	},
}
