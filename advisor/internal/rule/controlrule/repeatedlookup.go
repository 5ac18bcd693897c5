package controlrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/sqltext"
)

var repeatedLookup = &rule.Rule{
	ID:       "repeated-lookup",
	Title:    "Several data flows cache the same reference rows",
	Severity: result.SeverityNote, Evidence: result.GuidanceEvidence, Stake: rule.Volume,
	Why:  "Each flow reads the reference from the database and builds a cache of its own.",
	Cure: shareCache,
	Check: func(pass *rule.Pass) {
		type reference struct{ connection, table, sql string }
		var order []reference
		groups := map[reference][]cachedLookup{}
		for _, lookup := range cachedLookups(pass, func(*rule.Flow) bool { return len(pass.Flows) > 1 }) {
			key := reference{lookup.Connection, lookup.Table, strings.Join(strings.Fields(lookup.SQL), " ")}
			group := groups[key]
			if group == nil {
				order = append(order, key)
			}
			// Within one flow, SSIS shares the cache by itself.
			if group == nil || group[len(group)-1].flow != lookup.flow {
				groups[key] = append(group, lookup)
			}
		}
		tables := usageOf(pass)
		for _, key := range order {
			group := groups[key]
			read := group[0].touched.Tables
			if len(group) < 2 || slices.ContainsFunc(read, func(t footprint.Table) bool { return tables().has(t, sqltext.Action.Writes) }) {
				continue
			}
			pass.Report(rule.Finding{
				Object: group[0].node.RefID, Line: group[0].node.Line,
				Message: fmt.Sprintf("%d data flows each cache the same query on %s.", len(group), read[0].Table),
			})
		}
	},
}
