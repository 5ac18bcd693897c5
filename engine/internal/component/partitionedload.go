package component

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/ddl"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// partitionedLoad fills a heap of its own for each partition of an empty table, and switches them all in at the end.
type partitionedLoad struct {
	tableLoad
	server database.Server
	table  ddl.Table
	// key is the place among the columns of the one that decides a row's partition.
	key    int
	crew   crew
	queues []chan *parcel
	// stages counts the heaps that have been created and not switched in.
	stages int
	// staged counts what is committed to the heaps, which is not yet in the table.
	staged commits
}

func newPartitionedLoad(load tableLoad, streams int) (*partitionedLoad, error) {
	name, ok := load.target.Table.PartitionColumn()
	key := slices.Index(load.target.Columns, name)
	server, onServer := load.db.(database.Server)
	if !onServer || !ok || key < 0 || !load.columns[key].Type.Kind.IsInteger() {
		return nil, errors.New("partitions need a server, and a table whose key begins with an integer")
	}
	return &partitionedLoad{tableLoad: load, server: server, table: ddl.Table{Dialect: load.db, Table: load.target.Table, Streams: streams}, key: key}, nil
}

func (l *partitionedLoad) Open(t *dataflow.Thread) error {
	l.crew.begin(t.Context())
	l.commits.begun.Store(true)
	var targets []database.Target
	for i := range l.table.Partitions() {
		if err := l.execToEnd(t.Context(), l.table.CreateStage(i)); err != nil {
			return err
		}
		l.stages++
		targets = append(targets, database.Target{
			Table: model.Table{Name: l.table.Stage(i), Columns: l.table.Columns}, Columns: l.target.Columns, RowByRow: l.target.RowByRow, Options: l.target.Options,
		})
	}
	staging := l.tableLoad
	staging.commits = &l.staged
	streams, err := staging.openStreams(l.crew.ctx, targets)
	for i, stream := range streams {
		l.queues = append(l.queues, make(chan *parcel, 1))
		l.crew.start(stream, l.queues[i], func(ctx context.Context) error { return l.readyStage(ctx, i) })
	}
	return err
}

// readyStage has a connection of its own, so that the heaps are indexed at once.
func (l *partitionedLoad) readyStage(ctx context.Context, partition int) error {
	session, err := l.server.Session(ctx)
	if err != nil {
		return err
	}
	return errors.Join(session.Exec(ctx, strings.Join(l.table.ReadyStage(partition), "; ")), session.Close())
}

func (l *partitionedLoad) NewStep(int) (dataflow.Step, error) {
	rows, packed := make([]vector.Rows, l.table.Partitions()), make([]*parcel, l.table.Partitions())
	return dataflow.Step{
		Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
			keys := b.Columns[l.columns[l.key].Slot]
			for _, row := range b.Rows {
				partition := 0
				if !keys.IsNull(int(row)) {
					partition = ddl.PartitionOf(keys.Ints[row], len(rows))
				}
				rows[partition] = append(rows[partition], row)
			}
			for i := range rows {
				packed[i], rows[i] = l.crew.pack(b, l.columns, rows[i]), rows[i][:0]
			}
			return nil
		},
		InOrder: func(t *dataflow.Thread, _ *dataflow.Batch) (err error) {
			for i := 0; i < len(packed) && err == nil; i++ {
				if len(packed[i].rows) > 0 {
					err = l.crew.send(t.Context(), l.queues[i], packed[i])
				}
			}
			return err
		},
	}, nil
}

func (l *partitionedLoad) Finish(t *dataflow.Thread, _ int) error {
	for _, queue := range l.queues {
		close(queue)
	}
	if err := l.crew.wait(t.Context()); err != nil {
		return err
	}
	// Once the switch is asked for, the heaps may be partitions, and are never dropped.
	l.stages = 0
	if err := l.commits.count(l.staged.confirmed.Load(), l.execToEnd(t.Context(), l.table.SwitchIn())); err != nil {
		return fmt.Errorf("cannot switch in %s and the other loaded heaps: %w", l.table.Stage(0), err)
	}
	return nil
}

func (l *partitionedLoad) Close(t *dataflow.Thread, _ bool) error {
	err := l.crew.stop()
	for i := range l.stages {
		err = errors.Join(err, l.execToEnd(t.Context(), l.table.DropStage(i)))
	}
	return err
}

// execToEnd does not heed Ctrl-C, after which it would be unknown whether the statement took effect.
func (l *partitionedLoad) execToEnd(ctx context.Context, statement string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return l.db.Exec(ctx, statement)
}
