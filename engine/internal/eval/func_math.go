package eval

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

func (o operand) sign(row int32) int {
	if o.Storage == vector.Float {
		return cmp.Compare(o.float(row), 0)
	}
	return o.exact(row).Sign()
}

func signOf(c *call, row int32) { c.out.Ints[row] = int64(c.args[0].sign(row)) }

// mapNumber applies whichever of two forms of a function suits x, and keeps x's type.
func mapNumber(x *expr, float func(float64) float64, exact func(decimal.Int128) decimal.Int128) *expr {
	if x.kind().IsFloat() {
		return apply(x.typ, eachRow(func(c *call, row int32) { c.setFloat(row, float(c.args[0].float(row))) }), x)
	}
	return apply(x.typ, eachRow(func(c *call, row int32) { c.setExact(row, exact(c.args[0].exact(row)), true) }), x)
}

func negated(x *expr) *expr {
	return mapNumber(x, func(f float64) float64 { return -f }, decimal.Int128.Neg)
}

func absolute(in invocation) (*expr, error) {
	return mapNumber(in.args[0], math.Abs, decimal.Int128.Abs), nil
}

// roundedTo keeps the scale of x. A DT_NUMERIC gains a digit, since 9.9 may become 10.0.
func roundedTo(x, places *expr, float func(float64) float64, away rounding) *expr {
	t := x.typ
	if t.Kind.IsFloat() {
		return apply(t, eachRow(func(c *call, row int32) {
			z, unit := c.args[0].float(row), math.Pow10(c.args[1].count(row))
			if scaled := z * unit; math.Abs(scaled) < 1<<52 { // a larger float has no fraction
				z = float(scaled) / unit
			}
			c.setFloat(row, z)
		}), x, places)
	}
	if t.Kind == model.Numeric {
		t.Precision = min(t.Precision+1, model.MaxPrecision)
	}
	scale := shapeOf(t).scale
	return apply(t, eachRow(func(c *call, row int32) {
		digits := max(scale-c.args[1].count(row), 0)
		z, fits := shortened(c.args[0].exact(row), digits, away).ShiftUp(digits)
		c.setExact(row, z, fits)
	}), x, places)
}

func round(in invocation) (*expr, error) {
	return roundedTo(in.args[0], in.args[1], math.Round, halfAway), nil
}

func toWhole(float func(float64) float64, away rounding) builder {
	return func(in invocation) (*expr, error) {
		return roundedTo(in.args[0], intConstant(model.I4, 0), float, away), nil
	}
}

func realFunction(f func(float64) float64) builder {
	return func(in invocation) (*expr, error) {
		return apply(plain(model.R8), eachRow(func(c *call, row int32) {
			if z := f(c.args[0].float(row)); isFinite(z) {
				c.setFloat(row, z)
			} else {
				c.failReal(row, fmt.Sprintf("%s(%s)", in.name, c.args[0].show(row)), z)
			}
		}), in.args...), nil
	}
}

func (c *call) failReal(row int32, formula string, result float64) {
	if math.IsNaN(result) {
		c.fail(row, fmt.Errorf("%s is not defined", formula))
	} else {
		c.fail(row, &valueError{formula, textual.ErrOverflow, c.out.Type})
	}
}

func logarithm(f func(float64) float64) builder {
	return realFunction(func(x float64) float64 {
		if x <= 0 {
			return math.NaN()
		}
		return f(x)
	})
}

// log10 is exact for powers of ten, where math.Log10 may fall just short.
func log10(x float64) float64 {
	z := math.Log10(x)
	if whole := math.Round(z); math.Pow10(int(whole)) == x {
		return whole
	}
	return z
}

func power(c *call, row int32) {
	base, exponent := c.args[0], c.args[1]
	if z := math.Pow(base.float(row), exponent.float(row)); isFinite(z) {
		c.setFloat(row, z)
	} else {
		c.failReal(row, fmt.Sprintf("POWER(%s, %s)", base.show(row), exponent.show(row)), z)
	}
}
