package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var partiallyCachedLookup = &rule.Rule{
	ID: "partially-cached-lookup", Title: "Lookup queries the database for each new key",
	Severity: result.SeverityNote, Stake: rule.Design, Evidence: result.GuidanceEvidence,
	Why: "A partial cache starts empty, and each key that is not in it costs a query. " +
		"It wins only when the rows ask for a small part of a large reference.",
	Cure: fullCacheCure + " Keep the partial cache if the rows use few keys of a large reference, and index those keys.",
	Test: fullCacheTest, Risks: []*rule.Risk{fullCacheRisk},
	Check: func(p *rule.Pass) {
		for s, lookup := range each[model.Lookup](p) {
			if !queriesByRow(s.Node) || lookup.Cache != model.PartialCache || carriesFewRows(s.feed()) {
				continue
			}
			// These are the reasons to choose a partial cache.
			if comesBy(s.feed(), isMiss) || hasOwnRowSQL(s, lookup) || mayNeedFreshRows(s) {
				continue
			}
			found := s.finding("has a partial cache, so it sends a query for each key that it has not seen.")
			found.Fix = fullCacheFix(s)
			p.Report(found)
		}
	},
}
