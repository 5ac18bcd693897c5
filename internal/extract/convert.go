package extract

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

const bigintDigits = 19

func isExact(t model.Type) bool { return t.Kind.IsInteger() || t.Kind == model.Numeric }

func isString(t model.Type) bool { return t.Kind == model.Str || t.Kind == model.WStr }

// wholeDigits counts those that an exact number may have before its point.
func wholeDigits(t model.Type) int {
	if t.Kind == model.UI8 {
		return bigintDigits + 1
	}
	if t.Kind.IsInteger() {
		return map[int]int{8: 3, 16: 5, 32: 10, 64: bigintDigits}[t.Kind.Bits()]
	}
	return t.Precision - t.Scale
}

// holdsAll reports whether every value of one type is also one of another, so that no conversion can fail or round.
func holdsAll(from, to model.Type) bool {
	switch {
	case isString(from):
		return (to.Kind == model.WStr || to.Kind == from.Kind && to.CodePage == from.CodePage) && to.Length >= from.Length
	case from.Kind.IsInteger() && to.Kind.IsInteger():
		return from == to || to.Kind.Bits() > from.Kind.Bits() && (from.Kind.IsUnsigned() || !to.Kind.IsUnsigned())
	case isExact(from):
		return to.Kind == model.Numeric && to.Scale >= from.Scale && wholeDigits(to) >= wholeDigits(from)
	default:
		return from == to || from.Kind == model.DBDate && (to.Kind == model.DBTimestamp || to.Kind == model.DBTimestamp2)
	}
}

// convert returns a value in another type. If mayOverflow is set, a number can be too large for it, which
// fails the query as it would have failed the flow.
func (d dialect) convert(v value, to model.Type, mayOverflow bool) (value, error) {
	fits := holdsAll(v.typ, to)
	switch {
	case v.typ == to:
		return v, nil
	case !v.native:
		return v, d.notNative(v)
	case !fits && (!mayOverflow || !isExact(v.typ) || to.Kind != model.Numeric || to.Scale < v.typ.Scale || d.is(database.SQLite)):
		return v, fmt.Errorf("%s may round, cut or spell %s as %s in its own way", d.Product(), v.typ, to)
	}
	// Only SQL Server has two kinds of text, and only there is the column known to be short enough for a CAST, which cuts in silence.
	if !isString(to) || d.is(database.SQLServer) && v.typ.Kind != to.Kind {
		v.sql, v.slack = d.cast(v.sql, to), 0
	}
	// SQLite still holds a date where the flow has a time.
	v.native = !d.is(database.SQLite) || !to.Kind.IsTemporal()
	v.typ, v.name = to, ""
	return v, nil
}

func (d dialect) notNative(v value) error {
	return fmt.Errorf("%s is not known to hold %s as a %s", d.Product(), v.sql, v.typ)
}

// pushCasts moves the conversions that cannot fail out of the flow. So it does not matter which rows reach them.
func (r *rewriter) pushCasts() error {
	if err := r.needsWholeTable(); err != nil {
		return err
	}
	obstacle := errors.New("no Data Conversion reads the source's columns")
	for _, c := range slices.Clone(r.flow.Components) {
		if _, ok := c.Spec.(model.DataConversion); !ok || len(c.Outputs) == 0 {
			continue
		}
		var kept, moved []model.Column
		for _, column := range c.Outputs[0].Columns {
			if len(column.From) != 1 || r.values[column.From[0]].sql == "" {
				kept = append(kept, column)
			} else if err := r.pushCast(&c, column); err == nil {
				obstacle, moved = nil, append(moved, column)
			} else if kept = append(kept, column); obstacle != nil {
				obstacle = fmt.Errorf("column %q of %q: %w", column.Name, c.Name, err)
			}
		}
		r.component(c.RefID).Outputs[0].Columns = kept
		if exit, err := r.onlyExit(&c); err == nil && len(kept) == 0 && len(moved) > 0 {
			r.bypass(c.RefID, exit.RefID)
		}
	}
	return obstacle
}

func (r *rewriter) pushCast(c *model.Component, column model.Column) error {
	if r.isReplaced(column.From[0]) {
		return errors.New("the flow changes the column that it converts")
	}
	// At the source, every branch would see it. A Sort or an Aggregate starts with columns of its own.
	for maker, other := range r.columns() {
		_, sorts := maker.Spec.(model.Sort)
		if _, aggregates := maker.Spec.(model.Aggregate); other.Name == column.Name && other.Lineage != column.Lineage && !sorts && !aggregates {
			return errors.New("another column has the same name")
		}
	}
	if err := r.checkUncited(c); err != nil {
		return err
	}
	v, err := r.convert(r.values[column.From[0]], column.Type, false)
	if err == nil {
		r.values[column.Lineage] = v
		r.output().Columns = append(r.output().Columns, sourced(column))
	}
	return err
}

// sourced returns a column of a transformation as one of a source.
func sourced(c model.Column) model.Column {
	return model.Column{Lineage: c.Lineage, Name: c.Name, Type: c.Type, Number: c.Number}
}
