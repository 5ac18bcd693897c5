package tpch

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ssistune/ssistune/internal/scratch"
)

// The range of scale factors: from one supplier, to where part keys still fit a 32-bit column.
const (
	minScale = 0.0001
	maxScale = 10_000
)

// CheckScale refuses a scale factor that cannot be generated.
func CheckScale(scale float64) error {
	if scale >= minScale && scale <= maxScale {
		return nil
	}
	return fmt.Errorf("the scale factor must be from %v to %v, not %v", minScale, maxScale, scale)
}

// sizes is a scale factor.
type sizes float64

func (s sizes) of(base float64) int64 { return int64(math.Round(base * float64(s))) }
func (s sizes) orders() int64         { return s.of(1_500_000) }
func (s sizes) customers() int64      { return s.of(150_000) }
func (s sizes) parts() int64          { return s.of(200_000) }
func (s sizes) suppliers() int64      { return s.of(10_000) }

// chunkUnits makes a chunk of LINEITEM about 1 MB.
const chunkUnits = 2000

// Generate writes the table's file into a folder.
func (t *Table) Generate(ctx context.Context, dir string, scale float64) error {
	return scratch.WriteFile(t.File(dir).Path, func(w io.Writer) error { return t.write(ctx, w, sizes(scale)) })
}

// write has every core make a part of the table.
func (t *Table) write(ctx context.Context, w io.Writer, s sizes) error {
	group, ctx := errgroup.WithContext(ctx)
	// A worker makes every nth chunk, and writes it when the worker before it passes the turn on.
	turns := make([]chan struct{}, runtime.GOMAXPROCS(0)+1)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	for worker := range turns {
		group.Go(func() error { return t.writeChunks(ctx, w, s, turns, worker) })
	}
	return group.Wait()
}

func (t *Table) writeChunks(ctx context.Context, w io.Writer, s sizes, turns []chan struct{}, worker int) error {
	var chunk []byte
	total := t.units(s)
	for first := int64(worker)*chunkUnits + 1; first <= total && ctx.Err() == nil; first += int64(len(turns)) * chunkUnits {
		chunk = t.appendUnits(chunk[:0], s, first, min(first+chunkUnits-1, total))
		select {
		case <-turns[worker]:
		case <-ctx.Done():
			return ctx.Err()
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
		turns[(worker+1)%len(turns)] <- struct{}{}
	}
	return ctx.Err()
}
