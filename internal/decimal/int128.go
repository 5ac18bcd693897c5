// Package decimal does exact fixed-point arithmetic on 128-bit integers, which hold SSIS's 38 digits.
//
// A value does not know its scale: that belongs to the column, and callers pass it in. Nothing here
// allocates for values of ordinary size.
package decimal

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Int128 is a signed integer in two's complement.
type Int128 struct {
	Lo uint64
	Hi int64
}

// FromInt64 widens n.
func FromInt64(n int64) Int128 { return Int128{Lo: uint64(n), Hi: n >> 63} }

// Int64 narrows x, and reports whether it fits.
func (x Int128) Int64() (int64, bool) { return int64(x.Lo), x.Hi == int64(x.Lo)>>63 }

// Sign returns -1, 0 or 1.
func (x Int128) Sign() int { return x.Cmp(Int128{}) }

// Cmp returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int128) Cmp(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Neg returns -x.
func (x Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, x.Lo, 0)
	return Int128{Lo: lo, Hi: -x.Hi - int64(borrow)}
}

// Abs returns the magnitude of x.
func (x Int128) Abs() Int128 {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Add returns x+y, and whether it fits.
func (x Int128) Add(y Int128) (Int128, bool) {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi := x.Hi + y.Hi + int64(carry)
	return Int128{Lo: lo, Hi: hi}, (x.Hi^hi)&(y.Hi^hi) >= 0
}

// Sub returns x-y, and whether it fits.
func (x Int128) Sub(y Int128) (Int128, bool) {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	hi := x.Hi - y.Hi - int64(borrow)
	return Int128{Lo: lo, Hi: hi}, (x.Hi^y.Hi)&(x.Hi^hi) >= 0
}

// Mul returns x*y, and whether it fits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	if x.Hi|y.Hi == 0 {
		hi, lo := bits.Mul64(x.Lo, y.Lo)
		return Int128{Lo: lo, Hi: int64(hi)}, int64(hi) >= 0
	}
	negative := x.Hi^y.Hi < 0
	x, y = x.Abs(), y.Abs()
	if y.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	overflow, upper := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, upper, 0)
	product := Int128{Lo: lo, Hi: int64(hi)}
	fits := y.Hi == 0 && overflow|carry == 0 && product.Hi >= 0
	if negative {
		product = product.Neg()
	}
	return product, fits
}

// quoRem divides a value that is not negative.
func (x Int128) quoRem(divisor uint64) (Int128, uint64) {
	hi, rem := uint64(x.Hi)/divisor, uint64(x.Hi)%divisor
	lo, rem := bits.Div64(rem, x.Lo, divisor)
	return Int128{Lo: lo, Hi: int64(hi)}, rem
}

// Big returns x as a big integer.
func (x Int128) Big() *big.Int {
	n := big.NewInt(x.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(x.Lo))
}

// FromBig narrows n, and reports whether it fits.
func FromBig(n *big.Int) (Int128, bool) {
	hi := new(big.Int).Rsh(n, 64)
	lo := new(big.Int).Sub(n, new(big.Int).Lsh(hi, 64))
	return Int128{Lo: lo.Uint64(), Hi: hi.Int64()}, hi.IsInt64()
}
