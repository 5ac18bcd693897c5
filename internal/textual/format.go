package textual

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// A Formatter appends the text of a row that is not NULL. Parse reads it back as the same value.
type Formatter func(dst []byte, v *vector.Vector, row int) []byte

// FormatterFor returns the formatter for vectors of type t.
func FormatterFor(t model.Type) Formatter {
	switch kind := t.Kind; {
	case kind.IsText():
		return func(dst []byte, v *vector.Vector, row int) []byte { return append(dst, v.Bytes(row)...) }
	case kind.IsUnsigned():
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return decimal.AppendUint(dst, uint64(v.Ints[row]))
		}
	case kind.IsInteger():
		return func(dst []byte, v *vector.Vector, row int) []byte { return decimal.AppendInt(dst, v.Ints[row]) }
	case kind.IsFixedPoint():
		return formatFixedPoint
	case kind.IsFloat():
		return formatFloat
	case kind == model.DBDate:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendDate(dst, v.Ints[row]) }
	case kind.IsTemporal():
		return formatTemporal
	case kind == model.Bool:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return append(dst, [...]string{"False", "True"}[v.Ints[row]]...)
		}
	case kind == model.GUID:
		return formatGUID
	default:
		return func(dst []byte, v *vector.Vector, row int) []byte { return appendHex(dst, v.Bytes(row)) }
	}
}

// Append writes the text of a row that is not NULL. A loop over many rows is faster with FormatterFor.
func Append(dst []byte, v *vector.Vector, row int) []byte { return FormatterFor(v.Type)(dst, v, row) }

func formatFixedPoint(dst []byte, v *vector.Vector, row int) []byte {
	_, scale := v.Type.Digits()
	return v.Wides[row].Append(dst, scale)
}

func formatFloat(dst []byte, v *vector.Vector, row int) []byte {
	f, notation := v.Floats[row], byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-5 || size >= 1e15) {
		notation = 'E'
	}
	return strconv.AppendFloat(dst, f, notation, -1, floatBits(v.Type.Kind))
}

// AppendDate writes the date on which ticks falls, as yyyy-mm-dd.
func AppendDate(dst []byte, ticks int64) []byte {
	year, month, day := chrono.Civil(ticks)
	head := uint64(pair(uint(year)/100)) | uint64(pair(uint(year)%100))<<16 | '-'<<32 | uint64(pair(uint(month)))<<40 | '-'<<56
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(dst, head), pair(uint(day)))
}

// pair returns the two digits of a number below 100, the first in the lower byte.
func pair(n uint) uint16 {
	tens := n * 103 >> 10
	return uint16('0'<<8 | '0' | tens | (n-10*tens)<<8)
}

func appendPair(dst []byte, separator byte, n int64) []byte {
	return binary.LittleEndian.AppendUint16(append(dst, separator), pair(uint(n)))
}

func formatTemporal(dst []byte, v *vector.Vector, row int) []byte {
	var ticks, offset int64
	if v.Storage == vector.Wide {
		offset = int64(v.Wides[row].Lo)
		ticks = v.Wides[row].Hi + offset*chrono.Minute
	} else {
		ticks = v.Ints[row]
	}
	if v.Type.Kind.HasDate() {
		dst = append(AppendDate(dst, ticks), ' ')
	}
	dst = decimal.AppendPadded(dst, uint64(ticks%chrono.Day/chrono.Hour), 2)
	dst = appendPair(dst, ':', ticks%chrono.Hour/chrono.Minute)
	dst = appendPair(dst, ':', ticks%chrono.Minute/chrono.Second)
	// A declared scale is always written in full; the older types show a fraction only if there is one.
	if digits, fraction := v.Type.FractionDigits(), ticks%chrono.Second; v.Type.Scale > 0 || fraction != 0 && digits > 0 {
		dst = decimal.AppendPadded(append(dst, '.'), uint64(fraction/chrono.Resolution(digits)), digits)
	}
	if v.Storage == vector.Wide {
		sign := byte('+')
		if offset < 0 {
			sign, offset = '-', -offset
		}
		dst = appendPair(appendPair(append(dst, ' '), sign, offset/60), ':', offset%60)
	}
	return dst
}

func formatGUID(dst []byte, v *vector.Vector, row int) []byte {
	id, separator := v.Bytes(row), byte('{')
	for _, size := range [...]int{4, 2, 2, 2, 6} {
		dst, id, separator = appendHex(append(dst, separator), id[:size]), id[size:], '-'
	}
	return append(dst, '}')
}

func appendHex(dst, value []byte) []byte {
	start := len(dst)
	dst = hex.AppendEncode(dst, value)
	for i := start; i < len(dst); i++ {
		if dst[i] >= 'a' {
			dst[i] -= 'a' - 'A'
		}
	}
	return dst
}

// Quote shows a value from a user's data in a message, cut to a readable length.
func Quote(text []byte) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(string(bytes.ToValidUTF8(text[:longest], nil))) + "..."
	}
	return strconv.Quote(string(text))
}
