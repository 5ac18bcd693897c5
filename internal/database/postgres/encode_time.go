package postgres

import (
	"errors"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

const (
	microsecond = chrono.Millisecond / 1000
	// epoch is the start of the year 2000, from which PostgreSQL counts.
	epoch = 730_119 * chrono.Day
)

var (
	errOffset = errors.New("would lose its offset, which only a text column keeps")
	errNoZone = errors.New("has no offset, so it names no instant")
)

// suits reports whether a column can hold some values of a temporal kind.
func suits(kind model.Kind, to family) bool {
	if to == timestampWithZone {
		return kind == model.DBTimestampOffset
	}
	return kind.HasDate() == (to != timeOfDay)
}

func timeEncoder(from model.Type, to column) encoder {
	if from.Kind == model.DBDate && to.family == date {
		return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
			return append32(dst, uint32((v.Ints[row]-epoch)/chrono.Day)), nil
		}
	}
	resolution := microsecond
	if to.family == date {
		resolution = chrono.Day
	} else if to.modifier >= 0 {
		resolution = chrono.Resolution(to.modifier)
	}
	return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
		switch ticks, err := exactTicks(v, row, to.family); {
		case err != nil:
			return dst, err
		case ticks%resolution != 0:
			return dst, errRounded
		case to.family == date:
			return append32(dst, uint32((ticks-epoch)/chrono.Day)), nil
		case to.family == timeOfDay:
			return append64(dst, uint64(ticks/microsecond)), nil
		default:
			return append64(dst, uint64((ticks-epoch)/microsecond)), nil
		}
	}
}

// exactTicks returns a date or a time, or text that spells one, if its ticks are all that there is to it.
func exactTicks(v *vector.Vector, row int, to family) (int64, error) {
	switch {
	case v.Storage == vector.Int:
		return v.Ints[row], nil
	case v.Storage == vector.Wide && v.Wides[row].Lo != 0:
		return 0, errOffset
	case v.Storage == vector.Wide:
		return v.Wides[row].Hi, nil
	}
	const tickDigits = 7
	switch m, err := textual.ScanMoment(v.Bytes(row), textual.Style{}.Locale.DateOrder); {
	case err != nil:
		return 0, err
	case m.HasDate == (to == timeOfDay):
		return 0, textual.ErrSyntax
	case m.FractionDigits > tickDigits:
		return 0, errRounded
	case m.Offset != 0:
		return 0, errOffset
	case !m.HasOffset && to == timestampWithZone:
		return 0, errNoZone
	default:
		return m.Date + m.Time, nil
	}
}
