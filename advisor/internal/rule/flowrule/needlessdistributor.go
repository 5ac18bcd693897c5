package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var needlessDistributor = &rule.Rule{
	ID: "needless-distributor", Title: "Balanced Data Distributor with no transformation to share out",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.GuidanceEvidence,
	Why:  "It helps only where the steps after it are the bottleneck and can work side by side. In published tests of a plain copy, it made the flow slower.",
	Cure: "Measure the flow without it, and keep it only if the destinations are the bottleneck and do not block each other.",
	Check: func(p *rule.Pass) {
		for s := range each[model.Other](p) {
			branches := attached(s.Node)
			if !isOther(s.Node, model.BalancedDataDistributor) || len(branches) == 0 {
				continue
			}
			works := func(out *plan.Output) bool {
				return out.To.Node.Stage() != model.Destination && !is[model.UnionAll](out.To.Node)
			}
			if !slices.ContainsFunc(branches, works) {
				p.Report(s.finding(fmt.Sprintf("deals its buffers out to %s with no transformation on any.", count(len(branches), "path"))))
			}
		}
	},
}
