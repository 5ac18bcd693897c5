package sqlserver

import (
	"errors"
	"time"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

const (
	finestDigits = 7
	mostOffset   = 14 * 60
	// unixSeconds is the seconds from the year 1 to 1970.
	unixSeconds = 62_135_596_800
)

var errOffset = errors.New("would lose its offset from UTC")

// moment is a date, a time of day or both, as ticks on the wall clock of its offset, which is in minutes.
type moment struct {
	ticks, offset int64
	hasDate       bool
}

func momentOf(v *vector.Vector, row int) (moment, error) {
	switch kind := v.Type.Kind; {
	case kind == model.DBTimestampOffset:
		offset := int64(v.Wides[row].Lo)
		return moment{v.Wides[row].Hi + offset*chrono.Minute, offset, true}, nil
	case kind.IsTemporal():
		return moment{v.Ints[row], 0, kind.HasDate()}, nil
	case kind.IsText():
		var unstated model.DateOrder
		m, err := textual.ScanMoment(v.Bytes(row), unstated)
		if err == nil && m.FractionDigits > finestDigits {
			err = errRounded
		}
		return moment{m.Date + m.Time, m.Offset, m.HasDate}, err
	default:
		return moment{}, errKind
	}
}

func (m moment) time() time.Time {
	t := time.Unix(m.ticks/chrono.Second-unixSeconds-60*m.offset, m.ticks%chrono.Second*100)
	if m.offset == 0 {
		return t.UTC()
	}
	return t.In(time.FixedZone("", int(60*m.offset)))
}

// calendar is what a temporal type holds: ticks from first to before end, in steps.
type calendar struct {
	first, end, step   int64
	hasDate, hasOffset bool
	// layout is a spelling that the server reads alike in every language.
	layout string
}

func calendarOf(c *column) calendar {
	day := func(year, month, day int) int64 { ticks, _ := chrono.Date(year, month, day); return ticks }
	const seconds = "2006-01-02T15:04:05"
	switch step := chrono.Resolution(min(c.scale, finestDigits)); c.typeName {
	case "date":
		return calendar{0, chrono.End, chrono.Day, true, false, time.DateOnly}
	case "time":
		return calendar{0, chrono.Day, step, false, false, "15:04:05.9999999"}
	case "smalldatetime":
		return calendar{day(1900, 1, 1), day(2079, 6, 7), chrono.Minute, true, false, seconds}
	case "datetime":
		return calendar{day(1753, 1, 1), chrono.End, chrono.Millisecond, true, false, seconds + ".000"}
	case "datetime2":
		return calendar{0, chrono.End, step, true, false, seconds + ".9999999"}
	default:
		return calendar{0, chrono.End, step, true, true, seconds + ".9999999-07:00"}
	}
}

func (c *calendar) check(m moment) error {
	switch utc := m.ticks - m.offset*chrono.Minute; {
	case m.hasDate != c.hasDate:
		return errKind
	case m.offset != 0 && !c.hasOffset:
		return errOffset
	case min(m.ticks, utc) < c.first, max(m.ticks, utc) >= c.end, max(m.offset, -m.offset) > mostOffset:
		return textual.ErrOverflow
	case m.ticks%c.step != 0:
		return errRounded
	default:
		return nil
	}
}

func toTemporal(c *column, asParameter bool) conversion {
	holds, inThirds, days := calendarOf(c), c.typeName == "datetime", make(memo, 4096)
	return func(v *vector.Vector, row int) (any, error) {
		m, err := momentOf(v, row)
		if err == nil {
			err = holds.check(m)
		}
		if err != nil {
			return nil, err
		}
		// A datetime counts 300ths of a second, which it shows as milliseconds that end in 0, 3 or 7.
		if last := m.ticks / chrono.Millisecond % 10; inThirds && last != 0 && last != 3 && last != 7 {
			return nil, errRounded
		}
		if asParameter {
			return m.time().Format(holds.layout), nil
		}
		day := m.ticks / chrono.Day
		if m.offset != 0 || m.ticks != day*chrono.Day {
			return m.time(), nil
		}
		known := days.entry(day)
		if known.value == nil {
			known.value = m.time()
		}
		return known.value, nil
	}
}
