package component

import (
	"errors"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

type databaseSource struct {
	model.DatabaseSource
	db       database.Database
	columns  []plan.Column
	capacity int
	// cursors holds one for each part, or the only one.
	cursors []database.Cursor
}

func newDatabaseSource(env *Environment, node *plan.Node, spec model.DatabaseSource) (*databaseSource, error) {
	db, err := env.Database(spec.Connection)
	out := node.Outputs[0]
	return &databaseSource{DatabaseSource: spec, db: db, columns: out.Added, capacity: out.Tree.RowsPerBuffer}, err
}

// Open connects the parts at once, so that streams do not pay for their logins one after another.
func (s *databaseSource) Open(t *dataflow.Thread) error {
	parts := s.Parts
	if len(parts) == 0 {
		parts = []string{s.SQL}
	}
	s.cursors = make([]database.Cursor, len(parts))
	return t.Fork(len(parts), func(_ *dataflow.Thread, i int) (err error) {
		query := database.Select{Query: s.Query, Columns: each(s.columns, externalName)}
		query.SQL = parts[i]
		s.cursors[i], err = s.db.Prepare(query)
		return err
	})
}

func (s *databaseSource) Produce(t *dataflow.Thread) error {
	if len(s.cursors) > 1 {
		return t.Fork(len(s.cursors), s.producePart)
	}
	var vectors []*vector.Vector
	for left := rowLimit(s.MaxRows); left > 0; {
		buffer, err := t.Acquire(0)
		if err != nil {
			return err
		}
		vectors = pick(vectors, &buffer.Batch, s.columns)
		rows, err := s.cursors[0].Read(t.Context(), vectors, int(min(left, int64(buffer.Capacity))))
		if err != nil {
			return err
		}
		buffer.SetSize(rows)
		if t.Send(buffer, dataflow.Step{}); rows == 0 {
			break
		}
		left -= int64(rows)
	}
	return nil
}

// producePart reads into vectors of its own, and trades them for those of a buffer once they are full.
// So a stream that waits for its server keeps no buffer from the others.
func (s *databaseSource) producePart(t *dataflow.Thread, part int) error {
	own := each(each(s.columns, typeOf), vector.New)
	for {
		rows, err := s.cursors[part].Read(t.Context(), own, s.capacity)
		if rows == 0 || err != nil {
			return err
		}
		buffer, err := t.Acquire(0)
		if err != nil {
			return err
		}
		for i, column := range s.columns {
			v := buffer.Columns[column.Slot]
			*v, *own[i] = *own[i], *v
		}
		buffer.SetSize(rows)
		t.Send(buffer, dataflow.Step{})
	}
}

func (s *databaseSource) Close(*dataflow.Thread, bool) (err error) {
	for _, cursor := range s.cursors {
		if cursor != nil {
			err = errors.Join(err, cursor.Close())
		}
	}
	return err
}
