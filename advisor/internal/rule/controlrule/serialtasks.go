package controlrule

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
)

// mostStrands bounds the work on a very long chain. More than this could not run at once anyway.
const mostStrands = 64

var serialTasks = &rule.Rule{
	ID:       "serial-tasks",
	Title:    "Data flows wait for each other and share nothing",
	Severity: result.SeverityNote, Evidence: result.GuidanceEvidence, Stake: rule.Loading,
	Why: "A precedence constraint makes one task wait for another, although neither uses a table, a file or a variable that the other writes.",
	Cure: "Put each, with the steps that belong to it, in a Sequence container, and run those side by side. A failure in one then no longer stops the others. " +
		footprint.Caveat,
	Check: func(pass *rule.Pass) {
		// Checkpoints and a single slot both say that one task at a time is meant.
		if pass.Package.Checkpoints.Save || pass.Package.MaxConcurrentExecutables == 1 || pass.Package.HasOpaqueConfiguration() {
			return
		}
		for _, container := range withRoot(pass) {
			if container.Task != nil && container.Task.Container == nil || inTransaction(container) {
				continue
			}
			var best []*model.Scope
			for _, chain := range footprint.OrderOf(container).Chains() {
				if found := independentIn(chain); len(found) > len(best) {
					best = found
				}
			}
			if len(best) > 1 {
				pass.Report(findingOn(best[1], "%s run one after another, but share no table, file or variable that one of them writes.", namesOf(best)))
			}
		}
	},
}

// strand is a set of tasks that depend on each other, and so must keep their order.
type strand struct {
	footprint.Ledger
	footprints []footprint.Footprint
	// flow is the first of them that is or holds a data flow.
	flow *model.Scope
}

// independentIn returns the most data flows of a chain that could run at once. Nothing passes a task
// whose effects are unknown.
func independentIn(chain []*model.Scope) (best []*model.Scope) {
	var strands []*strand
	finish := func() {
		var flows []*model.Scope
		for _, s := range strands {
			if s.flow != nil {
				flows = append(flows, s.flow)
			}
		}
		if strands = nil; len(flows) > len(best) {
			best = flows
		}
	}
	for _, task := range chain {
		touched := footprint.Of(task)
		if isOpaque(touched) || len(strands) == mostStrands {
			finish()
			continue
		}
		joined := &strand{footprints: []footprint.Footprint{touched}}
		joined.Add(touched)
		if slices.ContainsFunc(tasksIn(task), isDataFlow) {
			joined.flow = task
		}
		strands = join(strands, joined)
	}
	finish()
	return best
}

// join adds the strand of one task, and makes one of it and all that it depends on.
func join(strands []*strand, next *strand) []*strand {
	var first *strand
	touched := next.footprints[0]
	strands = slices.DeleteFunc(strands, func(s *strand) bool {
		if s.Dependency(touched) == "" {
			return false
		}
		if first = cmp.Or(first, s); first != s {
			first.absorb(s)
		}
		return first != s
	})
	if first == nil {
		return append(strands, next)
	}
	first.absorb(next)
	return strands
}

func (s *strand) absorb(other *strand) {
	for _, touched := range other.footprints {
		s.Add(touched)
	}
	s.footprints, s.flow = append(s.footprints, other.footprints...), cmp.Or(s.flow, other.flow)
}
