package eval

import (
	"encoding/binary"
	"math/big"

	"github.com/ssistune/ssistune/internal/decimal"
)

// longArithmetic serves steps whose middle passes 128 bits. It keeps its numbers between rows,
// where package decimal would allocate new ones.
type longArithmetic struct{ loaded, x, product, quotient, remainder big.Int }

func bigPowerOfTen(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// load returns x as a big number, valid until the next load.
func (l *longArithmetic) load(x decimal.Int128) *big.Int { return setBig(&l.loaded, x) }

// ratio returns x*factor/divisor cut toward zero, and whether that fits.
func (l *longArithmetic) ratio(x decimal.Int128, factor, divisor *big.Int) (decimal.Int128, bool) {
	l.quotient.QuoRem(l.product.Mul(setBig(&l.x, x), factor), divisor, &l.remainder)
	if l.quotient.BitLen() > 127 {
		return decimal.Int128{}, false
	}
	var raw [16]byte
	l.quotient.FillBytes(raw[:])
	z := decimal.Int128{Hi: int64(binary.BigEndian.Uint64(raw[:8])), Lo: binary.BigEndian.Uint64(raw[8:])}
	if l.quotient.Sign() < 0 {
		z = z.Neg()
	}
	return z, true
}

func setBig(n *big.Int, x decimal.Int128) *big.Int {
	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:8], uint64(x.Abs().Hi))
	binary.BigEndian.PutUint64(raw[8:], x.Abs().Lo)
	if n.SetBytes(raw[:]); x.Hi < 0 {
		n.Neg(n)
	}
	return n
}
