package sqlserver

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// store puts a column of the current row into v. What does not match v goes through its text.
func (c *cursor) store(from *column, v *vector.Vector, row int) (err error) {
	kind := v.Type.Kind
	switch value := c.values[from.index].(type) {
	case nil:
		v.SetNull(row)
	case int64:
		if kind.IsInteger() && textual.InRange(decimal.FromInt64(value), v.Type) {
			v.Ints[row] = value
			return nil
		}
		c.text = strconv.AppendInt(c.text[:0], value, 10)
		err = storeNumeral(v, row, c.text)
	case bool:
		if c.text = append(c.text[:0], '0'); value {
			c.text[0] = '1'
		}
		err = storeNumeral(v, row, c.text)
	case float32:
		err = c.storeFloat(v, row, float64(value), 32)
	case float64:
		err = c.storeFloat(v, row, value, 64)
	case time.Time:
		err = c.storeTime(from, v, row, value)
	case string:
		c.text = append(c.text[:0], value...)
		if err = storeText(v, row, c.text); from.family == narrowText && strings.ContainsRune(value, utf8.RuneError) {
			err = errors.New("has bytes that the driver cannot read in the column's code page; cast it to nvarchar")
		}
	case []byte:
		err = c.storeBytes(from, v, row, value)
	default:
		c.text, err = c.text[:0], errKind
	}
	if err != nil {
		return fmt.Errorf("row %d, column %s: %s %w (%s)", c.rows, from.name, textual.Quote(c.text), err, v.Type)
	}
	return nil
}

func storeText(v *vector.Vector, row int, text []byte) error {
	if isBinary(v.Type.Kind) {
		return errKind
	}
	return textual.Parse(v, row, text, textual.Style{})
}

// storeNumeral is storeText without its rounding.
func storeNumeral(v *vector.Vector, row int, text []byte) (err error) {
	switch kind := v.Type.Kind; {
	case kind == model.R4:
		v.Floats[row], err = floatOf(text, 32)
	case kind == model.R8:
		v.Floats[row], err = floatOf(text, 64)
	case kind == model.Bool:
		var x decimal.Int128
		if x, err = scaledText(text, 0); err == nil && (x.Hi != 0 || x.Lo > 1) {
			err = textual.ErrOverflow
		}
		v.Ints[row] = int64(x.Lo)
	case kind.IsInteger():
		var x decimal.Int128
		if x, err = scaledText(text, 0); err == nil && !textual.InRange(x, v.Type) {
			err = textual.ErrOverflow
		}
		v.Ints[row] = int64(x.Lo)
	default:
		err = storeText(v, row, text)
	}
	return err
}

func (c *cursor) storeFloat(v *vector.Vector, row int, f float64, bits int) error {
	if kind := v.Type.Kind; kind == model.R8 || kind == model.R4 && (float64(float32(f)) == f || math.IsNaN(f)) {
		v.Floats[row] = f
		return nil
	}
	c.text = strconv.AppendFloat(c.text[:0], f, 'f', -1, bits)
	return storeNumeral(v, row, c.text)
}

func (c *cursor) storeBytes(from *column, v *vector.Vector, row int, value []byte) error {
	switch {
	case from.family == exactNumber:
		c.text = append(c.text[:0], value...)
		return storeNumeral(v, row, c.text)
	case from.family == identifier && len(value) == 16:
		id := swapIdentifier(value)
		c.text = append(appendIdentifier(append(c.text[:0], '{'), id[:]), '}')
		return storeText(v, row, c.text)
	case isBinary(v.Type.Kind) && len(textual.Fit(value, v.Type)) == len(value):
		v.SetBytes(row, value)
		return nil
	}
	if c.text = fmt.Appendf(c.text[:0], "%.40X", value); isBinary(v.Type.Kind) {
		return textual.ErrTruncated
	}
	return errKind
}

func (c *cursor) storeTime(from *column, v *vector.Vector, row int, t time.Time) error {
	_, seconds := t.Zone()
	m, kind := moment{chrono.FromTime(t), int64(seconds / 60), from.typeName != "time"}, v.Type.Kind
	if !m.hasDate {
		m.ticks %= chrono.Day
	}
	holds := calendar{end: chrono.End, step: chrono.Resolution(v.Type.FractionDigits()), hasDate: kind.HasDate(), hasOffset: kind == model.DBTimestampOffset}
	if kind == model.DBDate {
		holds.step = chrono.Day
	}
	err := errKind
	if kind.IsTemporal() {
		err = holds.check(m)
	}
	switch {
	case err != nil:
		c.text = t.AppendFormat(c.text[:0], strings.Replace(calendarOf(from).layout, "T", " ", 1))
		if kind.IsText() {
			return storeText(v, row, c.text)
		}
	case holds.hasOffset:
		v.Wides[row] = decimal.Int128{Hi: m.ticks - m.offset*chrono.Minute, Lo: uint64(m.offset)}
	default:
		v.Ints[row] = m.ticks
	}
	return err
}
