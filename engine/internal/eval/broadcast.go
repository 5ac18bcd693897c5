package eval

import (
	"slices"

	"github.com/ssistune/ssistune/internal/decimal"
)

// broadcast repeats a constant for every row, once, for the loops of the operators. Slices of one
// length spare them a mask and a bounds check for each operand.
type broadcast[T comparable] []T

func (b *broadcast[T]) of(values []T, mask int32, size int) []T {
	if mask != 0 {
		return values
	}
	if len(*b) < size || (*b)[0] != values[0] { // a clock changes between buffers
		*b = slices.Grow((*b)[:0], size)[:size]
		for row := range *b {
			(*b)[row] = values[0]
		}
	}
	return *b
}

// broadcasts has room for both operands of an operator.
type broadcasts struct {
	ints   [2]broadcast[int64]
	floats [2]broadcast[float64]
	wides  [2]broadcast[decimal.Int128]
}

func (c *call) ints(arg int) []int64 {
	return c.constants.ints[arg].of(c.args[arg].Ints, c.args[arg].mask, c.run.size)
}

func (c *call) floats(arg int) []float64 {
	return c.constants.floats[arg].of(c.args[arg].Floats, c.args[arg].mask, c.run.size)
}

func (c *call) wides(arg int) []decimal.Int128 {
	return c.constants.wides[arg].of(c.args[arg].Wides, c.args[arg].mask, c.run.size)
}

// evenly shows the compiler that one bounds check covers three slices.
func evenly[In, Out any](xs, ys []In, out []Out) ([]In, []In, []Out) {
	return xs[:len(out)], ys[:len(out)], out
}
