package eval

import (
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// A node yields the selected rows. It either resets and fills out, or returns values that it has already.
type node interface {
	eval(r *run, rows vector.Rows, out *vector.Vector) operand
}

// expr is a node with its type, and the vector that holds its result unless it is the root.
type expr struct {
	typ     model.Type
	node    node
	scratch *vector.Vector
}

func newExpr(t model.Type, n node) *expr { return &expr{t, n, vector.New(t)} }

func (e *expr) kind() model.Kind { return e.typ.Kind }

func (e *expr) eval(r *run, rows vector.Rows) operand { return e.node.eval(r, rows, e.scratch) }

func plain(k model.Kind) model.Type { return model.Type{Kind: k} }

// folded makes an expr, and computes it now if its inputs are constant. One that faults is left for
// run time, when it may lie in a branch that no row takes.
func folded(t model.Type, n node, inputs ...*expr) *expr {
	e := newExpr(t, n)
	for _, input := range inputs {
		if _, ok := input.node.(constant); !ok {
			return e
		}
	}
	r := run{size: 1, maxData: vector.MaxData}
	if result := e.eval(&r, vector.Rows{0}); len(r.faults) == 0 {
		return constantOf(result.Vector)
	}
	return e
}

// constant is one row that stands for every row.
type constant struct{ value *vector.Vector }

func (c constant) eval(*run, vector.Rows, *vector.Vector) operand { return operand{Vector: c.value} }

func constantOf(value *vector.Vector) *expr { return newExpr(value.Type, constant{value}) }

func oneRow(t model.Type) *vector.Vector {
	v := vector.New(t)
	v.Reset(1)
	return v
}

func intConstant(k model.Kind, n int64) *expr {
	v := oneRow(plain(k))
	v.Ints[0] = n
	return constantOf(v)
}

func wideConstant(t model.Type, x decimal.Int128) *expr {
	v := oneRow(t)
	v.Wides[0] = x
	return constantOf(v)
}

// column is a slot of the buffer.
type column int

func (c column) eval(r *run, _ vector.Rows, _ *vector.Vector) operand { return varying(r.columns[c]) }

// alias shows values under another type that stores them in the same way.
type alias struct {
	of   *expr
	view vector.Vector
}

func (a *alias) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	values := a.of.eval(r, rows)
	a.view = *values.Vector
	a.view.Type = out.Type
	return operand{&a.view, values.mask}
}

func retyped(e *expr, t model.Type) *expr {
	if e.typ == t {
		return e
	}
	return folded(t, &alias{of: e}, e)
}
