package database

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// ErrNotText reads on from a quoted value.
var ErrNotText = errors.New("is not UTF-8 text")

// FindColumns takes a name in any letter case, but prefers its own. Its error reads on from the name of a table.
func FindColumns[C any](all []C, nameOf func(C) string, names []string) (found []C, err error) {
	known := make([]string, len(all))
	for i, column := range all {
		known[i] = nameOf(column)
	}
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			i = slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		}
		if i < 0 {
			return nil, fmt.Errorf("has no column %q; it has %s", name, strings.Join(known, ", "))
		}
		found = append(found, all[i])
	}
	return found, nil
}

// Fill is the loop of a Cursor's Read. It calls next to store each row, until that finds none or the vectors are full.
func Fill(into []*vector.Vector, limit int, next func(row int) (found bool, err error)) (rows int, err error) {
	// Room grows with the rows that come, since limit may be far more than there are.
	const firstRoom = 1024
	room := min(limit, firstRoom)
	for _, v := range into {
		v.Reset(room)
	}
	for found := true; found && err == nil && rows < limit && !anyFull(into); {
		if rows == room {
			room = min(limit, 2*room)
			resize(into, room)
		}
		if found, err = next(rows); found {
			rows++
		}
	}
	resize(into, rows)
	return rows, err
}

func resize(vectors []*vector.Vector, rows int) {
	for _, v := range vectors {
		v.Resize(rows)
	}
}

// anyFull reports whether a vector may lack room for one more value of 1 GB.
func anyFull(vectors []*vector.Vector) bool {
	return slices.ContainsFunc(vectors, func(v *vector.Vector) bool { return len(v.Data) > vector.MaxData/2 })
}

// StoreText stores bytes as they are, or the value that text spells, in a row of v. It refuses what does not fit.
func StoreText(v *vector.Vector, row int, text []byte) (err error) {
	switch kind := v.Type.Kind; {
	case kind == model.Bytes, kind == model.Image:
		if v.SetBytes(row, text); len(textual.Fit(text, v.Type)) < len(text) {
			err = textual.ErrTruncated
		}
	case kind.IsText() && !utf8.Valid(text):
		err = ErrNotText
	case kind.IsTemporal() && losesAPart(text, kind):
		err = textual.ErrTruncated
	default:
		err = textual.Parse(v, row, text, textual.Style{})
	}
	if err != nil {
		return fmt.Errorf("%s %w (%s)", textual.Quote(text), err, v.Type)
	}
	return nil
}

// losesAPart reports whether text has a time, a date or an offset that a kind lacks, which parsing drops as a cast does.
func losesAPart(text []byte, kind model.Kind) bool {
	if kind.HasDate() && len(text) <= len("yyyy-mm-dd") {
		return false
	}
	m, err := textual.ScanMoment(text, model.Locale{}.DateOrder)
	return err == nil && (kind == model.DBDate && m.Time != 0 || !kind.HasDate() && m.HasDate || kind != model.DBTimestampOffset && m.Offset != 0)
}
