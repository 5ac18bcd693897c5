package flowrule

import (
	"regexp"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

var remoteTempPath = &rule.Rule{
	ID: "remote-temp-path", Title: "Buffers spill to a network share",
	Severity: result.SeverityNote, Stake: rule.Volume, Evidence: result.GuidanceEvidence,
	Why:  "Whatever spills is written across the network and read back, in competition with the load itself.",
	Cure: "Name a folder on a fast local disk.",
	Check: func(p *rule.Pass) {
		for _, flow := range p.Flows {
			switch d := flow.Task.DataFlow; {
			case spillsTo(flow, model.BLOBTempStoragePath, d.BLOBTempStoragePath) && slices.ContainsFunc(flow.Trees, (*plan.Tree).HasBLOBs):
				p.Report(onTask(flow, model.BLOBTempStoragePath, "BLOBTempStoragePath is on a network share, and the flow carries BLOBs."))
			case spillsTo(flow, model.BufferTempStoragePath, d.BufferTempStoragePath) && slices.ContainsFunc(flow.Nodes, is[model.Sort]):
				p.Report(onTask(flow, model.BufferTempStoragePath, "BufferTempStoragePath is on a network share, and the flow has a Sort that can spool there."))
			}
		}
	},
}

// networkShare matches \\server\ at the start of a folder in a list, but not the local \\?\ and \\.\.
var networkShare = regexp.MustCompile(`(^|;)\s*\\\\[\pL\pN]`)

func spillsTo(flow *rule.Flow, property model.PropertyName, folders string) bool {
	return knows(flow, property) && networkShare.MatchString(folders)
}
