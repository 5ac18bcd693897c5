package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// frequentEvents come many times in each task, where the others come once or only on trouble.
var frequentEvents = []string{"OnProgress", "OnInformation", "OnQueryCancel"}

var chattyEventHandler = &rule.Rule{
	ID:       "chatty-event-handler",
	Title:    "An event handler works on every progress message",
	Severity: result.SeverityNote, Evidence: result.GuidanceEvidence, Stake: rule.Tuning,
	Why:  "The task that raises an event waits for its handlers, and these events come many times in each task, and from child packages too.",
	Cure: "Move the work to OnPostExecute or OnError, or leave such messages to a log provider or the catalog.",
	Check: func(pass *rule.Pass) {
		for _, scope := range pass.Scopes {
			if c := scope.Task.Container; c == nil || c.Kind != model.EventHandler || !slices.Contains(frequentEvents, scope.Task.Name) {
				continue
			}
			// An expression costs next to nothing, and a condition may let few events through.
			tasks := slices.DeleteFunc(tasksIn(scope), func(s *model.Scope) bool { return s.Task.Expression != nil })
			if len(tasks) > 0 && !slices.ContainsFunc(scope.Task.Container.Constraints, func(c model.Constraint) bool { return c.Expression != "" }) {
				pass.Report(findingOn(scope, "Every %s event runs %s.", scope.Task.Name, namesOf(tasks)))
			}
		}
	},
}
