package flowrule

import (
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/units"
)

// bufferBudget bounds the memory in buffers that advice may lead to, since the host is not known.
const bufferBudget = 512 * units.MB

func knowsBuffers(flow *rule.Flow) bool {
	return knows(flow, model.DefaultBufferSize, model.DefaultBufferMaxRows, model.AutoAdjustBufferSize, model.RunInOptimizedMode)
}

// busyTrees leaves out the trees that get few rows or none.
func busyTrees(flow *rule.Flow) []*plan.Tree {
	return slices.DeleteFunc(slices.Clone(flow.Trees), func(t *plan.Tree) bool { return t.Root.To == nil || carriesFewRows(t.Root) })
}

// widestTree is nil if no tree is busy.
func widestTree(flow *rule.Flow) (widest *plan.Tree) {
	for _, tree := range busyTrees(flow) {
		if widest == nil || tree.RowBytes > widest.RowBytes {
			widest = tree
		}
	}
	return widest
}

// bufferBytes is the most that a flow's buffers in flight would take under some settings.
func bufferBytes(flow *rule.Flow, settings model.Settings) (bytes int64) {
	for _, tree := range busyTrees(flow) {
		resized := *tree
		resized.RowsPerBuffer = plan.RowsPerBuffer(settings, tree.RowBytes, tree.HasBLOBs())
		bytes += plan.BuffersPerTree * resized.OneBufferBytes()
	}
	return bytes
}

// mayGainFromLargerBuffers is false where the time goes elsewhere, and with BLOBs, which can favour smaller ones.
func mayGainFromLargerBuffers(flow *rule.Flow) bool {
	return !slices.ContainsFunc(flow.Trees, (*plan.Tree).HasBLOBs) && !slices.ContainsFunc(flow.Nodes, func(n *plan.Node) bool {
		destination, loads := n.Spec.(model.DatabaseDestination)
		return loads && !destination.FastLoad || queriesByRow(n) || is[model.Command](n) || is[model.SlowlyChangingDimension](n) ||
			is[model.ExcelSource](n) || is[model.ExcelDestination](n) || isOther(n, costlyKinds...)
	})
}

// costlyKinds spend far more on each row than its share of a buffer costs.
var costlyKinds = []model.ComponentKind{
	model.FuzzyLookup, model.FuzzyGrouping, model.TermLookup, model.TermExtraction, model.DQSCleansing, model.DataMiningQuery,
}

var largerBatchRisk = &rule.Risk{
	Name:  "larger-buffers",
	Price: "A destination whose batches end with each buffer then commits more rows at once: it holds more locks, and one bad row fails a larger batch.",
}

// bufferFix needs no consent unless the size of a buffer may decide where a batch ends. It is nil if it may decide more.
func bufferFix(flow *rule.Flow, property model.PropertyName, value int) *rule.Fix {
	if mayDependOnTiming(flow) {
		return nil
	}
	fix := setOnTask(flow, property, dtsx.Int(value))
	if slices.ContainsFunc(flow.Nodes, mayBatchByBuffer) {
		fix.Risk = largerBatchRisk
	}
	return fix
}

func mayBatchByBuffer(n *plan.Node) bool {
	switch spec := n.Spec.(type) {
	case model.DatabaseDestination:
		commitsOnce := spec.MaxInsertCommitSize == 0 || spec.MaxInsertCommitSize == model.CommitAtEnd
		redirects := slices.ContainsFunc(n.Inputs, func(in *plan.Input) bool { return in.OnError != model.FailComponent })
		return spec.Adapter != model.OLEDB || !commitsOnce || redirects || len(n.Overrides) > 0
	case model.ScriptComponent, model.Other:
		return true
	default:
		return false
	}
}
