package component

import (
	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

type databaseSource struct {
	model.DatabaseSource
	db      database.Database
	columns []plan.Column
	cursor  database.Cursor
}

func newDatabaseSource(env *Environment, node *plan.Node, spec model.DatabaseSource) (*databaseSource, error) {
	db, err := env.Database(spec.Connection)
	return &databaseSource{DatabaseSource: spec, db: db, columns: node.Outputs[0].Added}, err
}

func (s *databaseSource) Open(*dataflow.Thread) (err error) {
	s.cursor, err = s.db.Prepare(database.Select{Query: s.Query, Columns: each(s.columns, externalName)})
	return err
}

func (s *databaseSource) Produce(t *dataflow.Thread) error {
	var vectors []*vector.Vector
	for left := rowLimit(s.MaxRows); left > 0; {
		buffer, err := t.Acquire(0)
		if err != nil {
			return err
		}
		vectors = pick(vectors, &buffer.Batch, s.columns)
		rows, err := s.cursor.Read(t.Context(), vectors, int(min(left, int64(buffer.Capacity))))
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

func (s *databaseSource) Close(*dataflow.Thread, bool) error {
	if s.cursor == nil {
		return nil
	}
	return s.cursor.Close()
}
