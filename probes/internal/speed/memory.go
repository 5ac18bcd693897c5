package speed

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/monitor"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	// The area must be larger than the processor's caches, and must not push a busy server into paging.
	largestArea, smallestArea = 512 * units.MB, 64 * units.MB
	availablePerAreaByte      = 8
	pieceBytes                = 4 * units.MB
)

// Memory measures how fast one processor, and then all, copy memory.
func Memory(ctx context.Context, host *result.Host, length time.Duration) (err error) {
	available, known := monitor.AvailableBytes()
	size := int(min(available/availablePerAreaByte, largestArea))
	if !known || host.Memory == nil {
		return errors.New("the test is not safe without knowing how much memory is free")
	} else if size < smallestArea {
		return fmt.Errorf("only %s of memory is available, too little to test safely", units.Bytes(available))
	}
	defer debug.FreeOSMemory()
	area := claim(ctx, size, 2*length)
	if host.Memory.OneCore, err = throughput(ctx, length/2, newCopying(area)); err != nil {
		return err
	}
	tasks := make([]task, workers())
	for i := range tasks {
		share := len(area) / len(tasks)
		tasks[i] = newCopying(area[i*share:][:share])
	}
	host.Memory.AllCores, err = throughput(ctx, length/2, tasks...)
	return err
}

// claim touches each page, since the system hands out none until then. Where that is slow, as under some
// hypervisors, it settles for less than it was asked for.
func claim(ctx context.Context, size int, patience time.Duration) []byte {
	const pageBytes = 4 * units.KB
	area, start := make([]byte, size), time.Now()
	for i := 0; i < size; i += pageBytes {
		if area[i] = 1; i >= smallestArea && i%pieceBytes == 0 && (ctx.Err() != nil || time.Since(start) > patience) {
			return area[:i]
		}
	}
	return area
}

// newCopying returns the task of copying the next piece of an area's first half to its second.
func newCopying(area []byte) task {
	from, to, next := area[:len(area)/2], area[len(area)/2:], 0
	return func() (int, error) {
		bytes := copy(to[next:], from[next:min(next+pieceBytes, len(from))])
		next = (next + bytes) % len(from)
		return bytes, nil
	}
}
