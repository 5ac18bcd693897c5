package runner

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// digest reads back what the destinations of a package wrote. Hashes of rows are added up, so their
// order does not matter, and their number does.
func digest(ctx context.Context, pkg *model.Package, ignore []string) (*search.Digest, error) {
	d := &search.Digest{Columns: map[string]uint64{}}
	for c := range Components(pkg) {
		if c.Stage() != model.Destination {
			continue
		}
		if err := addDestination(ctx, d, pkg, c, ignore); err != nil {
			return nil, fmt.Errorf("cannot read back the rows of %s: %w", c.Name, err)
		}
	}
	return d, nil
}

func addDestination(ctx context.Context, d *search.Digest, pkg *model.Package, c *model.Component, ignore []string) error {
	const batchRows = 2048
	names := externalNames(c)
	rows, err := openWritten(pkg, c, names)
	if err != nil {
		return err
	}
	defer rows.Close()
	// Values are read as the text or bytes that were stored, so that no conversion can hide a difference.
	columns := make([]*vector.Vector, len(names))
	for i := range columns {
		columns[i] = vector.New(model.Type{Kind: model.NText})
	}
	// A server holds types, and its driver reads each exactly.
	if spec, ok := ServerLoad(pkg, c); ok {
		for _, column := range spec.Table.Columns {
			if i := slices.Index(names, column.Name); i >= 0 {
				columns[i] = vector.New(column.Type)
			}
		}
	}
	hashes := make([]uint64, batchRows)
	for {
		n, err := rows.Read(ctx, columns, batchRows)
		if n == 0 || err != nil {
			return err
		}
		for row := range n {
			hashes[row] = xxhash.Sum64String(string(c.RefID))
		}
		for i, column := range columns {
			name := c.Name + ": " + names[i]
			d.Columns[name] += hashColumn(column, hashes, !slices.Contains(ignore, name))
		}
		for _, hash := range hashes[:n] {
			d.Rows += hash
		}
	}
}

// hashColumn returns the sum of the hashes of a column's values, and may fold each into that of its row.
func hashColumn(column *vector.Vector, rows []uint64, fold bool) (sum uint64) {
	const nullHash = 0x9E3779B97F4A7C15
	var text []byte
	for row := range column.Len() {
		hash := uint64(nullHash)
		switch {
		case column.IsNull(row):
		case column.Storage == vector.Spanned:
			hash = xxhash.Sum64(column.Bytes(row))
		default:
			text = textual.Append(text[:0], column, row)
			hash = xxhash.Sum64(text)
		}
		if sum += hash; fold {
			var pair [16]byte
			binary.LittleEndian.PutUint64(pair[:], rows[row])
			binary.LittleEndian.PutUint64(pair[8:], hash)
			rows[row] = xxhash.Sum64(pair[:])
		}
	}
	return sum
}

func openWritten(pkg *model.Package, c *model.Component, names []string) (vector.Reader, error) {
	switch spec := c.Spec.(type) {
	case model.FlatFileDestination:
		return flatfile.OpenRows(pkg.Connection(spec.Connection).File, names)
	case model.DatabaseDestination:
		return openQuery(pkg, database.Select{Query: model.Query{Connection: spec.Connection, Table: spec.Table.Name}, Columns: names})
	default:
		return nil, fmt.Errorf("%s keeps no rows", c.Name)
	}
}
