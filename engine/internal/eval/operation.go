package eval

import (
	"math"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// call is the work of a kernel: to set every one of rows in out, or fail it. No argument is NULL in those rows.
type call struct {
	target
	args      []operand
	rows      vector.Rows
	constants broadcasts
}

type kernel func(c *call)

// operation applies a kernel, and is NULL wherever an input is.
type operation struct {
	inputs  []*expr
	kernel  kernel
	call    call
	present vector.Rows
}

func apply(t model.Type, k kernel, inputs ...*expr) *expr {
	return folded(t, &operation{inputs: inputs, kernel: k, call: call{args: make([]operand, len(inputs))}}, inputs...)
}

func (o *operation) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	out.Reset(r.size)
	c := &o.call
	c.target, c.rows = target{r, out}, rows
	for i, input := range o.inputs {
		if c.args[i] = input.eval(r, rows); c.args[i].HasNulls() {
			o.dropNulls(c.args[i])
		}
	}
	if len(c.rows) > 0 {
		o.kernel(c)
	}
	return varying(out)
}

func (o *operation) dropNulls(arg operand) {
	present := o.present[:0]
	for _, row := range o.call.rows {
		if arg.null(row) {
			o.call.out.SetNull(int(row))
		} else {
			present = append(present, row)
		}
	}
	o.present, o.call.rows = present, present
}

// withOperator makes a kernel of a hot loop. Such a loop must be a named function, because the
// compiler inlines nothing into a closure whose maker it has inlined.
func withOperator(loop func(*call, syntax.Operator), operator syntax.Operator) kernel {
	return func(c *call) { loop(c, operator) }
}

// eachRow makes a kernel of a step that costs more than calling it does.
func eachRow(step func(c *call, row int32)) kernel {
	return func(c *call) {
		for _, row := range c.rows {
			step(c, row)
		}
	}
}

// setFloat rounds to the output's precision. It rejects what SSIS has no value for.
func (c *call) setFloat(row int32, x float64) {
	if x = narrowed(x, c.out.Type.Kind); !isFinite(x) {
		c.reject(row, textual.ErrOverflow)
	}
	c.out.Floats[row] = x
}

func narrowed(x float64, k model.Kind) float64 {
	if k == model.R4 {
		x = float64(float32(x))
	}
	return x + 0 // turns -0 into 0
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// setExact stores an integer or a fixed-point number, if it is in the output's range.
func (c *call) setExact(row int32, x decimal.Int128, fits bool) {
	switch {
	case !fits || !textual.InRange(x, c.out.Type):
		c.reject(row, textual.ErrOverflow)
	case c.out.Storage == vector.Int:
		c.out.Ints[row] = int64(x.Lo)
	default:
		c.out.Wides[row] = x
	}
}

// exact reads an integer or a fixed-point number.
func (o operand) exact(row int32) decimal.Int128 {
	switch {
	case o.Storage == vector.Wide:
		return o.wide(row)
	case o.Type.Kind == model.UI8:
		return decimal.Int128{Lo: uint64(o.int(row))}
	default:
		return decimal.FromInt64(o.int(row))
	}
}
