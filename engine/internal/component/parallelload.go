package component

import (
	"errors"
	"slices"

	"github.com/ssistune/ssistune/engine/internal/dataflow"
	"github.com/ssistune/ssistune/internal/database"
)

// parallelLoad hands each buffer to whichever stream is free, much as SSIS's Balanced Data Distributor does. From a
// source in key order, each buffer is a range of keys, and each stream gets its ranges in order.
//
// The streams share one queue. If one waits for another's lock, as on a duplicate key, the rest take all the
// remaining rows and commit, which frees it: no wait lasts for ever.
type parallelLoad struct {
	tableLoad
	streams int
	crew    crew
	queue   chan *parcel
	// keeper loads no rows. It drops the indexes before all the streams, and builds them after all.
	keeper *loadStream
}

func (l *parallelLoad) Open(t *dataflow.Thread) (err error) {
	l.crew.begin(t.Context())
	l.queue = make(chan *parcel)
	target := l.target
	if target.RebuildIndexes {
		if l.keeper, err = l.openStream(t.Context(), target); err != nil {
			return err
		}
		if err := l.keeper.loader.Commit(); err != nil {
			return err
		}
		target.RebuildIndexes = false
	}
	streams, err := l.openStreams(l.crew.ctx, slices.Repeat([]database.Target{target}, l.streams))
	for _, stream := range streams {
		l.crew.start(stream, l.queue, nil)
	}
	return err
}

func (l *parallelLoad) NewStep(int) (dataflow.Step, error) {
	var packed *parcel
	return dataflow.Step{
		Work: func(_ *dataflow.Thread, b *dataflow.Batch) error {
			packed = l.crew.pack(b, l.columns, b.Rows)
			return nil
		},
		InOrder: func(t *dataflow.Thread, _ *dataflow.Batch) error { return l.crew.send(t.Context(), l.queue, packed) },
	}, nil
}

func (l *parallelLoad) Finish(t *dataflow.Thread, _ int) error {
	close(l.queue)
	if err := l.crew.wait(t.Context()); err != nil || l.keeper == nil {
		return err
	}
	return l.keeper.finish(t.Context())
}

func (l *parallelLoad) Close(*dataflow.Thread, bool) error {
	return errors.Join(l.crew.stop(), l.keeper.close())
}
