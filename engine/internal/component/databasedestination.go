package component

import (
	"cmp"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/vector"
)

// tableLoad is what all the streams into one table share.
type tableLoad struct {
	db      database.Database
	target  database.Target
	columns []plan.Column
	// commitSize is the most rows in a batch, or 0 for one batch in all.
	commitSize int
	commits    *commits
}

// databaseDestination loads a table on one connection.
type databaseDestination struct {
	tableLoad
	stream *loadStream
}

func newDatabaseDestination(env *Environment, node *plan.Node, spec model.DatabaseDestination) (dataflow.Component, error) {
	in := node.Inputs[0]
	db, err := env.Database(spec.Connection)
	if err = cmp.Or(err, checkMapping(in)); err != nil {
		return nil, err
	}
	load := tableLoad{db: db, columns: in.Listed(), commits: env.commitsTo(db, spec.Table.Name), target: database.Target{
		Table: spec.Table, Columns: each(in.Columns, listedName), RebuildIndexes: spec.RebuildIndexes, RowByRow: !spec.FastLoad, Options: spec.Options,
	}}
	switch {
	case !spec.FastLoad:
		load.commitSize = 1
	case spec.MaxInsertCommitSize != model.CommitAtEnd:
		load.commitSize = spec.MaxInsertCommitSize
	}
	if db.Product() != database.SQLServer {
		// These are the hints of SQL Server's bulk insert, which the designer sets by default.
		load.target.Options = model.LoadOptions{}
	}
	switch {
	case spec.Table.Layout == model.Partitioned:
		return newPartitionedLoad(load, spec.Streams)
	case spec.Streams > 1:
		return &parallelLoad{tableLoad: load, streams: spec.Streams}, nil
	default:
		return &databaseDestination{tableLoad: load}, nil
	}
}

func (d *databaseDestination) Open(t *dataflow.Thread) (err error) {
	d.stream, err = d.openStream(t.Context(), d.target)
	return err
}

func (d *databaseDestination) NewStep(int) (dataflow.Step, error) {
	var vectors []*vector.Vector
	return dataflow.Step{InOrder: func(t *dataflow.Thread, b *dataflow.Batch) error {
		vectors = pick(vectors, b, d.columns)
		return d.stream.load(t.Context(), vectors, b.Rows)
	}}, nil
}

func (d *databaseDestination) Finish(t *dataflow.Thread, _ int) error {
	return d.stream.finish(t.Context())
}

func (d *databaseDestination) Close(*dataflow.Thread, bool) error { return d.stream.close() }
