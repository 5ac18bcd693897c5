package textual

import (
	"slices"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// AppendColumn is Append for many rows, with nothing between them and nothing for a NULL. It sets
// spans[i] to where the text of rows[i] lies in the result.
func AppendColumn(dst []byte, spans []vector.Span, v *vector.Vector, rows vector.Rows) []byte {
	spans = spans[:len(rows)]
	switch kind := v.Type.Kind; {
	case kind.IsText():
		return appendTexts(dst, spans, v, rows)
	case kind.IsInteger() && kind != model.UI8:
		return appendIntegers(dst, spans, v, rows)
	case kind.IsFixedPoint():
		return appendDecimals(dst, spans, v, rows)
	case kind == model.DBDate:
		return appendDates(dst, spans, v, rows)
	}
	format := FormatterFor(v.Type)
	for i, row := range rows {
		if spans[i].Start = uint32(len(dst)); !v.IsNull(int(row)) {
			dst = format(dst, v, int(row))
		}
		spans[i].End = uint32(len(dst))
	}
	return dst
}

func appendTexts(dst []byte, spans []vector.Span, v *vector.Vector, rows vector.Rows) []byte {
	for i, row := range rows {
		if spans[i].Start = uint32(len(dst)); !v.IsNull(int(row)) {
			dst = v.Spans[row].Append(dst, v.Data)
		}
		spans[i].End = uint32(len(dst))
	}
	return dst
}

func appendIntegers(dst []byte, spans []vector.Span, v *vector.Vector, rows vector.Rows) []byte {
	for i, row := range rows {
		if spans[i].Start = uint32(len(dst)); !v.IsNull(int(row)) {
			dst = decimal.AppendInt(dst, v.Ints[row])
		}
		spans[i].End = uint32(len(dst))
	}
	return dst
}

func appendDecimals(dst []byte, spans []vector.Span, v *vector.Vector, rows vector.Rows) []byte {
	_, scale := v.Type.Digits()
	for i, row := range rows {
		if spans[i].Start = uint32(len(dst)); !v.IsNull(int(row)) {
			dst = v.Wides[row].Append(dst, scale)
		}
		spans[i].End = uint32(len(dst))
	}
	return dst
}

func appendDates(dst []byte, spans []vector.Span, v *vector.Vector, rows vector.Rows) []byte {
	dst = slices.Grow(dst, len(rows)*len("yyyy-mm-dd"))
	for i, row := range rows {
		if spans[i].Start = uint32(len(dst)); !v.IsNull(int(row)) {
			dst = AppendDate(dst, v.Ints[row])
		}
		spans[i].End = uint32(len(dst))
	}
	return dst
}
