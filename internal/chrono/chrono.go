// Package chrono holds dates and times as ticks: 100 ns units since the start of year 1, which
// covers every SSIS type in one int64. A time of day is ticks since midnight.
//
// It does its own calendar arithmetic because package time costs several times as much for each value.
package chrono

import "time"

// Lengths of time, in ticks.
const (
	Millisecond int64 = 10_000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
	// End is the first tick after the year 9999.
	End = 3_652_059 * Day
)

// The arithmetic counts years from March, which puts the leap day last.
const (
	marchToJanuary = 306
	daysIn400Years = 146_097
	daysIn4Years   = 1461
)

// Date returns midnight of a date, and whether the calendar has that date.
func Date(year, month, day int) (int64, bool) {
	if uint(year-1) >= 9999 || uint(month-1) >= 12 || day < 1 || day > 28 && day > DaysIn(year, month) {
		return 0, false
	}
	y, m := uint32(year), uint32(month)
	if m < 3 {
		y, m = y-1, m+12
	}
	century := y / 100
	days := daysIn4Years*y/4 - century + century/4 + (979*m-2919)/32 + uint32(day) - 1 - marchToJanuary
	return int64(days) * Day, true
}

// DaysIn returns the length of a month.
func DaysIn(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// Civil returns the date on which ticks falls.
func Civil(ticks int64) (year, month, day int) {
	quarterDays := 4*(uint32(uint64(ticks)/uint64(Day))+marchToJanuary) + 3
	century, inCentury := quarterDays/daysIn400Years, quarterDays%daysIn400Years|3
	y, inYear := 100*century+inCentury/daysIn4Years, inCentury%daysIn4Years/4
	m := (5*inYear + 461) / 153
	d := inYear - (979*m-2919)/32 + 1
	if m > 12 {
		y, m = y+1, m-12
	}
	return int(y), int(m), int(d)
}

// FromTime returns what the clock on the wall shows at t, in t's location.
func FromTime(t time.Time) int64 {
	midnight, _ := Date(t.Year(), int(t.Month()), t.Day())
	hour, minute, second := t.Clock()
	return midnight + int64(hour)*Hour + int64(minute)*Minute + int64(second)*Second + int64(t.Nanosecond()/100)
}

// Resolution returns the ticks in the last of so many digits of a second, from 0 to 7.
func Resolution(fractionDigits int) int64 {
	return [...]int64{1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}[fractionDigits]
}
