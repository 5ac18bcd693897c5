package eval

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
)

var integerTypes = strings.Fields("DT_I1 DT_I2 DT_I4 DT_I8 DT_UI1 DT_UI2 DT_UI4 DT_UI8")

func randomExactType(random *rand.Rand, integer bool) string {
	if integer {
		return integerTypes[random.IntN(len(integerTypes))]
	}
	precision := min(1+random.IntN(45), model.MaxPrecision)
	return fmt.Sprintf("DT_NUMERIC,%d,%d", precision, random.IntN(precision+1))
}

// bounds returns the least and greatest values of a type, in units of its last digit.
func bounds(t model.Type) (low, high *big.Int) {
	one := big.NewInt(1)
	switch {
	case t.Kind.IsUnsigned():
		low, high = new(big.Int), new(big.Int).Lsh(one, uint(t.Kind.Bits()))
	case t.Kind.IsInteger():
		high = new(big.Int).Lsh(one, uint(t.Kind.Bits()-1))
		low = new(big.Int).Neg(high)
	default:
		high = bigPowerOfTen(t.Precision)
		low = new(big.Int).Sub(one, high)
	}
	return low, high.Sub(high, one)
}

// randomValue favours the ends of the range, and otherwise gives every magnitude an equal chance.
func randomValue(random *rand.Rand, t model.Type) *big.Rat {
	low, high := bounds(t)
	n := new(big.Int).SetUint64(random.Uint64())
	n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(random.Uint64()))
	if n.Rsh(n, uint(128-random.IntN(high.BitLen()+2))); random.IntN(2) == 0 {
		n.Neg(n)
	}
	if n.Cmp(low) < 0 {
		n = low
	} else if n.Cmp(high) > 0 {
		n = high
	}
	return new(big.Rat).SetFrac(n, bigPowerOfTen(t.Scale))
}

// cutTo returns x cut to the scale of t, and whether t holds that.
func cutTo(x *big.Rat, t model.Type) (*big.Rat, bool) {
	unit := bigPowerOfTen(t.Scale)
	n := new(big.Int).Mul(x.Num(), unit)
	n.Quo(n, x.Denom())
	low, high := bounds(t)
	return new(big.Rat).SetFrac(n, unit), n.Cmp(low) >= 0 && n.Cmp(high) <= 0
}

func expected(operator string, x, y *big.Rat, t model.Type) string {
	z, operandsFit := new(big.Rat), true
	switch operator {
	case "<":
		return map[bool]string{true: "True", false: "False"}[x.Cmp(y) < 0]
	case "+", "-":
		x, xFits := cutTo(x, t)
		y, yFits := cutTo(y, t)
		if operator == "-" {
			y.Neg(y)
		}
		z, operandsFit = z.Add(x, y), xFits && yFits
	case "*":
		z.Mul(x, y)
	default:
		if y.Sign() == 0 {
			return "error"
		}
		if z.Quo(x, y); operator == "%" {
			z.SetInt(new(big.Int).Rem(x.Num(), y.Num()))
		}
	}
	z, fits := cutTo(z, t)
	if !fits || !operandsFit {
		return "overflow"
	}
	return z.FloatString(t.Scale)
}

func TestArithmeticAgreesWithBigNumbers(t *testing.T) {
	const pairs, rows = 400, 30
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for pair := range pairs {
		var input table
		var values [2][rows]*big.Rat
		for side := range values {
			name := randomExactType(random, pair>>side&1 == 0)
			typ, texts := typeNamed(t, name), make([]string, rows)
			for row := range rows {
				values[side][row] = randomValue(random, typ)
				texts[row] = values[side][row].FloatString(typ.Scale)
			}
			input = append(input, columnOf(t, name, texts...))
		}
		for _, operator := range strings.Fields("+ - * / % <") {
			p, err := Compile("a "+operator+" b", input)
			if err != nil {
				continue // % of fractions, or DT_UI8 with a signed integer
			}
			compared++
			for row, got := range strings.Split(results(t, p, input, input.all()), "|") {
				x, y := values[0][row], values[1][row]
				if want := expected(operator, x, y, p.Type()); got != want {
					t.Fatalf("%v (%s) %s %v (%s) as %s is %s, want %s", x, input[0].Type, operator, y, input[1].Type, p.Type(), got, want)
				}
			}
		}
	}
	if compared < 4*pairs {
		t.Errorf("only %d expressions compiled", compared)
	}
}
