package eval

import (
	"math/bits"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/vector"
)

// quotientFraction is the least number of digits after the point of a quotient, as in SQL Server.
const quotientFraction = 6

// fixedPointOperation gives the result a type that holds any result of its operands' types, up to
// 38 digits. So the kernels need to check for no smaller limit than that.
func fixedPointOperation(operator syntax.Operator, x, y *expr) *expr {
	a, b := shapeOf(x.typ), shapeOf(y.typ)
	switch operator {
	case syntax.Times:
		t := shape{a.whole + b.whole, a.scale + b.scale}.numeric(keptFraction)
		return apply(t, productKernel(a.scale+b.scale-t.Scale), widened(x), widened(y))
	case syntax.Divide:
		wanted := shape{a.whole + b.scale, max(quotientFraction, a.scale+b.whole+b.scale+1)}
		t := wanted.numeric(min(max(a.scale, quotientFraction), keptFraction))
		return apply(t, quotientKernel(t.Scale+b.scale-a.scale), widened(x), widened(y))
	default:
		t := shape{max(a.whole, b.whole) + 1, max(a.scale, b.scale)}.numeric(keptFraction)
		return apply(t, withOperator(addWides, operator), toFixedPoint(x, t), toFixedPoint(y, t))
	}
}

func addWides(c *call, operator syntax.Operator) {
	xs, ys, out := evenly(c.wides(0), c.wides(1), c.out.Wides)
	for _, row := range c.rows {
		x, y := xs[row], ys[row]
		var lo, hi, carry uint64
		if operator == syntax.Minus {
			lo, carry = bits.Sub64(x.Lo, y.Lo, 0)
			hi, _ = bits.Sub64(uint64(x.Hi), uint64(y.Hi), carry)
		} else {
			lo, carry = bits.Add64(x.Lo, y.Lo, 0)
			hi, _ = bits.Add64(uint64(x.Hi), uint64(y.Hi), carry)
		}
		out[row] = decimal.Int128{Lo: lo, Hi: int64(hi)}
	}
	if c.out.Type.Precision < decimal.MaxDigits {
		return
	}
	for _, row := range c.rows {
		if !out[row].Fits(decimal.MaxDigits) { // a sum that wrapped around has 39 digits too
			c.failArithmetic(row, operator, false)
		}
	}
}

// fullProduct has at most 38 digits.
func fullProduct(x, y int64) decimal.Int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return decimal.Int128{Lo: lo, Hi: int64(hi) - x>>63&y - y>>63&x}
}

// productKernel multiplies, and cuts so many digits off the result.
func productKernel(cut int) kernel {
	divisor := bigPowerOfTen(cut)
	var long longArithmetic
	general := func(c *call, row int32) {
		x, y := c.args[0].wide(row), c.args[1].wide(row)
		z, fits := x.Mul(y)
		if fits {
			z, _ = z.ShiftDown(cut)
		} else {
			z, fits = long.ratio(x, long.load(y), divisor)
		}
		if c.out.Wides[row] = z; !fits || !z.Fits(decimal.MaxDigits) {
			c.failArithmetic(row, syntax.Times, false)
		}
	}
	if cut > 0 {
		return eachRow(general)
	}
	return func(c *call) {
		xs, ys, out := c.wides(0), c.wides(1), c.out.Wides
		for rest := multiplyWords(xs, ys, out, c.rows); len(rest) > 0; rest = multiplyWords(xs, ys, out, rest[1:]) {
			general(c, rest[0])
		}
	}
}

// multiplyWords does the common case, where both factors fit in 64 bits, up to the first row that
// is not one. It returns the rows that are left. With no call in it, its loop stays in registers.
func multiplyWords(xs, ys, out []decimal.Int128, rows vector.Rows) vector.Rows {
	xs, ys, out = evenly(xs, ys, out)
	for i, row := range rows {
		switch x, y := xs[row], ys[row]; {
		case x.Hi|y.Hi == 0 && int64(x.Lo|y.Lo) >= 0:
			hi, lo := bits.Mul64(x.Lo, y.Lo)
			out[row] = decimal.Int128{Lo: lo, Hi: int64(hi)}
		case x.Hi == int64(x.Lo)>>63 && y.Hi == int64(y.Lo)>>63:
			out[row] = fullProduct(int64(x.Lo), int64(y.Lo))
		default:
			return rows[i:]
		}
	}
	return nil
}

// quotientKernel appends so many zeros to the dividend, and cuts the quotient toward zero.
func quotientKernel(zeros int) kernel {
	factor := bigPowerOfTen(zeros)
	var long longArithmetic
	return eachRow(func(c *call, row int32) {
		x, y := c.args[0].wide(row), c.args[1].wide(row)
		z, fits := x.ShiftUp(zeros)
		switch {
		case y == decimal.Int128{}:
			fits = false
		case fits && y.Abs().Hi == 0:
			z, fits = z.Quo(y, 0)
		default:
			z, fits = long.ratio(x, factor, long.load(y))
		}
		if c.out.Wides[row] = z; !fits || !z.Fits(decimal.MaxDigits) {
			c.failArithmetic(row, syntax.Divide, y == decimal.Int128{})
		}
	})
}
