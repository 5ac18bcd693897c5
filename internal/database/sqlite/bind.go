package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

var errInexact = errors.New("would not be kept exactly by a numeric column of SQLite; declare the column as TEXT")

// bind sets a parameter to a row of v, in a form that a column of the given affinity keeps exactly.
func (s *statement) bind(parameter int, v *vector.Vector, row int, to affinity) error {
	number := int32(parameter + 1)
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		lib.Xsqlite3_bind_null(s.tls, s.handle, number)
		return nil
	case kind.IsText():
		if to >= toNumber && !survivesAsNumber(v.Bytes(row), to) {
			return fmt.Errorf("%s %w", textual.Quote(v.Bytes(row)), errInexact)
		}
		return s.bindBytes(parameter, v.Bytes(row), lib.Xsqlite3_bind_text)
	case kind == model.Bytes, kind == model.Image:
		return s.bindBytes(parameter, v.Bytes(row), lib.Xsqlite3_bind_blob)
	case kind == model.Bool, kind.IsInteger() && (kind != model.UI8 || v.Ints[row] >= 0):
		if s.bindInteger(number, v.Ints[row], to) {
			return nil
		}
	case kind.IsFloat() && to != toText && !math.IsNaN(v.Floats[row]): // SQLite would make a NULL of NaN
		lib.Xsqlite3_bind_double(s.tls, s.handle, number, v.Floats[row])
		return nil
	case kind.IsFixedPoint() && to != toText:
		if _, scale := v.Type.Digits(); s.bindDecimal(number, v.Wides[row], scale, to) {
			return nil
		}
	}
	s.text = textual.Append(s.text[:0], v, row)
	if v.Type.Kind.IsNumber() && to >= toNumber {
		return fmt.Errorf("%s %w", s.text, errInexact)
	}
	return s.bindBytes(parameter, s.text, lib.Xsqlite3_bind_text)
}

func (s *statement) bindBytes(parameter int, value []byte, bind func(*libc.TLS, uintptr, int32, uintptr, int32, uintptr) int32) error {
	if bind(s.tls, s.handle, int32(parameter+1), s.parameters[parameter].set(s.tls, value), int32(len(value)), 0) != lib.SQLITE_OK {
		return s.failure()
	}
	return nil
}

func (s *statement) bindInteger(number int32, n int64, to affinity) (exact bool) {
	lib.Xsqlite3_bind_int64(s.tls, s.handle, number, n)
	return keepsInteger(to, n)
}

func keepsInteger(to affinity, n int64) bool {
	const largestInFloat = 1 << 53
	return to != toFloat || -largestInFloat <= n && n <= largestInFloat
}

func (s *statement) bindDecimal(number int32, x decimal.Int128, scale int, to affinity) (exact bool) {
	for scale > 0 && !x.Fits(floatDigits) {
		shorter, exact := x.ShiftDown(1)
		if !exact {
			return false
		}
		x, scale = shorter, scale-1
	}
	if whole, fits := x.Int64(); fits && scale == 0 {
		return s.bindInteger(number, whole, to)
	}
	lib.Xsqlite3_bind_double(s.tls, s.handle, number, x.Float64(scale))
	return x.Fits(floatDigits)
}

var (
	// numeral matches the text that SQLite takes for a number.
	numeral      = regexp.MustCompile(`^[\s\v]*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[\s\v]*$`)
	plainNumeral = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
)

// survivesAsNumber reports whether a numeric column leaves text alone, or loses nothing in converting
// it: no digit, no zero of a postcode and no plus of a telephone number.
func survivesAsNumber(text []byte, to affinity) bool {
	if !plainNumeral.Match(text) {
		return !numeral.Match(text)
	}
	whole, fraction, hasPoint := bytes.Cut(bytes.TrimPrefix(text, []byte("-")), []byte("."))
	if !hasPoint {
		n, err := strconv.ParseInt(string(text), 10, 64)
		return err == nil && keepsInteger(to, n)
	}
	return len(bytes.TrimLeft(whole, "0"))+len(bytes.TrimRight(fraction, "0")) <= floatDigits
}
