package knob

import (
	"maps"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// clash is a combination of settings on a destination that would block, or would not do what it seems to.
type clash struct {
	reason string
	holds  func(Object, model.DatabaseDestination) bool
	// remedy is what a tune changes along with the rest, to stay clear of it.
	remedy result.Changes
	// allowed marks one that does what it says, and that a tune avoids only so as never to advise it.
	allowed bool
}

var clashes = []clash{
	{
		reason: "on a table with an index TableLock is exclusive, so several Streams would only wait for each other; set TableLock=false",
		remedy: result.Changes{tableLock.Name: no},
		holds: func(o Object, d model.DatabaseDestination) bool {
			kept := slices.ContainsFunc(d.Table.Indexes, func(i model.Index) bool { return i.Unique || !d.RebuildIndexes })
			indexed := d.Table.Layout != model.Partitioned && (kept || d.Table.Layout != model.Heap)
			return d.Options.TableLock && d.FastLoad && d.Streams > 1 && indexed && o.product() == database.SQLServer
		},
	},
	{
		reason: "a columnstore has its own compression, so Compression must be none",
		remedy: result.Changes{compression.Name: compression.Default},
		holds: func(_ Object, d model.DatabaseDestination) bool {
			return d.Table.Layout == model.Columnstore && d.Table.Compression != model.NoCompression
		},
	},
	{
		reason: "OrderHint needs a clustered index, as with TargetLayout=clustered",
		remedy: result.Changes{orderHint.Name: no},
		holds: func(_ Object, d model.DatabaseDestination) bool {
			return d.Options.Order != "" && d.Table.Layout != model.Clustered
		},
	},
	{
		reason: "TraceFlag610 needs an index that is kept during the load, as with TargetLayout=clustered",
		remedy: result.Changes{traceFlag610.Name: no},
		holds: func(_ Object, d model.DatabaseDestination) bool {
			kept := len(d.Table.Indexes) > 0 && !d.RebuildIndexes && d.Table.Layout != model.Partitioned
			return d.Options.TraceFlag610 && d.Table.Layout != model.Clustered && !kept
		},
	},
	{
		reason: "partitions always get their indexes after the load, so Indexes=rebuild changes nothing",
		remedy: result.Changes{indexes.Name: indexes.Default},
		holds: func(_ Object, d model.DatabaseDestination) bool {
			return d.Table.Layout == model.Partitioned && d.RebuildIndexes
		},
	},
	{
		reason:  "batches of fewer than 102,400 rows go to a columnstore's delta store",
		remedy:  result.Changes{maxInsertCommitSize.Name: maxInsertCommitSize.Default},
		allowed: true,
		holds: func(_ Object, d model.DatabaseDestination) bool {
			return d.Table.Layout == model.Columnstore && d.MaxInsertCommitSize > 0 && d.MaxInsertCommitSize < rowgroupRows
		},
	},
	{
		reason: "a batch ends with its buffer, so this MaxInsertCommitSize would still send every row to the columnstore's delta store; " +
			"set DefaultBufferMaxRows=102400 and AutoAdjustBufferSize=true",
		remedy: result.Changes{defaultBufferMaxRows.Name: count(rowgroupRows), autoAdjustBufferSize.Name: yes},
		holds: func(o Object, d model.DatabaseDestination) bool {
			size := d.MaxInsertCommitSize
			return d.Table.Layout == model.Columnstore && size >= rowgroupRows && size != model.CommitAtEnd && o.rowsPerBuffer() < rowgroupRows
		},
	},
}

// rowsPerBuffer is for the buffers that reach a destination.
func (o Object) rowsPerBuffer() int {
	if planned, err := plan.New(o.Task.DataFlow); err == nil {
		for _, node := range planned.Nodes {
			if node.RefID == o.Component.RefID && len(node.Inputs) > 0 {
				return node.Inputs[0].From.Tree.RowsPerBuffer
			}
		}
	}
	return 0
}

func (c clash) in(all []Object) bool {
	return slices.ContainsFunc(all, func(o Object) bool {
		d, ok := o.spec().(model.DatabaseDestination)
		return ok && c.holds(o, d)
	})
}

// Clash says why the settings of a package must not be run together, or returns "".
func Clash(pkg *model.Package) string {
	all := objects(pkg)
	for _, c := range clashes {
		if !c.allowed && c.in(all) {
			return c.reason
		}
	}
	_, reason := crowdedOut(all)
	return reason
}

// settle returns some changes to a package with a remedy for each clash that they cause, and the reason for the last.
func settle(pkg *model.Package, changes result.Changes) (settled result.Changes, reason string) {
	before, settled := objects(pkg), maps.Clone(changes)
	changed, err := Apply(pkg, settled)
	for _, c := range clashes {
		if err != nil || !c.in(objects(changed)) || c.in(before) {
			continue
		}
		for name, value := range c.remedy {
			if settled[name] = value; hasEverywhere(before, name, value) {
				delete(settled, name)
			}
		}
		reason = c.reason
		changed, err = Apply(pkg, settled)
	}
	for err == nil {
		name, why := crowdedOut(objects(changed))
		if _, ours := settled[name]; !ours {
			break
		}
		delete(settled, name)
		reason = why
		changed, err = Apply(pkg, settled)
	}
	return settled, reason
}

func hasEverywhere(all []Object, name string, value result.Value) bool {
	k, err := Named(name)
	return err == nil && !slices.ContainsFunc(k.holders(all), func(o Object) bool {
		current, _ := k.get(o)
		return current != value
	})
}
