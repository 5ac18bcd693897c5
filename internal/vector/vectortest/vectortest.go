// Package vectortest makes random columns for tests, with the values at which code tends to break.
package vectortest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// Types has every kind, and those with parameters at both ends of their range.
var Types = []model.Type{
	{Kind: model.Bool}, {Kind: model.I1}, {Kind: model.I2}, {Kind: model.I4}, {Kind: model.I8},
	{Kind: model.UI1}, {Kind: model.UI2}, {Kind: model.UI4}, {Kind: model.UI8}, {Kind: model.R4}, {Kind: model.R8},
	{Kind: model.Currency}, {Kind: model.Decimal, Scale: 5},
	model.NumericType(1, 0), model.NumericType(7, 7), model.NumericType(15, 2), model.NumericType(38, 0), model.NumericType(38, 38),
	{Kind: model.DBTime}, {Kind: model.DBTime2, Scale: 7}, {Kind: model.DBDate}, {Kind: model.Date}, {Kind: model.FileTime},
	{Kind: model.DBTimestamp}, {Kind: model.DBTimestamp2}, {Kind: model.DBTimestamp2, Scale: 7}, {Kind: model.DBTimestampOffset, Scale: 3},
	{Kind: model.GUID}, {Kind: model.Bytes, Length: 40}, {Kind: model.Image},
	{Kind: model.Str, Length: 60, CodePage: 1252}, {Kind: model.WStr, Length: 60}, {Kind: model.Text, CodePage: 1252}, {Kind: model.NText},
}

// Random returns a column in which about one row in eight is NULL. No text or bytes are empty.
func Random(r *rand.Rand, t model.Type, rows int) *vector.Vector {
	v := vector.New(t)
	v.Reset(rows)
	for row := range rows {
		switch kind := t.Kind; {
		case r.IntN(8) == 0:
			v.SetNull(row)
		case kind == model.Bool:
			v.Ints[row] = r.Int64N(2)
		case kind.IsUnsigned():
			v.Ints[row] = int64(r.Uint64() >> (63 - r.IntN(kind.Bits())))
		case kind.IsInteger():
			v.Ints[row] = int64(r.Uint64()) >> (63 - r.IntN(kind.Bits()))
		case kind.IsFloat():
			if v.Floats[row] = r.NormFloat64() * math.Pow10(r.IntN(50)-25); kind == model.R4 {
				v.Floats[row] = float64(float32(v.Floats[row]))
			}
		case kind.IsFixedPoint():
			v.Wides[row] = fixedPoint(r, t)
		case kind == model.DBTimestampOffset:
			v.Wides[row] = decimal.Int128{Hi: ticks(r, t), Lo: uint64(r.Int64N(28*60+1) - 14*60)}
		case kind.IsTemporal():
			v.Ints[row] = ticks(r, t)
		default:
			v.SetBytes(row, spanned(r, kind))
		}
	}
	return v
}

func fixedPoint(r *rand.Rand, t model.Type) (x decimal.Int128) {
	digits, _ := t.Digits()
	if t.Kind != model.Numeric {
		digits-- // their first digit does not reach nine
	}
	for range r.IntN(digits + 1) {
		x, _ = x.ShiftUp(1)
		x, _ = x.Add(decimal.FromInt64([]int64{0, 9, r.Int64N(10)}[r.IntN(3)]))
	}
	if r.IntN(2) == 0 {
		return x.Neg()
	}
	return x
}

func ticks(r *rand.Rand, t model.Type) int64 {
	n := chrono.Day + r.Int64N(chrono.End-2*chrono.Day)
	switch {
	case t.Kind == model.DBDate:
		return n - n%chrono.Day
	case !t.Kind.HasDate():
		n %= chrono.Day
	}
	return n - n%chrono.Resolution(t.FractionDigits())
}

func spanned(r *rand.Rand, kind model.Kind) (value []byte) {
	pieces := strings.Split("a/b/Z/7/é/ /,/;/|/./\"/\n/\r/\t", "/")
	size := 1 + r.IntN(1+r.IntN(40))
	if kind == model.GUID {
		size = 16
	}
	for range size {
		if kind.IsText() {
			value = append(value, pieces[r.IntN(1+r.IntN(len(pieces)))]...)
		} else {
			value = append(value, []byte{0, 1, 0xFF, byte(r.Uint32())}[r.IntN(4)])
		}
	}
	return value
}

// Values describes the rows of a column as they are stored, so that no formatter can hide a difference.
func Values(v *vector.Vector) []string {
	values := make([]string, v.Len())
	for row := range values {
		switch {
		case v.IsNull(row):
			values[row] = "NULL"
		case v.Storage == vector.Int:
			values[row] = fmt.Sprint(v.Ints[row])
		case v.Storage == vector.Float:
			values[row] = fmt.Sprint(v.Floats[row])
		case v.Storage == vector.Wide:
			values[row] = v.Wides[row].Big().String()
		default:
			values[row] = fmt.Sprintf("%q", v.Bytes(row))
		}
	}
	return values
}
