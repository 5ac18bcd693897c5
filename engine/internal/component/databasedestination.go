package component

import (
	"cmp"
	"context"
	"slices"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

type databaseDestination struct {
	db      database.Database
	target  database.Target
	columns []plan.Column
	// commitSize is the most rows in a batch, or 0 for one batch in all.
	commitSize int
	loader     database.Loader
}

func newDatabaseDestination(env *Environment, node *plan.Node, spec model.DatabaseDestination) (*databaseDestination, error) {
	in := node.Inputs[0]
	db, err := env.Database(spec.Connection)
	d := &databaseDestination{
		db: db, columns: in.Listed(),
		target: database.Target{Table: spec.Table, Columns: each(in.Columns, listedName), RebuildIndexes: spec.RebuildIndexes},
	}
	switch {
	case !spec.FastLoad:
		d.commitSize = 1
	case spec.MaxInsertCommitSize != model.CommitAtEnd:
		d.commitSize = spec.MaxInsertCommitSize
	}
	return d, cmp.Or(err, checkMapping(in))
}

func (d *databaseDestination) Open(t *dataflow.Thread) (err error) {
	d.loader, err = d.db.Load(t.Context(), d.target)
	return err
}

func (d *databaseDestination) NewStep(int) (dataflow.Step, error) {
	var vectors []*vector.Vector
	return dataflow.Step{InOrder: func(t *dataflow.Thread, b *dataflow.Batch) error {
		vectors = pick(vectors, b, d.columns)
		return d.load(t.Context(), vectors, b.Rows)
	}}, nil
}

// load writes the rows of one buffer. As in SSIS, a batch with a size never spans buffers.
func (d *databaseDestination) load(ctx context.Context, vectors []*vector.Vector, rows vector.Rows) error {
	if d.commitSize <= 0 {
		return d.loader.Insert(ctx, vectors, rows)
	}
	for batch := range slices.Chunk(rows, d.commitSize) {
		if err := d.loader.Insert(ctx, vectors, batch); err != nil {
			return err
		}
		if err := d.loader.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (d *databaseDestination) Finish(t *dataflow.Thread, _ int) error {
	return d.loader.Finish(t.Context())
}

func (d *databaseDestination) Close(*dataflow.Thread, bool) error {
	if d.loader == nil {
		return nil
	}
	return d.loader.Close()
}
