package flatfile

import (
	"context"
	"errors"
	"io"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// Rows reads some columns of a file on one goroutine. Empty fields are NULL, and any bad value is an error.
type Rows struct {
	*Reader
	parser *Parser
	block  Block
}

// OpenRows starts reading the named columns.
func OpenRows(layout *model.FlatFile, columns []string) (*Rows, error) {
	fields := make([]Field, len(columns))
	for i, name := range columns {
		fields[i].Name = name
	}
	parser, err := NewParser(layout, fields, true)
	if err != nil {
		return nil, err
	}
	reader, err := Open(layout)
	return &Rows{Reader: reader, parser: parser}, err
}

// Read implements vector.Reader.
func (r *Rows) Read(ctx context.Context, into []*vector.Vector, limit int) (rows int, err error) {
	for err = ctx.Err(); rows == 0 && err == nil; {
		if err = r.Next(&r.block, limit); errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		var faults []Fault
		if rows, faults, err = r.parser.Parse(&r.block, into); len(faults) > 0 {
			err = r.parser.Explain(faults[0], into[faults[0].Field].Type)
		}
	}
	return rows, err
}
