package eval

import (
	"math/bits"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/syntax"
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
		return apply(t, sumKernel(operator), toFixedPoint(x, t), toFixedPoint(y, t))
	}
}

func sumKernel(operator syntax.Operator) kernel {
	return func(c *call) {
		xs, ys, out := c.args[0].wides(), c.args[1].wides(), c.out.Wides
		for _, row := range c.rows {
			x, y := xs.at(row), ys.at(row)
			if operator == syntax.Minus {
				y = y.Neg()
			}
			// A sum that wraps around still has 39 digits, and one within 126 bits never has.
			z, _ := x.Add(y)
			if out[row] = z; z.Hi+1<<62 < 0 && !z.Fits(decimal.MaxDigits) {
				c.failArithmetic(row, operator, false)
			}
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
		xs, ys, out := c.args[0].wides(), c.args[1].wides(), c.out.Wides
		for _, row := range c.rows {
			x, shortX := xs.at(row).Int64()
			y, shortY := ys.at(row).Int64()
			if shortX && shortY {
				out[row] = fullProduct(x, y)
			} else {
				general(c, row)
			}
		}
	}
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
