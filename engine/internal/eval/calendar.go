package eval

import "github.com/ssistune/ssistune/internal/chrono"

// part is a unit of the calendar or the clock. Its length is either months or ticks.
type part struct {
	months int
	ticks  int64
	// of returns the number by which a moment's part is known, such as 1 to 12 for a month.
	of func(ticks int64) int
}

var (
	year      = part{months: 12, of: func(t int64) int { y, _, _ := chrono.Civil(t); return y }}
	quarter   = part{months: 3, of: func(t int64) int { return (month.of(t) + 2) / 3 }}
	month     = part{months: 1, of: func(t int64) int { _, m, _ := chrono.Civil(t); return m }}
	day       = part{ticks: chrono.Day, of: func(t int64) int { _, _, d := chrono.Civil(t); return d }}
	dayOfYear = part{ticks: chrono.Day, of: func(t int64) int { return int((t-newYear(t))/chrono.Day) + 1 }}
	weekday   = part{ticks: chrono.Day, of: func(t int64) int { return int(sinceSunday(t)/chrono.Day%7) + 1 }}
	week      = part{ticks: weekTicks, of: func(t int64) int { return int(sinceSunday(t)/weekTicks-sinceSunday(newYear(t))/weekTicks) + 1 }}

	hour        = clockPart(chrono.Hour, 24)
	minute      = clockPart(chrono.Minute, 60)
	second      = clockPart(chrono.Second, 60)
	millisecond = clockPart(chrono.Millisecond, 1000)
)

var partsByName = map[string]part{
	"year": year, "yyyy": year, "yy": year,
	"quarter": quarter, "qq": quarter, "q": quarter,
	"month": month, "mm": month, "m": month,
	"dayofyear": dayOfYear, "dy": dayOfYear, "y": dayOfYear,
	"day": day, "dd": day, "d": day,
	"week": week, "wk": week, "ww": week,
	"weekday": weekday, "dw": weekday, "w": weekday,
	"hour": hour, "hh": hour,
	"minute": minute, "mi": minute, "n": minute,
	"second": second, "ss": second, "s": second,
	"millisecond": millisecond, "ms": millisecond,
}

const weekTicks = 7 * chrono.Day

func clockPart(ticks, inNext int64) part {
	return part{ticks: ticks, of: func(t int64) int { return int(t / ticks % inNext) }}
}

// sinceSunday counts from the start of a week: tick zero fell on a Monday.
func sinceSunday(ticks int64) int64 { return ticks + chrono.Day }

func newYear(ticks int64) int64 {
	start, _ := chrono.Date(year.of(ticks), 1, 1)
	return start
}

// ordinal numbers the part in which a moment lies, so that a difference counts boundaries crossed.
func (p part) ordinal(ticks int64) int64 {
	if p.months == 0 {
		return sinceSunday(ticks) / p.ticks
	}
	y, m, _ := chrono.Civil(ticks)
	return int64((12*y + m - 1) / p.months)
}

// add moves a moment by n parts, and reports whether the calendar reaches that far. A day that
// the new month lacks becomes its last.
func (p part) add(ticks, n int64) (int64, bool) {
	if p.months == 0 {
		distance, fits := fullProduct(n, p.ticks).Int64()
		return ticks + distance, fits && -ticks <= distance && distance < chrono.End-ticks
	}
	const allMonths = 12 * 10_000
	y, m, d := chrono.Civil(ticks)
	months := 12*y + m - 1 + int(min(max(n, -allMonths), allMonths))*p.months
	y, m = months/12, months%12+1
	date, exists := chrono.Date(y, m, min(d, chrono.DaysIn(y, m)))
	return date + ticks%chrono.Day, exists
}
