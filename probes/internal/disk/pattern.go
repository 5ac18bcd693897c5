package disk

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

// sectorBytes is the largest sector in common use. Unbuffered access needs memory that starts on one.
const sectorBytes = 4 * units.KB

// Flushes go on until there are fewestFlushes, so that one stall is not their median, but for no longer than
// flushOverrun times what was planned.
const fewestFlushes, flushOverrun = 9, 3

// pattern is a way to read or write a file.
type pattern struct {
	blockBytes, depth       int
	random, writes, durable bool
}

// worker keeps one operation in the queue. It has its own handle, since Windows lets only one operation at a
// time through each.
type worker struct {
	pattern
	handle *os.File
	block  []byte
	times  []time.Duration
	err    error
}

func (f *file) newWorker(p pattern) (*worker, error) {
	memory := make([]byte, p.blockBytes+sectorBytes)
	block := memory[-uintptr(unsafe.Pointer(&memory[0]))%sectorBytes:][:p.blockBytes]
	// Storage that compresses must find nothing to save.
	_, _ = cryptorand.Read(block)
	handle, err := f.open(p.durable)
	return &worker{pattern: p, handle: handle, block: block}, err
}

func (w *worker) transfer(offset int64) error {
	if !w.writes {
		_, err := w.handle.ReadAt(w.block, offset)
		return err
	}
	// Nor must storage that looks for duplicates.
	for sector := 0; sector < len(w.block); sector += sectorBytes {
		binary.LittleEndian.PutUint64(w.block[sector:], rand.Uint64())
	}
	_, err := w.handle.WriteAt(w.block, offset)
	if err == nil && w.durable && durableNeedsSync {
		err = w.handle.Sync()
	}
	return err
}

func (w *worker) goesOn(elapsed, length time.Duration) bool {
	if w.durable && len(w.times) < fewestFlushes {
		length *= flushOverrun
	}
	return w.err == nil && (len(w.times) == 0 || elapsed < length)
}

// run follows a pattern for a while, and at least once for each place in the queue.
func (f *file) run(ctx context.Context, p pattern, length time.Duration) (_ *result.Transfer, err error) {
	workers := make([]*worker, p.depth)
	for i := range workers {
		if workers[i], err = f.newWorker(p); err != nil {
			return nil, err
		}
		defer workers[i].handle.Close()
	}
	// The first flush must not pay for what earlier tests left in the drive's cache.
	if p.durable {
		if err := workers[0].handle.Sync(); err != nil {
			return nil, err
		}
	}
	// Go is slow to notice that a thread waits for the disk, and meanwhile keeps other workers out of the queue.
	if runtime.GOMAXPROCS(0) <= p.depth {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(p.depth + 1))
	}
	var group sync.WaitGroup
	var started atomic.Int64
	blocks, watch := f.size/int64(p.blockBytes), timing.Start()
	for _, w := range workers {
		group.Go(func() {
			for w.goesOn(watch.Elapsed(), length) {
				block := (started.Add(1) - 1) % blocks
				if p.random {
					block = rand.Int64N(blocks)
				}
				operation := timing.Start()
				w.err = cmp.Or(w.transfer(block*int64(p.blockBytes)), ctx.Err())
				w.times = append(w.times, operation.Elapsed())
			}
		})
	}
	group.Wait()
	iops := float64(started.Load()) / watch.Elapsed().Seconds()
	var times []time.Duration
	for _, w := range workers {
		if times = append(times, w.times...); w.err != nil {
			return nil, w.err
		}
	}
	return &result.Transfer{
		BlockBytes: p.blockBytes, QueueDepth: p.depth, BytesPerSecond: int64(iops * float64(p.blockBytes)), IOPS: iops, Latency: timing.Latency(times),
	}, nil
}
