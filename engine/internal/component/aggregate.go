package component

import (
	"fmt"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/engine/internal/keyset"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

// aggregate hashes keys in parallel, and adds rows up in their order: a sum of floats would
// otherwise depend on the size of a buffer. Groups leave in the order in which they first came.
type aggregate struct{ groupings []*grouping }

// grouping computes one output.
type grouping struct {
	keys   []plan.Column
	groups keyset.Set
	// These have an entry for each output column. The source of a count of all rows is unset.
	columns, sources []plan.Column
	accumulators     []accumulator
	numbers          []int32
}

func newAggregate(node *plan.Node) (*aggregate, error) {
	a := &aggregate{}
	for _, out := range node.Outputs {
		g := &grouping{columns: out.Added}
		for _, column := range g.columns {
			var source plan.Column
			var err error
			if column.Aggregation != model.CountAll {
				if source, err = madeFrom(node, column); err != nil {
					return nil, err
				}
			}
			acc, err := newAccumulator(column, source)
			if err != nil {
				return nil, fmt.Errorf("column %q: %w", column.Name, err)
			}
			if column.Aggregation == model.GroupBy {
				g.keys = append(g.keys, source)
			}
			g.sources, g.accumulators = append(g.sources, source), append(g.accumulators, acc)
		}
		a.groupings = append(a.groupings, g)
	}
	return a, nil
}

func (a *aggregate) NewStep(int) (dataflow.Step, error) {
	keys := make([]keyset.Keys, len(a.groupings))
	var vectors []*vector.Vector
	return dataflow.Step{
		Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
			for i, g := range a.groupings {
				vectors = pick(vectors, b, g.keys)
				keys[i].Encode(vectors, b.Rows)
			}
			return nil
		},
		InOrder: func(t *dataflow.Thread, b *dataflow.Batch) error {
			var size int64
			for i, g := range a.groupings {
				if err := g.add(b, &keys[i]); err != nil {
					return err
				}
				size += g.size()
			}
			t.Memory().Set(size)
			return nil
		},
	}, nil
}

func (g *grouping) add(b *dataflow.Batch, keys *keyset.Keys) error {
	if g.groups.Len() > keyset.MaxKeys-len(b.Rows) {
		return fmt.Errorf("there are more than %d groups", keyset.MaxKeys)
	}
	g.numbers = g.groups.AddAll(g.numbers[:0], keys)
	for i, acc := range g.accumulators {
		var values *vector.Vector
		if g.sources[i].Column != nil {
			values = b.Columns[g.sources[i].Slot]
		}
		acc.resize(g.groups.Len())
		if err := acc.add(g.numbers, values, b.Rows); err != nil {
			return fmt.Errorf("column %q: %w", g.columns[i].Name, err)
		}
	}
	return nil
}

func (g *grouping) size() int64 {
	size := g.groups.Size()
	for _, acc := range g.accumulators {
		size += acc.size()
	}
	return size
}

func (a *aggregate) Finish(t *dataflow.Thread, _ int) error {
	for output, g := range a.groupings {
		if err := g.send(t, output); err != nil {
			return err
		}
	}
	return nil
}

func (g *grouping) send(t *dataflow.Thread, output int) error {
	groups := g.groups.Len()
	if len(g.keys) == 0 {
		groups = 1 // a total has its row even when there was no input
	}
	for first := 0; first < groups; {
		buffer, err := t.Acquire(output)
		if err != nil {
			return err
		}
		buffer.SetSize(min(groups-first, buffer.Capacity))
		resetAll(&buffer.Batch, g.columns, buffer.Size)
		for i, acc := range g.accumulators {
			acc.resize(groups)
			for row := range buffer.Size {
				if err := acc.result(buffer.Columns[g.columns[i].Slot], row, first+row); err != nil {
					return fmt.Errorf("column %q: %w", g.columns[i].Name, err)
				}
			}
		}
		first += buffer.Size
		t.Send(buffer, dataflow.Step{})
	}
	return nil
}
