package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// cachedLookup is a Lookup that reads known tables into a full cache, each time that its flow starts.
type cachedLookup struct {
	model.Query
	flow    *rule.Flow
	node    *plan.Node
	touched footprint.Footprint
}

// cachedLookups is empty for 2005, which has no Cache connection manager to advise.
func cachedLookups(pass *rule.Pass, within func(*rule.Flow) bool) (lookups []cachedLookup) {
	if pass.Version < model.SSIS2008 {
		return nil
	}
	for _, flow := range pass.Flows {
		if !within(flow) {
			continue
		}
		for _, node := range flow.Nodes {
			if spec, ok := node.Spec.(model.Lookup); ok && spec.Cache == model.FullCache && !node.Overridden(model.CacheType) {
				if touched := footprint.OfComponent(flow.Scope, node.Component); touched.Unknown == "" && touched.Tables != nil {
					lookups = append(lookups, cachedLookup{spec.Query, flow, node, touched})
				}
			}
		}
	}
	return lookups
}

const shareCache = "If the reference is large, fill a Cache connection manager once with a Cache Transform, and have the Lookups read that. " +
	"They then miss any later change to the table, such as one by a procedure."
