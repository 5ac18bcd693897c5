package plan

import (
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// MaxBufferBytesBefore2016 is the largest buffer up to SQL Server 2014.
const MaxBufferBytesBefore2016 = 100 << 20

// Limit is what decides how many rows a buffer holds.
type Limit uint8

// The limits: the task's two settings, and SSIS's own bounds on a buffer.
const (
	ByMaxRows Limit = iota
	ByBufferSize
	BySmallestBuffer
	ByLargestBuffer
)

// Limit returns the one that binds in a tree of the flow.
func (f *Flow) Limit(t *Tree) Limit {
	switch s := f.Settings; {
	case t.RowsPerBuffer == s.DefaultBufferMaxRows:
		return ByMaxRows
	case t.RowsPerBuffer > s.DefaultBufferMaxRows:
		return BySmallestBuffer
	case s.AutoAdjustBufferSize:
		return ByLargestBuffer
	default:
		return ByBufferSize
	}
}

// HasBLOBs reports whether the tree's rows point to data that lies outside them.
func (t *Tree) HasBLOBs() bool { return slices.ContainsFunc(t.Slots, isBLOB) }

// OneBufferBytes is the size of one of a tree's buffers. With BLOBs, as much again is kept for their data.
func (t *Tree) OneBufferBytes() int64 {
	bytes := int64(t.RowsPerBuffer) * int64(t.RowBytes)
	if t.HasBLOBs() {
		return min(2*bytes, max(bytes, MaxBufferBytes))
	}
	return bytes
}

// DeclaredColumn is a column that a component adds to the rows of a tree.
type DeclaredColumn struct {
	*model.Column
	Node *Node
	// Unused is set if nothing reads it, and Dropped if optimized mode therefore leaves it out of the row.
	Unused, Dropped bool
}

// DeclaredColumns lists the columns of each tree, without those that only replace another.
func (f *Flow) DeclaredColumns() map[*Tree][]DeclaredColumn {
	used, columns := f.Usage(), map[*Tree][]DeclaredColumn{}
	declared := map[model.LineageID]*Tree{}
	for _, node := range f.Nodes {
		for _, out := range node.Outputs {
			kept := map[*model.Column]bool{}
			for _, column := range out.Added {
				kept[column.Column] = true
			}
			for i := range out.Columns {
				column := &out.Columns[i]
				// An error output's columns come with the component, so nobody can remove them.
				given := out.Role == model.Errors
				if declared[column.Lineage] == out.Tree || given && !kept[column] {
					continue
				}
				declared[column.Lineage] = out.Tree
				columns[out.Tree] = append(columns[out.Tree], DeclaredColumn{column, node, !given && !used.Needs(column), !kept[column]})
			}
		}
	}
	return columns
}
