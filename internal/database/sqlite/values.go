package sqlite

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// floatDigits is how many decimal digits survive in a float, which is how SQLite holds a fraction.
const floatDigits = 15

var errWouldRound = errors.New("has more digits than SQLite keeps in a numeric column; declare the column as TEXT")

// declaration returns the column type that stores every value of t exactly.
func declaration(t model.Type) string {
	switch kind := t.Kind; {
	case kind == model.Bool:
		return "BOOLEAN"
	case kind == model.UI8:
		return "DECIMAL_TEXT(20,0)"
	case kind.IsInteger():
		return "INTEGER"
	case kind.IsFloat():
		return "REAL"
	case kind.IsFixedPoint():
		precision, scale := t.Digits()
		if precision > floatDigits {
			// SQLite keeps text as it is in any column whose type has TEXT in its name.
			return fmt.Sprintf("DECIMAL_TEXT(%d,%d)", precision, scale)
		}
		return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	case kind == model.DBDate:
		return "DATE"
	case kind == model.Bytes, kind == model.Image:
		return "BLOB"
	default:
		return "TEXT"
	}
}

// keepsText reports whether a column of the declared type stores text as text, by SQLite's rules of affinity.
func keepsText(declared string) bool {
	has := func(word string) bool { return strings.Contains(strings.ToUpper(declared), word) }
	return !has("INT") && (has("CHAR") || has("CLOB") || has("TEXT") || has("BLOB") || declared == "")
}

// bind sets a parameter to a row of v. AsText says that the column would keep a number's text.
func (s *statement) bind(parameter int, v *vector.Vector, row int, asText bool) error {
	number := int32(parameter + 1)
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		lib.Xsqlite3_bind_null(s.tls, s.handle, number)
	case kind.IsText():
		return s.bindBytes(parameter, v.Bytes(row), lib.Xsqlite3_bind_text)
	case kind == model.Bytes, kind == model.Image:
		return s.bindBytes(parameter, v.Bytes(row), lib.Xsqlite3_bind_blob)
	case kind == model.Bool, kind.IsInteger() && (kind != model.UI8 || v.Ints[row] >= 0):
		lib.Xsqlite3_bind_int64(s.tls, s.handle, number, v.Ints[row])
	case kind.IsNumber() && !asText:
		return s.bindNumber(number, v, row)
	default:
		return s.bindBytes(parameter, s.format(v, row), lib.Xsqlite3_bind_text)
	}
	return nil
}

func (s *statement) format(v *vector.Vector, row int) []byte {
	s.text = textual.Append(s.text[:0], v, row)
	return s.text
}

func (s *statement) bindBytes(parameter int, value []byte, bind func(*libc.TLS, uintptr, int32, uintptr, int32, uintptr) int32) error {
	if bind(s.tls, s.handle, int32(parameter+1), s.parameters[parameter].set(s.tls, value), int32(len(value)), 0) != lib.SQLITE_OK {
		return s.failure()
	}
	return nil
}

func (s *statement) bindNumber(number int32, v *vector.Vector, row int) error {
	if v.Storage == vector.Float {
		lib.Xsqlite3_bind_double(s.tls, s.handle, number, v.Floats[row])
		return nil
	}
	if v.Storage == vector.Wide {
		_, scale := v.Type.Digits()
		x := v.Wides[row]
		for scale > 0 && !x.Fits(floatDigits) {
			shorter, exact := x.ShiftDown(1)
			if !exact {
				break
			}
			x, scale = shorter, scale-1
		}
		if whole, fits := x.Int64(); fits && scale == 0 {
			lib.Xsqlite3_bind_int64(s.tls, s.handle, number, whole)
			return nil
		}
		if x.Fits(floatDigits) {
			lib.Xsqlite3_bind_double(s.tls, s.handle, number, x.Float64(scale))
			return nil
		}
	}
	return fmt.Errorf("%s %w", s.format(v, row), errWouldRound)
}

// read stores a column of the current result in a row of v. SQLite lets any column hold any kind of
// value, so what does not match v goes through its text.
func (s *statement) read(column int32, v *vector.Vector, row int) error {
	value := lib.Xsqlite3_column_value(s.tls, s.handle, column)
	switch lib.Xsqlite3_value_type(s.tls, value) {
	case lib.SQLITE_NULL:
		v.SetNull(row)
		return nil
	case lib.SQLITE_INTEGER:
		if storeInteger(v, row, lib.Xsqlite3_value_int64(s.tls, value)) {
			return nil
		}
	case lib.SQLITE_FLOAT:
		if storeFloat(v, row, lib.Xsqlite3_value_double(s.tls, value)) {
			return nil
		}
	}
	text := libc.GoBytes(lib.Xsqlite3_value_blob(s.tls, value), int(lib.Xsqlite3_value_bytes(s.tls, value)))
	var err error
	if kind := v.Type.Kind; kind != model.Bytes && kind != model.Image {
		err = textual.Parse(v, row, text, textual.Style{})
	} else if v.SetBytes(row, text); len(textual.Fit(text, v.Type)) < len(text) {
		err = textual.ErrTruncated
	}
	if err != nil {
		return fmt.Errorf("%s %w (%s)", textual.Quote(text), err, v.Type)
	}
	return nil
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
	case kind == model.R8:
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
