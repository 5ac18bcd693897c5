package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

// pushAggregate replaces an Aggregate, and what leads to it, with GROUP BY.
func (r *rewriter) pushAggregate() error {
	way, err := routeTo[model.Aggregate](r)
	if err != nil {
		return err
	}
	var groupBy []string
	values := map[model.LineageID]value{}
	for _, column := range way.exit.Columns {
		v, keys, err := way.aggregation(column)
		if err != nil {
			return fmt.Errorf("column %q of %q: %w", column.Name, way.end.Name, err)
		}
		if values[column.Lineage] = v; len(keys) > 0 && !slices.Contains(groupBy, keys[0]) {
			groupBy = append(groupBy, keys...)
		}
	}
	r.groupBy, r.aggregated = groupBy, true
	r.take(way, values)
	return nil
}

// aggregation returns a column's value, and what it adds to GROUP BY.
func (w *route) aggregation(c model.Column) (v value, keys []string, err error) {
	from := value{sql: "*", native: true}
	if c.Aggregation != model.CountAll {
		if from, err = w.madeFrom(c); err != nil {
			return v, nil, err
		}
	}
	v = value{typ: c.Type, native: true, nullable: true}
	switch how := c.Aggregation; {
	case !from.native:
		err = w.notNative(from)
	case from.constant:
		err = errors.New("it is made from a constant")
	case how == model.GroupBy && from.typ == c.Type:
		v, keys = w.groupKey(from)
	case (how == model.Count || how == model.CountAll) && c.Type.Kind.IsInteger():
		v.sql = w.cast(w.count(from.sql), c.Type)
	case how == model.CountDistinct && c.Type.Kind.IsInteger() && !isString(from.typ):
		v.sql = w.cast(w.count("DISTINCT "+from.sql), c.Type)
	case how == model.Minimum && from.typ == c.Type && !isString(from.typ):
		v.sql = "MIN(" + from.sql + ")"
	case how == model.Maximum && from.typ == c.Type && !isString(from.typ):
		v.sql = "MAX(" + from.sql + ")"
	case (how == model.Sum || how == model.Average) && isExact(from.typ) && isExact(c.Type) && c.Type.Scale >= from.typ.Scale:
		v.sql, err = w.total(from, c)
	default:
		err = fmt.Errorf("%s is not sure to make the same %s from %s", w.Product(), c.Type, from.typ)
	}
	return v, keys, err
}

// groupKey tells text apart byte for byte, as the flow does, whatever the column's collation.
func (d dialect) groupKey(v value) (value, []string) {
	if !isString(v.typ) {
		return v, []string{v.sql}
	}
	switch d.Product() {
	case database.SQLServer:
		// No collation of SQL Server heeds trailing spaces, and one could change the code page.
		return v, []string{v.sql, "CAST(" + v.sql + " AS varbinary(8000))", "DATALENGTH(" + v.sql + ")"}
	case database.PostgreSQL:
		v.sql += ` COLLATE "C"`
	default:
		v.sql += " COLLATE BINARY"
	}
	v.name = ""
	return v, []string{v.sql}
}

// total spells a sum or an average.
func (d dialect) total(v value, c model.Column) (string, error) {
	integer, small := v.typ.Kind.IsInteger(), wholeDigits(v.typ) < bigintDigits
	switch {
	case d.is(database.SQLite) && (!integer || !small || c.Aggregation == model.Average):
		return "", errNoDecimals
	case d.is(database.SQLServer) && integer:
		// Its sum of integers has their type.
		v.sql = d.cast(v.sql, model.NumericType(bigintDigits+1, 0))
	}
	sum, scale := "SUM("+v.sql+")", c.Type.Scale
	if c.Aggregation == model.Sum {
		return d.cast(sum, c.Type), nil
	}
	// The flow cuts an average, where AVG and division may round. So this divides whole numbers that leave no remainder.
	const mostScale = 18
	if scale > mostScale {
		return "", errMayRound
	}
	count := "NULLIF(" + d.count(v.sql) + ", 0)"
	units := d.cast(sum+" * 1"+strings.Repeat("0", scale), model.NumericType(model.MaxPrecision, 0))
	average := fmt.Sprintf("(%s - %s %% %s) / %s", units, units, count, count)
	if scale > 0 {
		average = d.cast(average, model.NumericType(model.MaxPrecision-1-scale, 0)) + " * 0." + strings.Repeat("0", scale-1) + "1"
	}
	return d.cast(average, c.Type), nil
}
