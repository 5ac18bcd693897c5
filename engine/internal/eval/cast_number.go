package eval

import (
	"math"
	"strconv"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/textual"
)

func toNumber(e *expr, t model.Type) *expr {
	switch {
	case t.Kind.IsInteger():
		return toInteger(e, t)
	case t.Kind.IsFloat():
		return toFloat(e, t)
	default:
		return toFixedPoint(e, t)
	}
}

// fromBool makes TRUE an integer with every bit set, which is -1 unless the wanted kind is unsigned.
func fromBool(e *expr, wanted model.Kind) *expr {
	if !wanted.IsInteger() {
		wanted = model.I1
	}
	return integerOperation(syntax.Times, wanted, e, intConstant(wanted, allBits(wanted)))
}

// toInteger rounds fractions, ties to even.
func toInteger(e *expr, t model.Type) *expr {
	from := e.kind()
	if from.IsFloat() {
		return apply(t, eachRow(floatToInteger), e)
	}
	if common, ok := commonType(e.typ, t); ok && common == t {
		return retyped(e, t)
	}
	scale := shapeOf(e.typ).scale
	return apply(t, eachRow(func(c *call, row int32) {
		c.setExact(row, shortened(c.args[0].exact(row), scale, halfToEven), true)
	}), e)
}

func floatToInteger(c *call, row int32) {
	x := math.RoundToEven(c.args[0].float(row))
	z := decimal.Int128{Lo: uint64(math.Abs(x))}
	if x < 0 {
		z = z.Neg()
	}
	c.setExact(row, z, math.Abs(x) < 1<<64)
}

func toFloat(e *expr, t model.Type) *expr {
	switch from := e.kind(); {
	case from == t.Kind, from == model.R4:
		return retyped(e, t)
	case from == model.R8:
		return apply(t, eachRow(func(c *call, row int32) { c.setFloat(row, c.args[0].float(row)) }), e)
	case from.IsInteger() && from != model.UI8:
		return apply(t, integerToFloat, e)
	default:
		scale := shapeOf(e.typ).scale
		return apply(t, eachRow(func(c *call, row int32) { c.setFloat(row, c.args[0].exact(row).Float64(scale)) }), e)
	}
}

func integerToFloat(c *call) {
	xs, out, kind := c.ints(0), c.out.Floats, c.out.Type.Kind
	for _, row := range c.rows {
		out[row] = narrowed(float64(xs[row]), kind)
	}
}

// widened stores an integer as a fixed-point number, and leaves one that is that already.
func widened(e *expr) *expr {
	if !e.kind().IsInteger() {
		return e
	}
	return apply(shapeOf(e.typ).numeric(0), widen, e)
}

func widen(c *call) {
	xs, out, signed := c.ints(0), c.out.Wides, -bit(c.args[0].Type.Kind != model.UI8)
	for _, row := range c.rows {
		x := xs[row]
		out[row] = decimal.Int128{Lo: uint64(x), Hi: x >> 63 & signed}
	}
}

// toFixedPoint cuts off the digits that t has no room for after its point. That is no truncation.
func toFixedPoint(e *expr, t model.Type) *expr {
	if e.kind().IsFloat() {
		return apply(t, eachRow(floatToFixedPoint), e)
	}
	from, to := shapeOf(e.typ), shapeOf(t)
	zeros := to.scale - from.scale
	alwaysFits := e.typ == t || t.Kind == model.Numeric && from.whole <= to.whole
	switch {
	case alwaysFits && zeros == 0:
		return retyped(widened(e), t)
	case alwaysFits && zeros > 0:
		return apply(t, productKernel(0), widened(e), wideConstant(t, decimal.Pow10(zeros)))
	case zeros > 0:
		return apply(t, eachRow(func(c *call, row int32) {
			z, fits := c.args[0].exact(row).ShiftUp(zeros)
			c.setExact(row, z, fits)
		}), e)
	default:
		return apply(t, eachRow(func(c *call, row int32) {
			z, _ := c.args[0].exact(row).ShiftDown(-zeros)
			c.setExact(row, z, true)
		}), e)
	}
}

// floatToFixedPoint goes by the float's shortest spelling, or cutting 0.29 would leave 0.28.
func floatToFixedPoint(c *call, row int32) {
	size := 64
	if c.args[0].Type.Kind == model.R4 {
		size = 32
	}
	var room [32]byte
	n, ok := textual.ScanNumber(strconv.AppendFloat(room[:0], c.args[0].float(row), 'e', -1, size), model.Locale{})
	_, scale := c.out.Type.Digits()
	z, err := n.Scaled(scale)
	c.setExact(row, z, ok && (err == nil || isTruncation(err)))
}
