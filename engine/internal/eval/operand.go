package eval

import (
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/vector"
)

// operand is a vector to read. Every index passes through mask, which is zero for a constant, so one
// loop serves columns and constants alike.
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

// bit compiles to no branch.
func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
