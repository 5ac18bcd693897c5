package suggest

import (
	"bytes"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// numberReading measures a column as numbers.
type numberReading struct {
	reading
	wholeDigits, scale int
	// written is the most digits that a value has, whatever its exponent.
	written int
	// least and greatest matter only while all values are whole.
	least, greatest decimal.Int128
}

// isCode reports whether a number would lose something that matters: the zeros of a postcode, the plus
// of a telephone number, or the letter of a product code such as 12E3.
func isCode(text []byte, n textual.Number) bool {
	const telephoneDigits = 7
	return n.WholeDigits > 1 && n.Whole[0] == '0' ||
		text[0] == '+' && n.WholeDigits >= telephoneDigits && n.Fraction == nil ||
		n.HasExponent && n.Fraction == nil && !bytes.ContainsAny(text[1:], "+-")
}

func (r *numberReading) see(n textual.Number) bool {
	// A float reaches 1E+308. This leaves room for the digits before the exponent.
	const maxExponent = 290
	r.wholeDigits, r.scale = max(r.wholeDigits, n.WholeDigits+n.Exponent), max(r.scale, len(n.Fraction)-n.Exponent)
	r.written = max(r.written, n.WholeDigits+len(n.Fraction))
	if r.scale == 0 {
		x, _ := n.Scaled(0)
		if x.Cmp(r.least) < 0 {
			r.least = x
		} else if x.Cmp(r.greatest) > 0 {
			r.greatest = x
		}
	}
	return -maxExponent <= n.Exponent && n.Exponent <= maxExponent
}

func (r *numberReading) narrowestType() (model.Type, bool) {
	// A float gives back any 17 digits that were printed from one.
	const floatDigits = 17
	precision := max(1, r.wholeDigits+r.scale)
	if precision > model.MaxPrecision {
		return model.Type{Kind: model.R8}, r.written <= floatDigits
	}
	if r.scale == 0 {
		// These are the integers that SQL Server has.
		for _, kind := range []model.Kind{model.UI1, model.I2, model.I4, model.I8} {
			if t := (model.Type{Kind: kind}); textual.InRange(r.least, t) && textual.InRange(r.greatest, t) {
				return t, true
			}
		}
	}
	return model.NumericType(precision, r.scale), true
}

var dateOrders = [2]model.DateOrder{model.DayFirst, model.MonthFirst}

// momentReading measures a column as dates or times.
type momentReading struct {
	reading
	hasDate, hasTime, hasOffset bool
	fractionDigits              int
	// needsOrder says that some value cannot be read without a date order.
	needsOrder bool
}

func (r *momentReading) see(m textual.Moment) bool {
	const maxFractionDigits = 7
	if r.fitted == 0 {
		r.hasDate, r.hasOffset = m.HasDate, m.HasOffset
	}
	r.hasTime, r.fractionDigits = r.hasTime || m.HasTime, max(r.fractionDigits, m.FractionDigits)
	// An offset needs a date, and must not lead outside the calendar, as that of .NET's smallest date does east of Greenwich.
	utc := m.Date + m.Time - m.Offset*chrono.Minute
	offsetFits := !m.HasOffset || m.HasDate && 0 <= utc && utc < chrono.End
	return m.HasDate == r.hasDate && m.HasOffset == r.hasOffset && offsetFits && m.FractionDigits <= maxFractionDigits
}

func (r *momentReading) narrowestType() model.Type {
	switch {
	case r.hasOffset:
		return model.Type{Kind: model.DBTimestampOffset, Scale: r.fractionDigits}
	case r.hasDate && r.hasTime:
		return model.Type{Kind: model.DBTimestamp2, Scale: r.fractionDigits}
	case r.hasDate:
		return model.Type{Kind: model.DBDate}
	default:
		return model.Type{Kind: model.DBTime2, Scale: r.fractionDigits}
	}
}
