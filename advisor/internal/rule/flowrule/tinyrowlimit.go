package flowrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
)

// tinyRows is a tenth of SSIS's default. A limit near it may be a measured choice; one far below is seldom.
const tinyRows = 1000

var tinyRowLimit = &rule.Rule{
	ID: "tiny-row-limit", Title: "DefaultBufferMaxRows is far below its default",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.ComputedEvidence,
	Why:  "Each buffer has a fixed cost at every component. Small ones help with BLOBs or a slow source, and hurt elsewhere.",
	Cure: "Unless the limit was measured to help, or the source is slow to give rows, return it to 10000.",
	Test: result.Changes{string(model.DefaultBufferMaxRows): result.Number(int64(model.DefaultSettings().DefaultBufferMaxRows))},
	Check: func(p *rule.Pass) {
		for _, flow := range p.Flows {
			tree := widestTree(flow)
			if tree == nil || tree.RowsPerBuffer >= tinyRows || flow.Settings.DefaultBufferMaxRows >= tinyRows || !knowsBuffers(flow) || !mayGainFromLargerBuffers(flow) {
				continue
			}
			if room := flow.Settings.DefaultBufferSize / tree.RowBytes; room >= tinyRows {
				p.Report(onTask(flow, model.DefaultBufferMaxRows, fmt.Sprintf("DefaultBufferMaxRows is %d, although a buffer has room for %s.", flow.Settings.DefaultBufferMaxRows, count(room, "row"))))
			}
		}
	},
}
