package plan

import (
	"math"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// Volume is how much data to assume, since a package does not say. Zero is no assumption.
type Volume struct {
	// SourceRows is for each source, and ReferenceRows for the reference of each Lookup.
	SourceRows, ReferenceRows int64
}

// Content is what some memory holds.
type Content uint8

// The contents.
const (
	// Buffers are those in flight in all trees.
	Buffers Content = iota
	// AllRows is every row that reaches a component.
	AllRows
	// Groups is a row for each group of an Aggregate, and there may be as many as rows.
	Groups
	// WholeReference is a Lookup's full cache, and RecentMatches a partial one.
	WholeReference
	RecentMatches
	// BLOBData lies outside the rows, and its size is not declared.
	BLOBData
	// Undisclosed is the work space of a component that the file does not describe.
	Undisclosed
)

// Holding is one part of a flow's peak memory.
type Holding struct {
	Content Content
	// Node is nil for what belongs to the whole flow.
	Node *Node
	// RowBytes is set where memory grows with rows, and Rows if their number is bounded.
	RowBytes int
	Rows     int64
	// Bytes is the most that it takes at declared widths, or 0 if that is not known.
	Bytes int64
}

// MostBytes is a petabyte: beyond any host, and small enough that sums of it cannot overflow.
const MostBytes = 1 << 50

// Holdings lists what the flow keeps in memory. All of it can be there at once.
func (f *Flow) Holdings(v Volume) []Holding {
	t := newTraffic(f)
	all := []Holding{{Content: Buffers, Bytes: f.wholeBufferBytes(t, v)}}
	sharedCaches := map[string]bool{}
	for _, node := range f.Nodes {
		if lookup, ok := node.Spec.(model.Lookup); ok && lookup.FromCache {
			if sharedCaches[lookup.Connection] {
				continue
			}
			sharedCaches[lookup.Connection] = true
		}
		if h, holds := t.holding(node, v); holds {
			h.Node = node
			all = append(all, h)
		}
	}
	if slices.ContainsFunc(f.Trees, (*Tree).HasBLOBs) {
		all = append(all, Holding{Content: BLOBData})
	}
	return all
}

// wholeBufferBytes differs from BufferBytes as SSIS does from the engine: a buffer is allocated whole.
func (f *Flow) wholeBufferBytes(t traffic, v Volume) (bytes int64) {
	for _, tree := range f.Trees {
		buffers := float64(BuffersPerTree)
		if root := tree.Root.Node; isTotal(root) {
			buffers = 1
		} else if v.SourceRows > 0 {
			buffers = min(buffers, math.Ceil(t.outOf(root)*float64(v.SourceRows)/float64(tree.RowsPerBuffer)))
		}
		bytes += int64(buffers) * tree.OneBufferBytes()
	}
	return bytes
}

func (t traffic) holding(node *Node, v Volume) (h Holding, holds bool) {
	arriving := func() float64 {
		if v.SourceRows == 0 {
			return 0
		}
		return t.into(node) * float64(v.SourceRows)
	}
	if len(node.Inputs) == 0 {
		return h, false
	}
	switch spec := node.Spec.(type) {
	case model.Sort:
		// It keeps the buffers that it is given, with the columns that it does not pass on.
		return rowsHeld(AllRows, node.Inputs[0].From.Tree.RowBytes, arriving()), true
	case model.RecordsetDestination, model.CacheTransform:
		return rowsHeld(AllRows, widthOf(node.Inputs[0].Listed()), arriving()), true
	case model.Aggregate:
		if width := groupBytes(node); width > 0 {
			return rowsHeld(Groups, width, arriving()), true
		}
		return h, false
	case model.Lookup:
		return cacheHeld(node, spec, v)
	default:
		class := BlockingOf(node.Component)
		return Holding{Content: Undisclosed}, class == Blocks || class == MayBlock
	}
}

func rowsHeld(content Content, rowBytes int, rows float64) Holding {
	h := Holding{Content: content, RowBytes: rowBytes}
	if rows != unbounded {
		h.Rows, h.Bytes = int64(min(rows, MostBytes)), int64(min(rows*float64(rowBytes), MostBytes))
	}
	return h
}

func cacheHeld(node *Node, lookup model.Lookup, v Volume) (h Holding, holds bool) {
	switch {
	case node.Overridden(model.CacheType):
		return Holding{Content: Undisclosed}, true
	case lookup.Cache == model.NoCache:
		return h, false
	case lookup.Cache == model.PartialCache:
		return Holding{Content: RecentMatches, Bytes: min(max(lookup.PartialCacheBytes, 0), MostBytes)}, true
	}
	// The columns that it joins on and copies are the least; the query's, where the file lists them, the most.
	needed, selected := widthOf(node.Inputs[0].Listed()), 0
	if main := node.Output(model.Main); main >= 0 {
		for _, column := range node.Outputs[main].Columns {
			needed += ColumnBytes(column.Type)
		}
	}
	for _, column := range lookup.Reference {
		if !lookup.Narrowed && column.Type.Validate() == nil {
			selected += ColumnBytes(column.Type)
		}
	}
	return rowsHeld(WholeReference, alignRow(max(needed, selected)), float64(v.ReferenceRows)), true
}

// groupBytes is what an Aggregate may keep for each row that reaches it: a new group, and new distinct values.
func groupBytes(node *Node) (bytes int) {
	for _, out := range node.Outputs {
		grouped := slices.ContainsFunc(out.Columns, isGroupKey)
		for _, column := range out.Columns {
			if grouped {
				bytes += ColumnBytes(column.Type)
			}
			if column.Aggregation != model.CountDistinct || len(column.From) == 0 {
				continue
			}
			if counted, ok := node.Inputs[0].From.Visible.Find(column.From[0]); ok {
				bytes += ColumnBytes(counted.Type)
			}
		}
	}
	return bytes
}

func isGroupKey(c model.Column) bool { return c.Aggregation == model.GroupBy }

// isTotal reports whether a node is an Aggregate that puts out a single row.
func isTotal(node *Node) bool {
	_, aggregates := node.Spec.(model.Aggregate)
	return aggregates && !slices.ContainsFunc(node.Outputs, func(out *Output) bool { return slices.ContainsFunc(out.Columns, isGroupKey) })
}

func widthOf(columns []Column) (bytes int) {
	for _, column := range columns {
		if column.Column != nil {
			bytes += ColumnBytes(column.Type)
		}
	}
	return bytes
}
