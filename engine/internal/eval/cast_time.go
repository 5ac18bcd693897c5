package eval

import (
	"math"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// dayZero is the date from which DT_DATE counts.
var dayZero, _ = chrono.Date(1899, 12, 30)

func timestampLike(e *expr) model.Type {
	return model.Type{Kind: model.DBTimestamp2, Scale: e.typ.FractionDigits()}
}

// inUTC drops the offset of a value that has one.
func inUTC(e *expr) *expr {
	if e.kind() != model.DBTimestampOffset {
		return e
	}
	return apply(timestampLike(e), eachRow(func(c *call, row int32) { c.out.Ints[row] = c.args[0].wide(row).Hi }), e)
}

// dated puts a bare time of day on today's date.
func dated(e *expr) *expr {
	if e.kind().HasDate() {
		return e
	}
	return apply(timestampLike(e), eachRow(func(c *call, row int32) {
		now := c.args[1].int(row)
		c.out.Ints[row] = now - now%chrono.Day + c.args[0].int(row)
	}), e, newClock(false))
}

func toTemporal(e *expr, t model.Type) *expr {
	if t.Kind.HasDate() {
		e = dated(e)
	}
	sameParts := e.kind().HasDate() == t.Kind.HasDate() && vector.StorageOf(e.kind()) == vector.StorageOf(t.Kind)
	switch {
	case t.Kind == model.DBDate:
		return apply(t, eachRow(func(c *call, row int32) {
			c.out.Ints[row] = c.args[0].int(row) / chrono.Day * chrono.Day
		}), inUTC(e))
	case sameParts && e.typ.FractionDigits() <= t.FractionDigits():
		return retyped(e, t)
	default:
		return apply(t, momentKernel(t), e)
	}
}

// momentKernel keeps an offset only between types that have one. Any other value is in UTC.
func momentKernel(t model.Type) kernel {
	resolution := chrono.Resolution(t.FractionDigits())
	return eachRow(func(c *call, row int32) {
		var moment decimal.Int128
		if from := c.args[0]; from.Storage == vector.Wide {
			moment = from.wide(row)
		} else {
			moment.Hi = from.int(row)
		}
		if cut := moment.Hi % resolution; cut != 0 {
			moment.Hi -= cut
			c.reject(row, textual.ErrTruncated)
		}
		switch {
		case t.Kind == model.DBTimestampOffset:
			c.out.Wides[row] = moment
		case t.Kind.HasDate():
			c.out.Ints[row] = moment.Hi
		default:
			c.out.Ints[row] = moment.Hi % chrono.Day
		}
	})
}

// dateToDays follows OLE Automation, where the time of day adds to the magnitude even before day zero.
func dateToDays(c *call, row int32) {
	ticks := c.args[0].int(row)
	days := float64(ticks/chrono.Day - dayZero/chrono.Day)
	c.out.Floats[row] = days + math.Copysign(float64(ticks%chrono.Day)/float64(chrono.Day), days)
}

func daysToDate(c *call, row int32) {
	days, fraction := math.Modf(c.args[0].float(row))
	milliseconds := math.Round(math.Abs(fraction) * float64(chrono.Day/chrono.Millisecond))
	ticks := dayZero + int64(days)*chrono.Day + int64(milliseconds)*chrono.Millisecond
	if plausible := math.Abs(days) < float64(chrono.End/chrono.Day); !plausible || ticks < 0 || ticks >= chrono.End {
		c.reject(row, textual.ErrOverflow)
	}
	c.out.Ints[row] = ticks
}
