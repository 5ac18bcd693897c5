package eval

import "github.com/ssistune/ssistune/internal/decimal"

// A rounding decides whether a number that lost digits moves away from zero. Half is -1, 0 or 1 as
// the lost part was below, at or above one half, and odd describes the last digit kept.
type rounding func(negative, odd bool, half int) bool

func upward(negative, _ bool, _ int) bool   { return !negative }
func downward(negative, _ bool, _ int) bool { return negative }
func halfAway(_, _ bool, half int) bool     { return half >= 0 }
func halfToEven(_, odd bool, half int) bool { return half > 0 || half == 0 && odd }

// shortened drops the last digits of x.
func shortened(x decimal.Int128, digits int, away rounding) decimal.Int128 {
	if digits == 0 {
		return x
	}
	z, exact := x.ShiftDown(digits)
	if exact {
		return z
	}
	kept, _ := z.ShiftUp(digits)
	lost, _ := x.Sub(kept)
	missing, _ := decimal.Pow10(digits).Sub(lost.Abs())
	if away(x.Hi < 0, z.Lo&1 == 1, lost.Abs().Cmp(missing)) {
		z, _ = z.Add(decimal.FromInt64(int64(x.Sign())))
	}
	return z
}
