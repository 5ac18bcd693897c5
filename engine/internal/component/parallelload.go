package component

import "github.com/ssistune/ssistune/engine/internal/dataflow"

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
}

func (l *parallelLoad) Open(t *dataflow.Thread) error {
	l.crew.begin(t.Context())
	l.queue = make(chan *parcel)
	for range l.streams {
		stream, err := l.openStream(l.crew.ctx, l.target)
		if err != nil {
			return err
		}
		l.crew.start(stream, l.queue, nil)
	}
	return nil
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
	return l.crew.wait(t.Context())
}

func (l *parallelLoad) Close(*dataflow.Thread, bool) error { return l.crew.stop() }
