package postgres

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

var errOutsideCalendar = fmt.Errorf("a date outside the years 1 to 9999, or the time 24:00, %w", textual.ErrOverflow)

// naturalTypes holds, for each family that is read in binary, the type that has all its values. The rest come as text.
var naturalTypes = map[family]model.Type{
	boolean: {Kind: model.Bool}, int16s: {Kind: model.I2}, int32s: {Kind: model.I4}, int64s: {Kind: model.I8},
	float32s: {Kind: model.R4}, float64s: {Kind: model.R8}, bytea: {Kind: model.Image},
	date: {Kind: model.DBDate}, timeOfDay: {Kind: model.DBTime2, Scale: maxFractionDigits},
	timestamp: {Kind: model.DBTimestamp2, Scale: maxFractionDigits}, timestampWithZone: {Kind: model.DBTimestampOffset, Scale: maxFractionDigits},
}

func (c column) resultFormat() int16 {
	if _, found := naturalTypes[c.family]; found {
		return binaryFormat
	}
	return textFormat
}

// A decoder stores a value that is not NULL in a row of v.
type decoder func(v *vector.Vector, row int, value []byte) error

// decoderFor goes straight into the vector where every value fits, and otherwise through text, which checks each.
func decoderFor(from column, to model.Type) decoder {
	natural, found := naturalTypes[from.family]
	if !found || from.family == bytea {
		return database.StoreText
	}
	if natural.Scale > 0 && from.modifier >= 0 {
		natural.Scale = from.modifier
	}
	decode := binaryDecoders[from.family]
	if holdsAll(to, natural) {
		return decode
	}
	var spelled []byte
	one := vector.New(natural)
	one.Reset(1)
	return func(v *vector.Vector, row int, value []byte) error {
		if err := decode(one, 0, value); err != nil {
			return err
		}
		if natural.Kind.IsInteger() && to.Kind.IsInteger() && textual.InRange(decimal.FromInt64(one.Ints[0]), to) {
			v.Ints[row] = one.Ints[0]
			return nil
		}
		spelled = textual.Append(spelled[:0], one, 0)
		return database.StoreText(v, row, spelled)
	}
}

func holdsAll(to, from model.Type) bool {
	switch kind := to.Kind; {
	case kind.IsInteger():
		return from.Kind.IsInteger() && !kind.IsUnsigned() && kind.Bits() >= from.Kind.Bits()
	case kind == model.DBTimestamp:
		return from.Kind == model.DBTimestamp2 && from.Scale <= to.FractionDigits()
	default:
		return kind == from.Kind && to.Scale >= from.Scale || kind == model.R8 && from.Kind == model.R4
	}
}

var binaryDecoders = map[family]decoder{
	boolean: decodeInteger, int16s: decodeInteger, int32s: decodeInteger, int64s: decodeInteger,
	float32s: func(v *vector.Vector, row int, value []byte) error {
		v.Floats[row] = float64(math.Float32frombits(uint32(signed(value))))
		return nil
	},
	float64s: func(v *vector.Vector, row int, value []byte) error {
		v.Floats[row] = math.Float64frombits(uint64(signed(value)))
		return nil
	},
	date: timeDecoder(epoch, chrono.Day, chrono.End), timeOfDay: timeDecoder(0, microsecond, chrono.Day),
	timestamp: timeDecoder(epoch, microsecond, chrono.End), timestampWithZone: timeDecoder(epoch, microsecond, chrono.End),
}

func decodeInteger(v *vector.Vector, row int, value []byte) error {
	v.Ints[row] = signed(value)
	return nil
}

func timeDecoder(origin, unit, end int64) decoder {
	first, last := -origin/unit, (end-origin)/unit-1
	return func(v *vector.Vector, row int, value []byte) error {
		switch n := signed(value); {
		case n < first || n > last:
			return errOutsideCalendar
		case v.Storage == vector.Wide:
			v.Wides[row] = decimal.Int128{Hi: origin + n*unit}
		default:
			v.Ints[row] = origin + n*unit
		}
		return nil
	}
}

func signed(value []byte) int64 {
	switch len(value) {
	case 8:
		return int64(binary.BigEndian.Uint64(value))
	case 4:
		return int64(int32(binary.BigEndian.Uint32(value)))
	case 2:
		return int64(int16(binary.BigEndian.Uint16(value)))
	case 1:
		return int64(value[0])
	default:
		return 0
	}
}
