package flowrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

var wholeTableLookup = &rule.Rule{
	ID: "whole-table-lookup", Title: "Lookup fetches columns that it does not use",
	Severity: result.SeverityWarning, Stake: rule.Volume, Evidence: result.ComputedEvidence,
	Why:  "A Lookup fetches every column of its table or query, and with a full cache the flow waits until all have come.",
	Cure: `Choose "Use results of an SQL query", and select only the keys and the columns that are copied.`,
	Test: selectUsedTest,
	Check: func(p *rule.Pass) {
		for s, lookup := range each[model.Lookup](p) {
			if w := wasteOfLookup(s, lookup); w.matters(s) {
				if q, _ := queryOf(s); q.outline != nil {
					p.Report(w.finding(s))
				}
			}
		}
	},
}
