package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// mostUsualProcessors is more than most hosts of SSIS have, and each data flow wants several threads.
const mostUsualProcessors = 32

var highConcurrency = &rule.Rule{
	ID:       "high-concurrency",
	Title:    "MaxConcurrentExecutables lets very many loads start together",
	Severity: result.SeverityNote, Evidence: result.ComputedEvidence, Stake: rule.Tuning,
	Why:  "Each data flow has threads and buffers of its own. More of them than processors take turns, and can run the host out of memory.",
	Cure: "Set it to -1, the number of logical processors plus two, unless the loads mostly wait for other servers.",
	Check: func(pass *rule.Pass) {
		if limit, set := concurrencyLimit(pass); set && limit > mostUsualProcessors {
			if width := min(limit, widthOf(rootOf(pass))); width > mostUsualProcessors {
				pass.Report(findingOnPackage(pass, model.MaxConcurrentExecutables, "MaxConcurrentExecutables is %d, so %d loads can run at once.", limit, width))
			}
		}
	},
}
