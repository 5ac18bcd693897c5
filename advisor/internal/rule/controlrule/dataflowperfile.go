package controlrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var dataFlowPerFile = &rule.Rule{
	ID:       "data-flow-per-file",
	Title:    "A data flow is started for each file",
	Severity: result.SeverityNote, Evidence: result.GuidanceEvidence, Stake: rule.Design,
	Why:        "Every start validates the flow, opens its connections and commits. With hundreds of small files, that is most of the time.",
	Cure:       readAllFiles,
	Supersedes: []rule.ID{lookupInLoop.ID},
	Check: func(pass *rule.Pass) {
		refilled := refilledCaches(pass)
		for _, flow := range pass.Flows {
			loop := loopOver(flow.Scope, model.EachFile)
			// That connection manager does not look into subfolders.
			if loop == nil || loop.Task.Container.Enumerator.Recurse {
				continue
			}
			sets := footprint.OfTask(loop)
			readsEachFile := slices.ContainsFunc(flow.Nodes, func(node *plan.Node) bool {
				_, ok := node.Spec.(model.FlatFileSource)
				return ok && varies(flow, node, sets)
			})
			if !readsEachFile || !fillsFixedTargets(flow) || needsRestart(flow, loop) {
				continue
			}
			f := findingOnRestart(flow, "each file", refilled[flow])
			if others := slices.DeleteFunc(tasksIn(loop), func(s *model.Scope) bool { return s.Task == flow.Task }); len(others) > 0 {
				f.Advice = fmt.Sprintf("%s The loop also runs %s for each file: keep that work in a loop of its own, or do it once for all.", readAllFiles, namesOf(others))
			}
			pass.Report(f)
		}
	},
}

const readAllFiles = "If the files are many and small, read them all in one flow with a Multiple Flat Files connection manager; " +
	"FileNameColumnName gives each row its file. One bad file then fails them all."

// needsRestart reports whether a query of the flow may give other rows in each round, which one flow for all files would miss.
func needsRestart(flow *rule.Flow, loop *model.Scope) bool {
	round := footprint.Of(loop)
	return slices.ContainsFunc(flow.Nodes, func(node *plan.Node) bool {
		if _, queries := queryOf(node); !queries {
			return false
		}
		read := footprint.OfComponent(flow.Scope, node.Component)
		return node.QueryOverridden() || read.Reads(round) || !footprint.Independent(footprint.Footprint{Tables: round.Tables}, footprint.Footprint{Tables: read.Tables})
	})
}
