package component

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/engine/internal/keyset"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/internal/vector"
)

func (l *lookup) openReference() (vector.Reader, error) {
	columns := slices.Concat(l.keyNames, each(l.copies, externalName))
	if l.file != nil {
		return flatfile.OpenRows(l.file, columns)
	}
	return l.db.Prepare(database.Select{Query: l.Query, Columns: columns})
}

// fillCache reads the whole reference before any row moves, as SSIS does.
func (l *lookup) fillCache(t *dataflow.Thread) error {
	const batchRows = 4096
	reference, err := l.openReference()
	if err != nil {
		return err
	}
	defer reference.Close()
	vectors := append(each(l.keyTypes, vector.New), l.answer...)
	var keys keyset.Keys
	var rows vector.Rows
	for duplicates := int64(0); ; {
		n, err := reference.Read(t.Context(), vectors, batchRows)
		if err != nil {
			return err
		}
		if n == 0 {
			if t.Memory().SetCache(l.cache.size()); duplicates > 0 {
				t.Warn(fmt.Sprintf("the reference has %s with the key of an earlier one. The first is used.", units.Plural(duplicates, "row")))
			}
			return nil
		}
		if err := l.cache.checkRoom(l.answer, n); err != nil {
			return fmt.Errorf("cannot cache the reference: %w", err)
		}
		rows = rows.All(n)
		keys.Encode(vectors[:len(l.keys)], rows)
		for row := range n {
			if !l.cache.add(&keys, row, l.answer, row) {
				duplicates++
			}
		}
	}
}

// matchRowByRow compares keys as the database does, so NULL matches nothing.
func (l *lookupLane) matchRowByRow(t *dataflow.Thread, b *dataflow.Batch) error {
	l.begin(b)
	for i, row := range b.Rows {
		values, at, err := l.find(t, i, int(row))
		if err != nil {
			return err
		}
		if at == keyset.Absent {
			l.missed = append(l.missed, row)
			continue
		}
		l.matched = append(l.matched, row)
		for j, v := range l.copyVectors {
			v.Set(int(row), values[j], int(at))
		}
	}
	return l.route(b)
}

// find returns the reference row for key i of the batch, from the partial cache or the database.
func (l *lookupLane) find(t *dataflow.Thread, i, row int) (values []*vector.Vector, at int32, err error) {
	if at = l.cache.keys.FindOne(&l.encoded, i); at != keyset.Absent {
		l.cache.uses[at]++
		return l.cache.values, at, nil
	}
	if err := l.cursor.Execute(l.keyVectors, row); err != nil {
		return nil, keyset.Absent, err
	}
	if n, err := l.cursor.Read(t.Context(), l.answer, 1); n == 0 || err != nil {
		return nil, keyset.Absent, err
	}
	if l.Cache == model.PartialCache {
		if l.cache.size() > min(l.PartialCacheBytes, vector.MaxData/2) {
			l.cache = l.cache.mostUsed()
		}
		l.cache.add(&l.encoded, i, l.answer, 0)
		l.cache.uses = append(l.cache.uses, 1)
		t.Memory().SetCache(l.cache.size())
	}
	return l.answer, 0, nil
}
