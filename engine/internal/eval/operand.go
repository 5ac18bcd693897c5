package eval

import (
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/vector"
)

// operand is a vector to read. Every index passes through mask, which is zero for a constant, so one
// loop serves columns and constants alike and nothing is ever broadcast.
type operand struct {
	*vector.Vector
	mask int32
}

func varying(v *vector.Vector) operand { return operand{v, -1} }

func (o operand) null(row int32) bool           { return o.IsNull(int(row & o.mask)) }
func (o operand) int(row int32) int64           { return o.Ints[row&o.mask] }
func (o operand) float(row int32) float64       { return o.Floats[row&o.mask] }
func (o operand) wide(row int32) decimal.Int128 { return o.Wides[row&o.mask] }
func (o operand) bytes(row int32) []byte        { return o.Bytes(int(row & o.mask)) }

// lane is an operand's values in a form that a hot loop can keep in registers.
type lane[T any] struct {
	values []T
	mask   int32
}

func (l lane[T]) at(row int32) T { return l.values[row&l.mask] }

func (o operand) ints() lane[int64]           { return lane[int64]{o.Ints, o.mask} }
func (o operand) floats() lane[float64]       { return lane[float64]{o.Floats, o.mask} }
func (o operand) wides() lane[decimal.Int128] { return lane[decimal.Int128]{o.Wides, o.mask} }

func (l lane[T]) copyTo(out []T, rows vector.Rows) {
	for _, row := range rows {
		out[row] = l.at(row)
	}
}

// bit compiles to no branch.
func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
