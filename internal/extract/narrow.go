package extract

import (
	"errors"
	"math"
	"slices"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

// narrowTypes shrinks the columns that the flow only carries. A value that outgrows its type fails the
// run: a number in its CAST, and text, which a CAST would cut, as it is read.
func (r *rewriter) narrowTypes() error {
	if err := r.needsWholeTable(); err != nil {
		return err
	}
	obstacle := errors.New("no column that the flow only carries has a smaller type for its values")
	for i := range r.output().Columns {
		column := &r.output().Columns[i]
		v := r.values[column.Lineage]
		if v.facts == nil || !v.native || !v.facts.Bounded {
			continue
		}
		smaller := r.smallest(column.Type, *v.facts)
		copies, onlyCarried := r.carriers(column)
		if smaller == column.Type || !onlyCarried {
			continue
		}
		for _, c := range copies {
			c.Type = smaller
		}
		if !isString(smaller) && !r.is(database.SQLite) {
			v.sql, v.name = r.cast(v.sql, smaller), ""
		}
		v.typ, v.shortened, obstacle = smaller, isString(smaller), nil
		r.values[column.Lineage] = v
	}
	return obstacle
}

func (d dialect) smallest(t model.Type, f model.ColumnFacts) model.Type {
	within := func(most int64) bool { return -most <= f.Least && f.Most <= most }
	switch {
	case isString(t):
		t.Length = min(t.Length, max(f.Longest, 1))
	case (t.Kind == model.I8 || t.Kind == model.I4) && within(math.MaxInt16):
		t.Kind = model.I2
	case t.Kind == model.I8 && within(math.MaxInt32):
		t.Kind = model.I4
	case t.Kind == model.Numeric && d.is(database.SQLServer):
		// A decimal takes 5 bytes up to 9 digits, and 9 bytes up to 19.
		for _, precision := range []int{19, 9} {
			if whole := precision - t.Scale; precision < t.Precision && whole >= 0 && within(int64(math.Pow10(min(whole, 18)))-1) {
				t.Precision = precision
			}
		}
	}
	return t
}

// carriers returns a column with its copies behind Sorts and Aggregates, unless the flow computes with
// one of them, which a smaller type could change.
func (g graph) carriers(column *model.Column) (copies []*model.Column, onlyCarried bool) {
	if g.isReplaced(column.Lineage) {
		return nil, false
	}
	for _, c := range g.flow.Components {
		_, sorts := c.Spec.(model.Sort)
		for _, in := range c.Inputs {
			if !sorts && c.Stage() != model.Destination && slices.ContainsFunc(in.Columns, func(c model.InputColumn) bool { return c.Lineage == column.Lineage }) {
				return nil, false
			}
		}
	}
	copies = []*model.Column{column}
	for c, made := range g.columns() {
		if !slices.Contains(made.From, column.Lineage) {
			continue
		}
		_, sorts := c.Spec.(model.Sort)
		_, aggregates := c.Spec.(model.Aggregate)
		if _, converts := c.Spec.(model.DataConversion); converts && isString(column.Type) {
			continue
		}
		if !sorts && (!aggregates || made.Aggregation != model.GroupBy) {
			return nil, false
		}
		further, ok := g.carriers(made)
		if !ok {
			return nil, false
		}
		copies = append(copies, further...)
	}
	return copies, true
}
