package dataflow

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ssistune/ssistune/internal/plan"
)

// Flow is a data flow that is ready to run once.
type Flow struct {
	plan  *plan.Flow
	nodes map[*plan.Node]*node
	stats *Stats
	// threads holds a token for each of the EngineThreads that is at work.
	threads chan struct{}
	group   *errgroup.Group
}

// node is a running component.
type node struct {
	*plan.Node
	component Component
	// trees is indexed like the outputs, and nil for a synchronous one.
	trees  []*tree
	meter  meter
	memory Account
	// unfinished counts its inputs that have not ended, and Produce until that returns.
	unfinished atomic.Int32
	// filling counts buffers that were sent with some of the component's work still to do.
	filling    sync.WaitGroup
	fillFailed atomic.Bool
}

// New builds the components of a plan and validates them. It opens nothing.
func New(p *plan.Flow, stats *Stats, build func(*plan.Node) (Component, error)) (*Flow, error) {
	f := &Flow{plan: p, nodes: map[*plan.Node]*node{}, stats: stats, threads: make(chan struct{}, p.Settings.EngineThreads)}
	for _, planned := range p.Nodes {
		component, err := build(planned)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", planned.Name, err)
		}
		n := &node{Node: planned, component: component, trees: make([]*tree, len(planned.Outputs)), memory: Account{stats: stats}}
		n.unfinished.Store(int32(len(planned.Inputs)))
		if _, ok := component.(Producer); ok {
			n.unfinished.Add(1)
		} else if len(planned.Inputs) == 0 {
			return nil, fmt.Errorf("%s: it needs an input", planned.Name)
		}
		f.nodes[planned] = n
	}
	for _, planned := range p.Nodes {
		for i, out := range planned.Outputs {
			if out.Tree.Root != out {
				continue
			}
			f.nodes[planned].trees[i] = newTree(f, out.Tree)
			if err := f.nodes[planned].trees[i].addLane(); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

// Run executes the flow and adds to its stats, also when it fails. No goroutine outlives it.
func (f *Flow) Run(ctx context.Context) error {
	start := time.Now()
	opened, err := f.open(ctx)
	if err == nil {
		err = f.execute(ctx)
	}
	for _, n := range opened {
		if closer, ok := n.component.(Closer); ok {
			succeeded := err == nil
			unclosed := f.call(ctx, n, func(t *Thread) error { return closer.Close(t, succeeded) })
			// The first failure is the one reported, but a clean-up that failed too may have left damage.
			if unclosed != nil && !succeeded {
				f.stats.warn(unclosed.Error() + ".")
			}
			err = cmp.Or(err, unclosed)
		}
	}
	for _, planned := range f.plan.Nodes {
		f.stats.collect(f.nodes[planned], start)
	}
	return err
}

func (f *Flow) open(ctx context.Context) (opened []*node, err error) {
	for _, planned := range f.plan.Nodes {
		if err := ctx.Err(); err != nil {
			return opened, err
		}
		n := f.nodes[planned]
		opened = append(opened, n)
		if opener, ok := n.component.(Opener); ok {
			if err := f.call(ctx, n, opener.Open); err != nil {
				return opened, err
			}
		}
	}
	return opened, nil
}

func (f *Flow) execute(ctx context.Context) error {
	f.group, ctx = errgroup.WithContext(ctx)
	for _, planned := range f.plan.Nodes {
		n := f.nodes[planned]
		if producer, ok := n.component.(Producer); ok {
			f.group.Go(func() error { return f.finish(ctx, n, producer.Produce) })
		}
	}
	return f.group.Wait()
}

// finish runs the last code for one of a node's inputs, or for its own rows. When none of them
// is left, the node's asynchronous outputs end.
func (f *Flow) finish(ctx context.Context, n *node, code func(*Thread) error) error {
	if err := f.call(ctx, n, code); err != nil {
		// Buffers already sent come first, with any failure of their own.
		for _, t := range n.trees {
			if t != nil && t.drain(ctx) != nil {
				break
			}
		}
		return err
	}
	if n.unfinished.Add(-1) > 0 {
		return nil
	}
	// The failure is its buffer's to report. Until then, no other output may seem to have ended well.
	if n.filling.Wait(); n.fillFailed.Load() {
		return nil
	}
	n.meter.end()
	for _, t := range n.trees {
		if t != nil {
			f.group.Go(func() error { return f.endTree(ctx, t) })
		}
	}
	return nil
}

// endTree tells each input of a tree that its last buffer has passed.
func (f *Flow) endTree(ctx context.Context, t *tree) error {
	if err := t.drain(ctx); err != nil {
		return err
	}
	for _, in := range t.Inputs {
		n := f.nodes[in.Node]
		f.group.Go(func() error {
			return f.finish(ctx, n, func(thread *Thread) error {
				if finisher, ok := n.component.(Finisher); ok {
					return finisher.Finish(thread, in.Index())
				}
				return nil
			})
		})
	}
	return nil
}
