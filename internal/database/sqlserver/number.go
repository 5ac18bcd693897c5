package sqlserver

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// fixedRanges holds the least and the greatest value of each type, without its point, and its scale.
var fixedRanges = map[string]struct {
	least, most int64
	scale       int
}{
	"bit": {0, 1, 0}, "tinyint": {0, math.MaxUint8, 0}, "smallint": {math.MinInt16, math.MaxInt16, 0},
	"int": {math.MinInt32, math.MaxInt32, 0}, "bigint": {math.MinInt64, math.MaxInt64, 0},
	"smallmoney": {math.MinInt32, math.MaxInt32, 4}, "money": {math.MinInt64, math.MaxInt64, 4},
}

func toExact(c *column) conversion {
	limits, isFixed := fixedRanges[c.typeName]
	if !isFixed {
		limits.scale = c.scale
	}
	isBit, recent := c.typeName == "bit", make(memo, 256)
	// Only from text does the driver scale a number.
	var text []byte
	spell := func(x decimal.Int128) string {
		text = x.Append(text[:0], limits.scale)
		return string(text)
	}
	return func(v *vector.Vector, row int) (any, error) {
		x, err := scaled(v, row, limits.scale)
		if err != nil {
			return nil, err
		}
		n, small := x.Int64()
		switch {
		case isFixed && (!small || n < limits.least || n > limits.most), !isFixed && !x.Fits(c.precision):
			return nil, textual.ErrOverflow
		case isBit:
			return n == 1, nil
		case isFixed && limits.scale == 0:
			return n, nil
		case !small:
			return spell(x), nil
		}
		known := recent.entry(n)
		if known.value == nil {
			known.value = spell(x)
		}
		return known.value, nil
	}
}

// scaled returns a row as a whole number of units of a scale.
func scaled(v *vector.Vector, row, scale int) (x decimal.Int128, err error) {
	from := 0
	switch kind := v.Type.Kind; {
	case kind == model.UI8:
		x = decimal.Int128{Lo: uint64(v.Ints[row])}
	case kind.IsInteger(), kind == model.Bool:
		x = decimal.FromInt64(v.Ints[row])
	case kind.IsFixedPoint():
		x = v.Wides[row]
		_, from = v.Type.Digits()
	case kind.IsFloat():
		return scaledText(textual.Append(nil, v, row), scale)
	case kind.IsText():
		return scaledText(v.Bytes(row), scale)
	default:
		return x, errKind
	}
	var ok bool
	if from > scale {
		if x, ok = x.ShiftDown(from - scale); !ok {
			return x, errRounded
		}
	} else if from < scale {
		if x, ok = x.ShiftUp(scale - from); !ok {
			return x, textual.ErrOverflow
		}
	}
	return x, nil
}

func scaledText(text []byte, scale int) (x decimal.Int128, err error) {
	if oneOf(string(text), "true") {
		return decimal.Pow10(scale), nil
	} else if oneOf(string(text), "false") {
		return x, nil
	}
	number, err := scanPlainNumber(text)
	if err != nil {
		return x, err
	}
	if x, err = number.Scaled(scale); errors.Is(err, textual.ErrTruncated) {
		err = errRounded
	}
	return x, err
}

// scanPlainNumber refuses group separators, since 1,5 means different things in different places.
func scanPlainNumber(text []byte) (textual.Number, error) {
	var usual model.Locale
	number, ok := textual.ScanNumber(text, usual)
	if !ok || len(number.Whole) > number.WholeDigits {
		return number, textual.ErrSyntax
	}
	return number, nil
}

func toFloat(c *column) conversion {
	bits, least := 64, 0x1p-1022
	if c.typeName == "real" {
		bits, least = 32, 0x1p-126
	}
	return func(v *vector.Vector, row int) (_ any, err error) {
		var f float64
		switch kind := v.Type.Kind; {
		case kind.IsFloat():
			f = v.Floats[row]
		case kind.IsNumber(), kind.IsText():
			f, err = floatOf(textual.Append(nil, v, row), bits)
		default:
			err = errKind
		}
		switch {
		case err != nil:
			return nil, err
		case math.IsNaN(f), math.IsInf(f, 0), f != 0 && math.Abs(f) < least:
			// SQL Server has none of these.
			return nil, textual.ErrOverflow
		case bits == 32 && float64(float32(f)) != f:
			return nil, errRounded
		default:
			return f, nil
		}
	}
}

// floatOf returns the float that is the number, or that is written with the same digits.
func floatOf(text []byte, bits int) (float64, error) {
	const longestExponent = 400
	number, err := scanPlainNumber(text)
	if err != nil {
		return 0, err
	}
	f, err := strconv.ParseFloat(string(text), bits)
	if errors.Is(err, strconv.ErrRange) || number.Exponent < -longestExponent || number.Exponent > longestExponent {
		return 0, textual.ErrOverflow
	}
	given, ok := new(big.Rat).SetString(string(text))
	if err != nil || !ok {
		return 0, textual.ErrSyntax
	}
	written, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, bits))
	if given.Cmp(written) != 0 && given.Cmp(new(big.Rat).SetFloat64(f)) != 0 {
		return 0, errRounded
	}
	return f, nil
}
