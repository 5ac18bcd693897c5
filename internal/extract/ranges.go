package extract

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

// splitRanges divides the first integer column that has a value for each stream into equal ranges. The
// outer two are open and the first takes NULL, so every row is in one, whatever has been added since.
func (r *rewriter) splitRanges() error {
	if err := r.needsWholeTable(); err != nil {
		return err
	}
	if r.aggregated || len(r.orderBy) > 0 || r.output().IsSorted {
		return errors.New("a query that sorts or aggregates is read in one stream")
	}
	if err := r.checkOrderIsFree(); err != nil {
		return err
	}
	streams := uint64(max(r.source.Streams, 2))
	span := func(f model.ColumnFacts) uint64 { return uint64(f.Most) - uint64(f.Least) }
	i := slices.IndexFunc(r.source.Facts, func(f model.ColumnFacts) bool {
		return f.Native && f.Bounded && f.Type.Kind.IsInteger() && span(f) >= streams
	})
	if i < 0 {
		return fmt.Errorf("table %s has no integer column to divide into %d ranges", r.table, streams)
	}
	facts := r.source.Facts[i]
	key := r.QuoteName(facts.Name)
	border := func(n uint64) int64 { return facts.Least + int64(span(facts)/streams*n) + 1 }
	r.ranges = []string{fmt.Sprintf("(%s < %d OR %[1]s IS NULL)", key, border(1))}
	for n := uint64(1); n < streams-1; n++ {
		r.ranges = append(r.ranges, fmt.Sprintf("%s >= %d AND %[1]s < %[3]d", key, border(n), border(n+1)))
	}
	r.ranges = append(r.ranges, fmt.Sprintf("%s >= %d", key, border(streams-1)))
	return nil
}

// checkOrderIsFree finds the components whose rows depend on the order in which theirs come.
func (g graph) checkOrderIsFree() error {
	for _, c := range g.flow.Components {
		if load, ok := c.Spec.(model.DatabaseDestination); ok && load.Options.Order != "" {
			return fmt.Errorf("%q promises its server an order, which streams would not keep", c.Name)
		}
	}
	for c, column := range g.columns() {
		if sort, ok := c.Spec.(model.Sort); ok && sort.EliminateDuplicates {
			return fmt.Errorf("%q keeps the first row of each key, and streams change which that is", c.Name)
		}
		if (column.Aggregation == model.Sum || column.Aggregation == model.Average) && column.Type.Kind.IsFloat() {
			return fmt.Errorf("%q adds floats, whose sum depends on the order of the rows", c.Name)
		}
	}
	return nil
}
