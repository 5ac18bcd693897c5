package flowrule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var fullCacheRisk = &rule.Risk{
	Name: "full-cache",
	Price: "The whole reference must fit in memory, and is read once, before the first row. " +
		"Keys are then compared by SSIS, where letter case and trailing spaces matter and NULL may match NULL.",
}

var fullCacheTest = result.Changes{"LookupCache": result.Word("full")}

const fullCacheCure = "Use a full cache, with a query for only the rows and columns that can match. " +
	"SSIS then compares the keys itself, so letter case and trailing spaces matter."

// queriesByRow reports whether a component is a Lookup that is known to go to the database as rows come.
func queriesByRow(n *plan.Node) bool {
	lookup, ok := n.Spec.(model.Lookup)
	return ok && !lookup.FromCache && lookup.Cache != model.FullCache && !n.Overridden(model.CacheType)
}

// mayNeedFreshRows reports whether a Lookup may have to see what its own flow writes, which a full cache would hide.
func mayNeedFreshRows(lookup step) bool {
	reference := footprint.OfComponent(lookup.flow.Scope, lookup.Component).Tables
	return slices.ContainsFunc(footprint.OfTask(lookup.flow.Scope).Tables, func(t footprint.Table) bool {
		return t.Action.Writes() && slices.ContainsFunc(reference, t.MayBe)
	})
}

// designedRowSQL matches what the designer writes for one row: the reference, and a test of equality for each key.
var designedRowSQL = regexp.MustCompile(`(?is)^select\*from\((.*)\)(?:as)?\[?refTable\]?where(?:(?:and)?\[refTable\]\.\[[^\]]*\]=\?)+$`)

// hasOwnRowSQL reports whether the query for one row does something that a full cache would not, such as match a range.
func hasOwnRowSQL(s step, lookup model.Lookup) bool {
	squeeze := func(sql string) string { return strings.Join(strings.Fields(sql), "") }
	match := designedRowSQL.FindStringSubmatch(squeeze(lookup.RowSQL))
	return s.Overridden("SqlCommandParam") || lookup.RowSQL != "" && (match == nil || !strings.EqualFold(match[1], squeeze(lookup.SQL)))
}

// fullCacheFix is nil where the flow does something unseen, which may be to write to the reference.
func fullCacheFix(lookup step) *rule.Fix {
	if footprint.OfTask(lookup.flow.Scope).Unknown != "" {
		return nil
	}
	return &rule.Fix{
		Description: "Give the Lookup a full cache", Risk: fullCacheRisk,
		Edits: []rule.Edit{{Object: lookup.RefID, Property: model.CacheType, Value: dtsx.Int(int(model.FullCache))}},
	}
}
