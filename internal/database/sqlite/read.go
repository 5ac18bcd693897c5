package sqlite

import (
	"math"
	"strconv"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// read stores a column of the current result in a row of v. SQLite lets any column hold any kind of
// value, so what does not match v goes through its text.
func (s *statement) read(column int32, v *vector.Vector, row int) error {
	value := lib.Xsqlite3_column_value(s.tls, s.handle, column)
	var address uintptr
	switch lib.Xsqlite3_value_type(s.tls, value) {
	case lib.SQLITE_NULL:
		v.SetNull(row)
		return nil
	case lib.SQLITE_INTEGER:
		n := lib.Xsqlite3_value_int64(s.tls, value)
		if storeInteger(v, row, n) {
			return nil
		}
		s.text = strconv.AppendInt(s.text[:0], n, 10)
		return database.StoreText(v, row, s.text)
	case lib.SQLITE_FLOAT:
		f := lib.Xsqlite3_value_double(s.tls, value)
		if storeFloat(v, row, f) {
			return nil
		}
		// These are the fewest digits that give the float back, which for a decimal are its own.
		s.text = strconv.AppendFloat(s.text[:0], f, 'f', -1, 64)
		return database.StoreText(v, row, s.text)
	case lib.SQLITE_TEXT:
		// This converts the text of a UTF-16 database.
		address = lib.Xsqlite3_value_text(s.tls, value)
	default:
		address = lib.Xsqlite3_value_blob(s.tls, value)
	}
	return database.StoreText(v, row, libc.GoBytes(address, int(lib.Xsqlite3_value_bytes(s.tls, value))))
}

func storeInteger(v *vector.Vector, row int, n int64) bool {
	x := decimal.FromInt64(n)
	switch kind := v.Type.Kind; {
	case kind.IsInteger():
		v.Ints[row] = n
		return textual.InRange(x, v.Type)
	case kind.IsFixedPoint():
		_, scale := v.Type.Digits()
		x, fits := x.ShiftUp(scale)
		v.Wides[row] = x
		return fits && textual.InRange(x, v.Type)
	default:
		return false
	}
}

func storeFloat(v *vector.Vector, row int, f float64) bool {
	switch kind := v.Type.Kind; {
	case kind == model.R8, kind == model.R4 && float64(float32(f)) == f:
		v.Floats[row] = f
		return true
	case kind.IsFixedPoint():
		_, scale := v.Type.Digits()
		scaled := math.Round(f * math.Pow10(scale))
		x := decimal.FromInt64(int64(scaled))
		v.Wides[row] = x
		return math.Abs(scaled) < math.Pow10(floatDigits) && x.Float64(scale) == f && textual.InRange(x, v.Type)
	default:
		return false
	}
}
