package disk

import (
	"context"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

var (
	// filling has one write at a time, since NTFS first zeroes any gap before a write past the end.
	filling         = pattern{blockBytes: units.MB, depth: 1, writes: true}
	sequentialWrite = pattern{blockBytes: units.MB, depth: 4, writes: true}
	sequentialRead  = pattern{blockBytes: units.MB, depth: 4}
	// A page of SQL Server has 8 KB.
	randomWrite = pattern{blockBytes: 8 * units.KB, depth: 8, random: true, writes: true}
	randomRead  = pattern{blockBytes: 8 * units.KB, depth: 8, random: true}
	// A transaction log appends a sector or a few to a file that is already laid out, and waits for them.
	flushing = pattern{blockBytes: 4 * units.KB, depth: 1, writes: true, durable: true}
)

// runTests first writes as much of the file as its share of the time allows. All tests keep to that part,
// because a block that was never written is read without touching the disk.
func runTests(ctx context.Context, disk *result.Disk, path string, plan Plan) error {
	f, err := create(path)
	if err != nil {
		return err
	}
	if disk.Cached == "" {
		disk.Cached = f.cached
	}
	room := min(*disk.FreeBytes/freePerFileByte, largestFile)
	if disk.Cached != "" {
		room = min(room, largestCachedFile)
	}
	var flush *result.Transfer
	type test struct {
		pattern
		into **result.Transfer
	}
	tests := []test{{sequentialWrite, &disk.SequentialWrite}, {flushing, &flush}}
	if !plan.WritesOnly {
		// Random writes come last: they scatter the file on a disk that copies on write.
		tests = append(tests, test{sequentialRead, &disk.SequentialRead}, test{randomRead, &disk.RandomRead}, test{randomWrite, &disk.RandomWrite})
	}
	end := time.Now().Add(plan.Length)
	if err := f.fill(ctx, room, plan.Length/time.Duration(len(tests)+1)); err != nil {
		return err
	}
	disk.FileBytes = f.size
	for i, test := range tests {
		// A test that overran takes its time from the later ones, down to half of their share.
		length := max(time.Until(end)/time.Duration(len(tests)-i), plan.Length/time.Duration(2*len(tests)))
		if *test.into, err = f.run(ctx, test.pattern, length); err != nil {
			return err
		}
		if flush != nil {
			disk.Flush = flush.Latency
		}
	}
	return nil
}
