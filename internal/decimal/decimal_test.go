package decimal

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// randomValue is as likely to have any number of bits.
func randomValue(r *rand.Rand) Int128 {
	n := Int128{Lo: r.Uint64(), Hi: int64(r.Uint64())}.Big()
	x, _ := FromBig(n.Rsh(n, r.UintN(129)))
	return x
}

func power(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		x, y, n := randomValue(r), randomValue(r), r.IntN(MaxDigits+1)
		check := func(operation string, want *big.Int) func(Int128, bool) {
			return func(got Int128, fits bool) {
				if fits != (want.BitLen() < 128) || fits && got.Big().Cmp(want) != 0 {
					t.Fatalf("%s of %v, %v and %d = %v, %v; want %v", operation, x.Big(), y.Big(), n, got.Big(), fits, want)
				}
			}
		}
		shifted := new(big.Int).Mul(x.Big(), power(n))
		check("Add", new(big.Int).Add(x.Big(), y.Big()))(x.Add(y))
		check("Sub", new(big.Int).Sub(x.Big(), y.Big()))(x.Sub(y))
		check("Mul", new(big.Int).Mul(x.Big(), y.Big()))(x.Mul(y))
		check("ShiftUp", shifted)(x.ShiftUp(n))
		if y.Sign() != 0 {
			check("Quo", new(big.Int).Quo(shifted, y.Big()))(x.Quo(y, n))
		}
		quotient, remainder := new(big.Int).QuoRem(x.Big(), power(n), new(big.Int))
		if got, exact := x.ShiftDown(n); got.Big().Cmp(quotient) != 0 || exact != (remainder.Sign() == 0) || x.Fits(n) != (quotient.Sign() == 0) {
			t.Fatalf("%v without %d digits = %v, exact %v, fits %v", x.Big(), n, got.Big(), exact, x.Fits(n))
		}
		if got, want := x.Cmp(y), x.Big().Cmp(y.Big()); got != want {
			t.Fatalf("Cmp(%v, %v) = %d", x.Big(), y.Big(), got)
		}
	}
}

func TestTextAndFloatAgreeWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 30_000 {
		x, scale := randomValue(r), r.IntN(1+r.IntN(MaxDigits+1))
		exact := new(big.Rat).SetFrac(x.Big(), power(scale))
		if got, want := string(x.Append([]byte("="), scale)), "="+exact.FloatString(scale); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		if want, _ := exact.Float64(); x.Float64(scale) != want {
			t.Fatalf("%s as a float is %v, want %v", exact.FloatString(scale), x.Float64(scale), want)
		}
	}
}

func TestIntegersAreSpelledAsByStrconv(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for digits := range 19 {
		n := int64(Pow10(digits).Lo)
		values = append(values, n-1, n, n+1, -n, n/7)
	}
	for _, n := range values {
		if got := string(AppendInt(nil, n)); got != strconv.FormatInt(n, 10) {
			t.Errorf("%d is spelled %s", n, got)
		}
		if got, want := string(AppendPadded(nil, uint64(n), 21)), fmt.Sprintf("%021d", uint64(n)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
