package extract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

// pushSort replaces a Sort, and what leads to it, with ORDER BY. Rows with equal keys have no order
// either way, because a table has none.
func (r *rewriter) pushSort() error {
	way, err := routeTo[model.Sort](r)
	if err != nil {
		return err
	}
	if sort, _ := way.end.Spec.(model.Sort); sort.EliminateDuplicates {
		return fmt.Errorf("%q removes duplicates, and a query might keep other rows", way.end.Name)
	}
	if r.aggregated && len(way.passed) > 1 || len(r.orderBy) > 0 {
		return fmt.Errorf("%q does not come straight after the aggregation", way.end.Name)
	}
	orderBy, err := way.order()
	if err != nil {
		return fmt.Errorf("%q: %w", way.end.Name, err)
	}
	values := map[model.LineageID]value{}
	for _, column := range way.exit.Columns {
		if values[column.Lineage], err = way.madeFrom(column); err != nil {
			return fmt.Errorf("column %q of %q: %w", column.Name, way.end.Name, err)
		}
	}
	r.orderBy = orderBy
	r.take(way, values)
	return nil
}

func (w *route) order() (orderBy []string, err error) {
	position := func(c model.InputColumn) int { return max(c.SortKey, -c.SortKey) }
	var seen []string
	for _, key := range slices.SortedFunc(slices.Values(w.end.Inputs[0].Columns), func(a, b model.InputColumn) int { return cmp.Compare(position(a), position(b)) }) {
		v := w.values[key.Lineage]
		switch {
		case key.SortKey == 0, v.constant, slices.Contains(seen, v.sql):
		case v.typ.Kind.IsText():
			return nil, fmt.Errorf("a key is text, which %s orders by a collation of its own", w.Product())
		case !v.native:
			return nil, w.notNative(v)
		default:
			seen, orderBy = append(seen, v.sql), append(orderBy, v.sql+w.direction(key.SortKey < 0))
		}
	}
	if len(orderBy) == 0 {
		return nil, errors.New("it has no key")
	}
	return orderBy, nil
}

// direction makes NULL the least value, as it is in SSIS and everywhere but in PostgreSQL.
func (d dialect) direction(descending bool) string {
	switch postgres := d.is(database.PostgreSQL); {
	case postgres && descending:
		return " DESC NULLS LAST"
	case postgres:
		return " NULLS FIRST"
	case descending:
		return " DESC"
	default:
		return ""
	}
}
