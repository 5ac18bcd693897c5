package postgres

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

var (
	errRounded  = errors.New("would be rounded")
	errNotPlain = errors.New("is not a plain number")
)

// plainNumber matches text that loses nothing by becoming a number: no zero of a postcode, no plus of a telephone number.
var plainNumber = regexp.MustCompile(`^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?$`)

// exactNumber returns a number, a boolean or a numeral as digits and a scale. A float is its shortest spelling.
func exactNumber(v *vector.Vector, row int) (x decimal.Int128, scale int, err error) {
	switch kind := v.Type.Kind; {
	case kind.IsFixedPoint():
		_, scale = v.Type.Digits()
		return v.Wides[row], scale, nil
	case kind == model.UI8:
		return decimal.Int128{Lo: uint64(v.Ints[row])}, 0, nil
	case v.Storage == vector.Int:
		return decimal.FromInt64(v.Ints[row]), 0, nil
	}
	spelled := textual.Append(nil, v, row)
	n, ok := textual.ScanNumber(spelled, textual.Style{}.Locale)
	if !ok || !plainNumber.Match(spelled) {
		return x, 0, errNotPlain
	}
	scale = max(0, len(n.Fraction)-n.Exponent)
	x, err = n.Scaled(scale)
	return x, scale, err
}

func integerEncoder(from model.Type, size int) encoder {
	isDirect := vector.StorageOf(from.Kind) == vector.Int && from.Kind != model.UI8
	return func(dst []byte, v *vector.Vector, row int) (_ []byte, err error) {
		var n int64
		if isDirect {
			n = v.Ints[row]
		} else if n, err = wholeNumber(v, row); err != nil {
			return dst, err
		}
		switch {
		case size == 8:
			return append64(dst, uint64(n)), nil
		case size == 4 && int64(int32(n)) == n:
			return append32(dst, uint32(n)), nil
		case int64(int16(n)) == n:
			return append(dst, 0, 0, 0, 2, byte(n>>8), byte(n)), nil
		default:
			return dst, textual.ErrOverflow
		}
	}
}

func wholeNumber(v *vector.Vector, row int) (int64, error) {
	x, scale, err := exactNumber(v, row)
	x, exact := x.ShiftDown(scale)
	n, fits := x.Int64()
	switch {
	case err == nil && !exact:
		err = errRounded
	case err == nil && !fits:
		err = textual.ErrOverflow
	}
	return n, err
}

func floatEncoder(from model.Type, bits int) encoder {
	return func(dst []byte, v *vector.Vector, row int) (_ []byte, err error) {
		var f float64
		switch {
		case from.Kind.IsFloat():
			if f = v.Floats[row]; bits == 32 && float64(float32(f)) != f && !math.IsNaN(f) {
				err = errRounded
			}
		case from.Kind == model.Bool:
			f = float64(v.Ints[row])
		default:
			f, err = faithfulFloat(string(textual.Append(nil, v, row)), bits)
		}
		if bits == 32 {
			return append32(dst, math.Float32bits(float32(f))), err
		}
		return append64(dst, math.Float64bits(f)), err
	}
}

// faithfulFloat returns the float that reads back as the number spelled.
func faithfulFloat(spelled string, bits int) (float64, error) {
	if !plainNumber.MatchString(spelled) {
		return 0, errNotPlain
	}
	f, err := strconv.ParseFloat(spelled, bits)
	if err != nil {
		return 0, textual.ErrOverflow
	}
	given, ok := new(big.Rat).SetString(spelled)
	kept, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, bits))
	if !ok || given.Cmp(kept) != 0 {
		return 0, errRounded
	}
	return f, nil
}

func numericEncoder(from model.Type, to column) encoder {
	// The scale is eleven bits with a sign.
	precision, places := (to.modifier-modifierBase)>>16, int(int16(to.modifier-modifierBase)<<5>>5)
	digits, scale := from.Digits()
	if from.Kind.IsFixedPoint() && (to.modifier < 0 || scale <= places && digits-scale <= precision-places) {
		return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
			return appendNumeric(dst, v.Wides[row], scale), nil
		}
	}
	return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
		x, scale, err := exactNumber(v, row)
		if err == nil && to.modifier >= 0 {
			_, exact := x.ShiftDown(scale - places)
			switch room := max(0, precision-places+scale); {
			case room <= decimal.MaxDigits && !x.Fits(room):
				err = textual.ErrOverflow
			case !exact:
				err = errRounded
			}
		}
		return appendNumeric(dst, x, scale), err
	}
}

// appendNumeric writes a header and then groups of four digits, lined up at the point.
func appendNumeric(dst []byte, x decimal.Int128, scale int) []byte {
	const negative, base = 0x4000, 10_000
	var sign uint64
	if x.Hi < 0 {
		x, sign = x.Neg(), negative
	}
	// The groups are found from the right. The first has only the digits that the scale leaves over.
	var groups [decimal.MaxDigits/4 + 3]uint16
	first, padding := len(groups), -scale&3
	for width := 4 - padding; x.Hi != 0 || x.Lo >= 1e15; width, padding = 4, 0 {
		rest, _ := x.ShiftDown(width)
		first--
		groups[first] = uint16((x.Lo - rest.Lo*decimal.Pow10(width).Lo) * decimal.Pow10(padding).Lo)
		x = rest
	}
	for n := x.Lo * decimal.Pow10(padding).Lo; n > 0; n /= base {
		first--
		groups[first] = uint16(n % base)
	}
	count := len(groups) - first
	weight := uint16(count - (scale+3)/4 - 1)
	dst = binary.BigEndian.AppendUint32(dst, uint32(8+2*count))
	dst = binary.BigEndian.AppendUint64(dst, uint64(count)<<48|uint64(weight)<<32|sign<<16|uint64(scale))
	for _, group := range groups[first:] {
		dst = binary.BigEndian.AppendUint16(dst, group)
	}
	return dst
}
