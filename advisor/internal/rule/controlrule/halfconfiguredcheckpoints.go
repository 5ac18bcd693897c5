package controlrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

const saveCheckpoints, checkpointUsage model.PropertyName = "SaveCheckpoints", "CheckpointUsage"

var halfConfiguredCheckpoints = &rule.Rule{
	ID:       "half-configured-checkpoints",
	Title:    "Checkpoints are only partly set up",
	Severity: result.SeverityWarning, Evidence: result.GuidanceEvidence, Stake: rule.Upkeep,
	Why:  "A package restarts where it failed only if all the settings agree. Otherwise it does all its work again, or does not start.",
	Cure: "Turn on SaveCheckpoints, set CheckpointFileName, set CheckpointUsage to IfExists, and turn on FailPackageOnFailure in each task that is a place to restart.",
	Check: func(pass *rule.Pass) {
		if pass.Package.Overridden(saveCheckpoints, checkpointUsage) || pass.Package.HasOpaqueConfiguration() {
			return
		}
		if fault := checkpointFault(pass); fault != "" {
			pass.Report(findingOnPackage(pass, saveCheckpoints, "%s.", fault))
		}
	},
}

func checkpointFault(pass *rule.Pass) string {
	isRestartPoint := func(s *model.Scope) bool {
		return s.Task.FailPackageOnFailure || s.Task.Overridden("FailPackageOnFailure")
	}
	switch c := pass.Package.Checkpoints; {
	case !c.Save && c.Usage == model.NeverRestart:
		return ""
	case !c.Save:
		return "The package looks for a checkpoint file, but SaveCheckpoints is off"
	case c.FileName == "" && !pass.Package.Overridden(model.CheckpointFileName):
		return "SaveCheckpoints is on, but there is no CheckpointFileName"
	case c.Usage == model.NeverRestart:
		return "Checkpoints are saved but never used, since CheckpointUsage is Never"
	case c.Usage == model.AlwaysRestart:
		return "CheckpointUsage is Always, so the package fails without a checkpoint file, and a good run deletes that"
	case !slices.ContainsFunc(pass.Scopes, isRestartPoint):
		return "Checkpoints are on, but no task has FailPackageOnFailure, so none is a place to restart"
	default:
		return ""
	}
}
