package eval

import (
	"math"
	"math/bits"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
)

// limits returns the range of an integer kind, as far as an int64 reaches.
func limits(k model.Kind) (low, high int64) {
	switch {
	case k == model.UI8:
		return 0, math.MaxInt64
	case k.IsUnsigned():
		return 0, allBits(k)
	default:
		low = -1 << (k.Bits() - 1)
		return low, ^low
	}
}

// allBits returns the value of an integer kind that has every bit set.
func allBits(k model.Kind) int64 {
	if k.IsUnsigned() {
		return 1<<k.Bits() - 1
	}
	return -1
}

// integerOperation needs no casts, since all integers are stored alike and kind holds both operands.
func integerOperation(operator syntax.Operator, kind model.Kind, x, y *expr) *expr {
	switch {
	case operator == syntax.BitAnd || operator == syntax.BitOr || operator == syntax.BitXor:
		return apply(plain(kind), withOperator(combineBits, operator), x, y)
	case kind == model.UI8:
		return apply(plain(kind), unsignedKernel(operator), x, y)
	case kind.Bits() < 64 && operator != syntax.Divide && operator != syntax.Modulo:
		return apply(plain(kind), withOperator(smallArithmetic, operator), x, y)
	default:
		return apply(plain(kind), withOperator(signedArithmetic, operator), x, y)
	}
}

// combineBits has one loop for three operators: x|y is x&y together with x^y.
func combineBits(c *call, operator syntax.Operator) {
	both, one := -bit(operator != syntax.BitXor), -bit(operator != syntax.BitAnd)
	xs, ys, out := evenly(c.ints(0), c.ints(1), c.out.Ints)
	for _, row := range c.rows {
		x, y := xs[row], ys[row]
		out[row] = x&y&both | (x^y)&one
	}
}

// smallArithmetic serves + - and * on kinds of up to 32 bits. A result may pass the kind's range, but
// cannot wrap around into it.
func smallArithmetic(c *call, operator syntax.Operator) {
	low, high := limits(c.out.Type.Kind)
	xs, ys, out := evenly(c.ints(0), c.ints(1), c.out.Ints)
	var offsets int64
	for _, row := range c.rows {
		z := xs[row]
		switch y := ys[row]; operator {
		case syntax.Plus:
			z += y
		case syntax.Minus:
			z -= y
		default:
			z *= y
		}
		out[row] = z
		offsets |= z - low
	}
	if offsets&^(high-low) != 0 {
		signedArithmetic(c, operator) // to find the rows at fault
	}
}

// signedArithmetic switches inside its loop: a branch that never changes costs less than a call.
func signedArithmetic(c *call, operator syntax.Operator) {
	low, high := limits(c.out.Type.Kind)
	xs, ys, out := evenly(c.ints(0), c.ints(1), c.out.Ints)
	for _, row := range c.rows {
		x, y := xs[row], ys[row]
		var z int64
		var ok bool
		switch {
		case operator == syntax.Plus:
			z = x + y
			ok = (x^z)&(y^z) >= 0
		case operator == syntax.Minus:
			z = x - y
			ok = (x^y)&(x^z) >= 0
		case operator == syntax.Times:
			z, ok = fullProduct(x, y).Int64()
		case y == 0:
		case operator == syntax.Divide:
			z, ok = x/y, x != math.MinInt64 || y != -1
		default:
			z, ok = x%y, true
		}
		if out[row] = z; !ok || z < low || z > high {
			c.failArithmetic(row, operator, y == 0)
		}
	}
}

func unsignedKernel(operator syntax.Operator) kernel {
	return eachRow(func(c *call, row int32) {
		x, y := uint64(c.args[0].int(row)), uint64(c.args[1].int(row))
		var z, excess uint64
		switch {
		case operator == syntax.Plus:
			z, excess = bits.Add64(x, y, 0)
		case operator == syntax.Minus:
			z, excess = bits.Sub64(x, y, 0)
		case operator == syntax.Times:
			excess, z = bits.Mul64(x, y)
		case y == 0:
			excess = 1
		case operator == syntax.Divide:
			z = x / y
		default:
			z = x % y
		}
		if c.out.Ints[row] = int64(z); excess != 0 {
			c.failArithmetic(row, operator, y == 0)
		}
	})
}
