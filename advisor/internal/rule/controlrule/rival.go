package controlrule

import (
	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/footprint"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// loadingFlow is a flow with what its loads work out about it, when the first of them asks.
type loadingFlow struct {
	*rule.Flow
	errorsOnly map[*plan.Node]bool
	uses       map[string][]tableUse
	targets    map[*plan.Node]footprint.Table
	heldBy     map[*plan.Node]map[*plan.Node]bool
	// opaque is set if something in the flow may touch any table.
	opaque bool
}

// tableUse is a table with the component that uses it.
type tableUse struct {
	footprint.Table
	node *plan.Node
}

// isOf goes by the saved databases of two connections if the use writes. A source's connection is often
// pointed elsewhere at run time, but an update of a table of the same name is meant for the same table.
func (u tableUse) isOf(target footprint.Table) bool {
	if u.Action == sqltext.Update || u.Action == sqltext.Delete || u.Action == sqltext.Merge {
		u.Unsettled, target.Unsettled = false, false
	}
	return u.Is(target)
}

func (f *loadingFlow) survey() {
	if f.uses != nil {
		return
	}
	f.uses, f.targets = map[string][]tableUse{}, map[*plan.Node]footprint.Table{}
	f.heldBy = map[*plan.Node]map[*plan.Node]bool{}
	f.opaque = f.Package.HasOpaqueConfiguration()
	for _, node := range f.Nodes {
		touched := footprint.OfComponent(f.Scope, node.Component)
		f.opaque = f.opaque || isOpaque(touched) && !reachesNoDatabase(node)
		for _, table := range touched.Tables {
			f.uses[table.Table.Key()] = append(f.uses[table.Table.Key()], tableUse{table, node})
		}
		if node.Stage() == model.Destination && len(touched.Tables) == 1 {
			f.targets[node] = touched.Tables[0]
		}
	}
}

// target returns the table that is loaded, unless that is known only at run time.
func (l *load) target() (footprint.Table, bool) {
	l.flow.survey()
	table, known := l.flow.targets[l.node]
	return table, known
}

// findRival returns the first use, by another component of the flow, of the loaded table.
func (l *load) findRival(matches func(tableUse) bool) (tableUse, bool) {
	if target, known := l.target(); known {
		for _, use := range l.flow.uses[target.Table.Key()] {
			if use.node != l.node && use.isOf(target) && matches(use) {
				return use, true
			}
		}
	}
	return tableUse{}, false
}

// findReader returns a use of the loaded table that is not another load.
func (l *load) findReader() (tableUse, bool) {
	return l.findRival(func(use tableUse) bool { return use.node.Stage() != model.Destination })
}

// hasTableToItself reports whether nothing else in the flow can touch the loaded table. Only then
// is it safe to advise a table lock or a single commit.
func (l *load) hasTableToItself() bool {
	target, known := l.target()
	if !known || l.flow.opaque {
		return false
	}
	for _, use := range l.flow.uses[target.Table.Key()] {
		if use.node != l.node && target.MayBe(use.Table) {
			return false
		}
	}
	return true
}

// overlaps reports whether a use goes on while rows are being loaded, and so can wait for the load's locks.
func (l *load) overlaps(use tableUse) bool {
	switch spec := use.node.Spec.(type) {
	case model.Lookup:
		// A full cache is filled before the first row moves.
		return spec.Cache != model.FullCache && !use.node.Overridden(model.CacheType) && !use.IsDirty()
	case model.DatabaseSource:
		return !use.IsDirty() && !l.flow.heldBack(use.node)[l.node] && !sqltext.Scan(spec.SQL).ReadsUncommitted
	default:
		return use.node.Stage() != model.Destination
	}
}

// heldBack marks the components that get no row until a source has given its last.
func (f *loadingFlow) heldBack(source *plan.Node) map[*plan.Node]bool {
	if f.heldBy[source] != nil {
		return f.heldBy[source]
	}
	fed, held := map[*plan.Node]bool{source: true}, map[*plan.Node]bool{}
	for _, node := range f.Nodes {
		heldInputs := 0
		for _, in := range node.Inputs {
			if fed[in.From.Node] {
				fed[node] = true
			}
			if held[in.From.Node] {
				heldInputs++
			}
		}
		_, joins := node.Spec.(model.MergeJoin)
		if heldInputs > 0 && (joins || heldInputs == len(node.Inputs)) || fed[node] && plan.BlockingOf(node.Component) == plan.Blocks {
			held[node] = true
		}
	}
	f.heldBy[source] = held
	return held
}

const stageFirst = "Load the rows into a staging table, and move them with one INSERT, UPDATE or MERGE after the flow."
