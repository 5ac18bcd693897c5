package component

import (
	"cmp"
	"context"
	"errors"
	"sync"
)

// crew runs the streams of one load, each on a goroutine of its own. They hold none of the EngineThreads, so no
// number of those can keep a stream from its commit. The first failure stops them all.
type crew struct {
	parcels
	ctx     context.Context
	fail    context.CancelCauseFunc
	working sync.WaitGroup

	mu       sync.Mutex
	unclosed error
}

func (c *crew) begin(ctx context.Context) { c.ctx, c.fail = context.WithCancelCause(ctx) }

// start has a stream load what comes down a queue, commit when that is closed, and then do what is left.
func (c *crew) start(s *loadStream, queue <-chan *parcel, then func(context.Context) error) {
	c.working.Go(func() {
		err := c.drain(s, queue)
		if err != nil {
			c.fail(err)
		}
		// Closing at once frees the locks that another stream may be waiting for.
		unclosed := s.close()
		if err == nil && then != nil {
			if err := then(c.ctx); err != nil {
				c.fail(err)
			}
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unclosed = cmp.Or(c.unclosed, unclosed)
	})
}

func (c *crew) drain(s *loadStream, queue <-chan *parcel) error {
	for {
		select {
		case <-c.ctx.Done():
			return c.ctx.Err()
		case p, more := <-queue:
			if !more {
				return s.finish(c.ctx)
			}
			if err := s.load(c.ctx, p.vectors, p.rows); err != nil {
				return err
			}
			c.spare.Put(p)
		}
	}
}

func (c *crew) send(ctx context.Context, queue chan<- *parcel, p *parcel) error {
	select {
	case queue <- p:
		return nil
	case <-c.ctx.Done():
		return context.Cause(c.ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// wait returns when the streams have ended. It stops them if ctx ends.
func (c *crew) wait(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { c.fail(ctx.Err()) })()
	c.working.Wait()
	return context.Cause(c.ctx)
}

// stop rolls back the streams that have not finished.
func (c *crew) stop() error {
	c.fail(errors.New("the load has ended"))
	c.working.Wait()
	return c.unclosed
}
