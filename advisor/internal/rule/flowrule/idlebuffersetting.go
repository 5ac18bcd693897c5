package flowrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

var idleBufferSetting = &rule.Rule{
	ID: "idle-buffer-setting", Title: "A raised buffer setting has no effect",
	Severity: result.SeverityNote, Stake: rule.Tuning, Evidence: result.ComputedEvidence,
	Why:        "A buffer ends at DefaultBufferSize or at DefaultBufferMaxRows, whichever comes first, so raising only the other one changes nothing.",
	Cure:       "Raise both, or from SQL Server 2016 set AutoAdjustBufferSize and raise DefaultBufferMaxRows. Then measure.",
	Risks:      []*rule.Risk{largerBatchRisk},
	Supersedes: []rule.ID{smallBuffers.ID},
	Check: func(p *rule.Pass) {
		for _, flow := range p.Flows {
			set, defaults, tree := flow.Settings, model.DefaultSettings(), widestTree(flow)
			raised := set.AutoAdjustBufferSize || set.DefaultBufferSize > defaults.DefaultBufferSize || set.DefaultBufferMaxRows > defaults.DefaultBufferMaxRows
			differs := func(t *plan.Tree) bool {
				return t.RowsPerBuffer != plan.RowsPerBuffer(defaults, t.RowBytes, t.HasBLOBs())
			}
			if !raised || tree == nil || !knowsBuffers(flow) || !mayGainFromLargerBuffers(flow) || slices.ContainsFunc(busyTrees(flow), differs) {
				continue
			}
			if flow.Limit(tree) == plan.ByBufferSize {
				p.Report(idleRowLimit(p, flow, tree))
			} else {
				p.Report(idleSizeLimit(flow, tree))
			}
		}
	},
}

func idleRowLimit(p *rule.Pass, flow *rule.Flow, widest *plan.Tree) rule.Finding {
	set := flow.Settings
	found := onTask(flow, model.DefaultBufferMaxRows, fmt.Sprintf("DefaultBufferMaxRows is %s, but a buffer of %s is full at %s.",
		units.Count(int64(set.DefaultBufferMaxRows)), size(set.DefaultBufferSize), count(widest.RowsPerBuffer, "row")))
	wanted := int64(set.DefaultBufferMaxRows) * int64(widest.RowBytes)
	switch {
	case wanted <= plan.MaxBufferBytesBefore2016:
		found.Advice = fmt.Sprintf("To get that many, set DefaultBufferSize to %d (%s).", wanted, units.Bytes(wanted))
	case p.Version >= model.SSIS2016:
		found.Advice = fmt.Sprintf("To get that many, set AutoAdjustBufferSize, if the server has room for five buffers of %s.", units.Bytes(min(wanted, plan.MaxBufferBytes)))
	default:
		found.Advice = fmt.Sprintf("Before SQL Server 2016 DefaultBufferSize stops at %d (100 MB), which would hold %s.", plan.MaxBufferBytesBefore2016, count(plan.MaxBufferBytesBefore2016/widest.RowBytes, "row"))
	}
	return found
}

func idleSizeLimit(flow *rule.Flow, widest *plan.Tree) rule.Finding {
	set := flow.Settings
	reached := fmt.Sprintf("DefaultBufferMaxRows ends a buffer at %s, about %s.", count(widest.RowsPerBuffer, "row"), units.Bytes(widest.OneBufferBytes()))
	if set.AutoAdjustBufferSize {
		found := onTask(flow, model.AutoAdjustBufferSize, "AutoAdjustBufferSize changes nothing here: "+reached)
		found.Advice = "If you want larger buffers, raise DefaultBufferMaxRows, and measure."
		return found
	}
	found := onTask(flow, model.DefaultBufferSize, fmt.Sprintf("DefaultBufferSize is %s, but %s", size(set.DefaultBufferSize), reached))
	set.DefaultBufferMaxRows = set.DefaultBufferSize / widest.RowBytes
	found.Advice = fmt.Sprintf("To fill the buffers, set DefaultBufferMaxRows to %d: they then take up to %s in all.", set.DefaultBufferMaxRows, units.Bytes(bufferBytes(flow, set)))
	found.Test = result.Changes{string(model.DefaultBufferMaxRows): result.Number(int64(set.DefaultBufferMaxRows))}
	if set.DefaultBufferMaxRows > widest.RowsPerBuffer && bufferBytes(flow, set) <= bufferBudget {
		found.Fix = bufferFix(flow, model.DefaultBufferMaxRows, set.DefaultBufferMaxRows)
	}
	return found
}
