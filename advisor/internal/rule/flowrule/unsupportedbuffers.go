package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var unsupportedBuffers = &rule.Rule{
	ID: "unsupported-buffer-setting", Title: "Buffer setting that the target release lacks",
	Severity: result.SeverityWarning, Stake: rule.Tuning, Evidence: result.GuidanceEvidence,
	Why:        "AutoAdjustBufferSize, and buffers above 100 MB, came with SQL Server 2016.",
	Cure:       "Keep DefaultBufferSize within 104857600 (100 MB) and leave AutoAdjustBufferSize off, or raise the project's TargetServerVersion.",
	Supersedes: []rule.ID{idleBufferSetting.ID, hugeBuffers.ID},
	Check: func(p *rule.Pass) {
		// Format 8 alone says only that the release is 2014 or later.
		if p.Version >= model.SSIS2016 || p.Version == model.SSIS2014 && p.Package.Target.Basis == model.FromFormat {
			return
		}
		for _, flow := range p.Flows {
			switch set := flow.Settings; {
			case set.AutoAdjustBufferSize && knows(flow, model.AutoAdjustBufferSize):
				p.Report(onTask(flow, model.AutoAdjustBufferSize, fmt.Sprintf("AutoAdjustBufferSize is set, but SQL Server %d does not have it.", p.Version)))
			case set.DefaultBufferSize > plan.MaxBufferBytesBefore2016 && knows(flow, model.DefaultBufferSize):
				p.Report(onTask(flow, model.DefaultBufferSize, fmt.Sprintf("DefaultBufferSize is %s, but SQL Server %d allows 100 MB at most.", size(set.DefaultBufferSize), p.Version)))
			}
		}
	},
}
