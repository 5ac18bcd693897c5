package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// loopOver returns the nearest loop around a task if it is a Foreach loop of a kind, and otherwise nil.
func loopOver(scope *model.Scope, kind model.EnumeratorKind) *model.Scope {
	if loop := scope.Loop(); loop != nil && loop.Task.Container.Enumerator != nil && loop.Task.Container.Enumerator.Kind == kind {
		return loop
	}
	return nil
}

// varies reports whether a component gets a variable that the loop sets.
func varies(flow *rule.Flow, node *plan.Node, loop footprint.Footprint) bool {
	return footprint.OfComponent(flow.Scope, node.Component).Reads(loop)
}

// fillsFixedTargets reports whether the flow has destinations, and writes to the same ones in every round.
// A flow that makes a file or fills a table for each round has to be started for each.
func fillsFixedTargets(flow *rule.Flow, loop footprint.Footprint) bool {
	found := false
	for _, node := range flow.Nodes {
		if node.Stage() != model.Destination || node.Inputs != nil && node.Inputs[0].From.Role == model.Errors {
			continue
		}
		if _, toDatabase := node.Spec.(model.DatabaseDestination); !toDatabase || node.QueryOverridden() || varies(flow, node, loop) {
			return false
		}
		found = true
	}
	return found
}
