package textual

import (
	"encoding/binary"
	"math"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// ParsePlain is Parse for a run of fields that are spelled in the commonest way, eight digits at a
// time. Field i of data goes to row first+i. It appends to rest each i that it left for Parse, which
// includes every empty field. For text it only sets spans, so v must borrow data.
func ParsePlain(v *vector.Vector, first int, data []byte, fields []vector.Span, locale model.Locale, rest []int32) []int32 {
	switch kind := v.Type.Kind; {
	case kind.IsText():
		return plainTexts(v.Spans[first:], v.Type, fields, rest)
	case kind.IsInteger():
		return plainIntegers(v.Ints[first:], kind, data, fields, rest)
	case kind.IsFixedPoint():
		return plainDecimals(v.Wides[first:], v.Type, data, fields, locale, rest)
	case kind.HasDate() && v.Storage == vector.Int:
		return plainDates(v.Ints[first:], data, fields, rest)
	default:
		for i := range fields {
			rest = append(rest, int32(i))
		}
		return rest
	}
}

func plainTexts(spans []vector.Span, t model.Type, fields []vector.Span, rest []int32) []int32 {
	longest := uint32(t.Length)
	if t.Kind.IsBLOB() {
		longest = math.MaxUint32
	}
	copy(spans, fields)
	for i, field := range fields {
		if field.End-field.Start-1 >= longest { // an empty field wraps around
			rest = append(rest, int32(i))
		}
	}
	return rest
}

func plainIntegers(values []int64, kind model.Kind, data []byte, fields []vector.Span, rest []int32) []int32 {
	// The signed type's range is enough here: Parse takes the upper half of an unsigned one.
	largest := uint64(1)<<(kind.Bits()-1) - 1
	for i, field := range fields {
		n, ok := shortDigits(data, field.Start, field.End)
		if !ok {
			negative := field.End > field.Start && data[field.Start] == '-' && !kind.IsUnsigned()
			if n, ok = longDigits(data, field.Start+bit(negative), field.End); negative && ok && n <= largest {
				values[i] = -int64(n)
				continue
			}
		}
		if values[i] = int64(n); !ok || n > largest {
			rest = append(rest, int32(i))
		}
	}
	return rest
}

func plainDecimals(values []decimal.Int128, t model.Type, data []byte, fields []vector.Span, locale model.Locale, rest []int32) []int32 {
	const wordDigits = 18
	point := byte('.')
	if locale.DecimalComma {
		point = ','
	}
	precision, scale := t.Digits()
	unit, wholeLimit := decimal.Pow10(min(scale, wordDigits)).Lo, uint64(0)
	if scale <= wordDigits {
		wholeLimit = decimal.Pow10(min(precision, wordDigits) - scale).Lo
	}
	for i, field := range fields {
		start, end := field.Start, field.End
		negative := end > start && data[start] == '-'
		start += bit(negative)
		// Most fields have as many decimals as their column, so the search starts there.
		at := end - min(end-start, uint32(scale)+1)
		for at < end && data[at] != point {
			at++
		}
		whole, ok := shortDigits(data, start, at)
		if !ok {
			whole, ok = longDigits(data, start, at)
		}
		n := whole * unit
		if ok = ok && whole < wholeLimit; ok && at < end {
			var fraction uint64
			fraction, ok = shortDigits(data, at+1, end)
			n += fraction * decimal.Pow10(scale-int(end-at-1)).Lo
		}
		if negative {
			n = -n
		}
		if values[i] = decimal.FromInt64(int64(n)); !ok {
			rest = append(rest, int32(i))
		}
	}
	return rest
}

func plainDates(values []int64, data []byte, fields []vector.Span, rest []int32) []int32 {
	for i, field := range fields {
		var ok bool
		if values[i], ok = plainDate(data[field.Start:field.End]); !ok {
			rest = append(rest, int32(i))
		}
	}
	return rest
}

func plainDate(text []byte) (int64, bool) {
	const dashes, dashesMask = '-'<<32 | '-'<<56, 0xFF<<32 | 0xFF<<56
	if len(text) != len("yyyy-mm-dd") {
		return 0, false
	}
	head := binary.LittleEndian.Uint64(text)
	digits := (head&0xFFFFFFFF | head>>8&0xFFFF00000000 | uint64(binary.LittleEndian.Uint16(text[8:]))<<48) ^ asciiZeros
	pairs := digits*10 + digits>>8
	date, exists := chrono.Date(int(pairs&0xFF)*100+int(pairs>>16&0xFF), int(pairs>>32&0xFF), int(pairs>>48&0xFF))
	return date, exists && head&dashesMask == dashes && allDigits(digits)
}

const asciiZeros = 0x3030303030303030

func allDigits(word uint64) bool { return (word+0x7676767676767676|word)&0x8080808080808080 == 0 }

// shortDigits reads one to eight digits in one word, which ends where they do.
func shortDigits(data []byte, start, end uint32) (uint64, bool) {
	spare := 8 - (end - start)
	if spare > 7 || end < 8 {
		return 0, false
	}
	word := (binary.LittleEndian.Uint64(data[end-8:end]) ^ asciiZeros) & (math.MaxUint64 << (8 * spare))
	n := word * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	n = n * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return n * (10000<<32 + 1) >> 32, allDigits(word)
}

// longDigits reads up to sixteen.
func longDigits(data []byte, start, end uint32) (uint64, bool) {
	if end-start <= 8 {
		return shortDigits(data, start, end)
	}
	upper, ok := shortDigits(data, start, end-8)
	lower, alsoOK := shortDigits(data, end-8, end)
	return upper*100_000_000 + lower, ok && alsoOK
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
