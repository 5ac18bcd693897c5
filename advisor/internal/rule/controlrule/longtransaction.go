package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// waitingKinds are tasks that wait for something outside, and that no transaction can undo.
var waitingKinds = []string{"WebServiceTask", "FtpTask", "SendMailTask", "ExecuteProcess", "WmiEventWatcherTask"}

var longTransaction = &rule.Rule{
	ID:       "long-transaction",
	Title:    "A distributed transaction spans slow work",
	Severity: result.SeverityWarning, Evidence: result.GuidanceEvidence, Stake: rule.Loading,
	Why:  "It keeps every lock and all of its log until its last task ends, by default at the Serializable level, and it needs the DTC service.",
	Cure: "Do the slow work first, into staging tables, and keep only the final statements in a transaction. The earlier steps are then no longer undone on a failure.",
	Check: func(pass *rule.Pass) {
		for _, scope := range withRoot(pass) {
			if e := scope.Executable(); e.Transaction != model.Required || e.Overridden(model.TransactionOption) || inTransaction(scope.Parent) {
				continue
			}
			var joined, waiting []*model.Scope
			for _, task := range tasksIn(scope) {
				if movesData(task) && inTransaction(task) {
					joined = append(joined, task)
				} else if slices.Contains(waitingKinds, task.Task.Kind) {
					waiting = append(waiting, task)
				}
			}
			var f rule.Finding
			switch {
			case joined != nil && waiting != nil:
				f = findingOn(scope, "One transaction spans %s, and stays open while it waits for %s.", namesOf(joined), namesOf(waiting))
			case len(joined) > 1:
				f = findingOn(scope, "One transaction spans %s.", namesOf(joined))
				f.Severity = result.SeverityNote
			default:
				continue
			}
			f.Line = scope.Executable().LineOf(model.TransactionOption)
			pass.Report(f)
		}
	},
}
