package flowrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var sortedWithoutOrderBy = &rule.Rule{
	ID: "sorted-without-order-by", Title: "Source claims an order that its query does not ask for",
	Severity: result.SeverityWarning, Stake: rule.Upkeep, Evidence: result.GuidanceEvidence,
	Why:  "IsSorted saves a Sort, but nothing checks it. Without ORDER BY the order can change with the query's plan, and a Merge or Merge Join then gives wrong rows without an error.",
	Cure: "Give the source a query with an ORDER BY that matches the SortKeyPosition of its columns.",
	Check: func(p *rule.Pass) {
		for s := range each[model.DatabaseSource](p) {
			out := s.main()
			if !out.IsSorted || !slices.ContainsFunc(out.Tree.Inputs, func(in *plan.Input) bool { return merges(in.Node) }) {
				continue
			}
			if source, ok := sourceQuery(s.flow, out); ok && source.outline.OrderBy == nil {
				p.Report(s.finding("is marked IsSorted and feeds a merge, but reads its rows without an ORDER BY."))
			}
		}
	},
}
