// Package disk tests the storage behind a folder, with one scratch file and past the system's cache.
package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/scratch"
	"github.com/ssistune/ssistune/internal/units"
)

const (
	largestFile, smallestFile = units.GB, 4 * units.MB
	// largestCachedFile is small because such a file takes memory, and a larger one would show nothing more.
	largestCachedFile = 64 * units.MB
	// freePerFileByte leaves nearly all the free space to the programs that live on the drive.
	freePerFileByte = 10
	// cleanUpTime is how long an interrupted test is given to remove its file.
	cleanUpTime = 5 * time.Second
)

// Plan says how long to test.
type Plan struct {
	// Length is for all tests together. After Patience, storage that has not answered is given up.
	Length, Patience time.Duration
	// WritesOnly keeps to sequential writes and flushes.
	WritesOnly bool
}

// volume is what the system says of the storage behind a folder.
type volume struct {
	// id is the same for all folders of one volume.
	id, fileSystem        string
	totalBytes, freeBytes int64
	isNetworkShare        bool
	// cached says why reads and writes will not reach the storage, if so.
	cached string
}

// Measure tests a folder. With an error, it returns what it had learned by then, if anything.
func Measure(ctx context.Context, path string, plan Plan) (*result.Disk, error) {
	disk, err := await(ctx, plan.Patience, func(ctx context.Context) (*result.Disk, error) { return measure(ctx, path, plan, volumeOf) })
	if err != nil {
		// The name of the scratch file would mean nothing to the user.
		if inFile, ok := errors.AsType[*fs.PathError](err); ok {
			err = inFile.Err
		}
		err = fmt.Errorf("cannot test %s: %w", path, err)
	}
	return disk, err
}

// await outlasts a call into a dead share, which nothing can cancel. Should that call ever return, the test
// still removes its file; if not, the next job in that folder does.
func await(ctx context.Context, patience time.Duration, test func(context.Context) (*result.Disk, error)) (*result.Disk, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var disk *result.Disk
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		disk, err = test(ctx)
	}()
	interrupted, overdue := ctx.Done(), time.After(patience)
	for {
		select {
		case <-done:
			return disk, err
		case <-interrupted:
			interrupted, overdue = nil, time.After(cleanUpTime)
		case <-overdue:
			return nil, fmt.Errorf("it did not answer within %s", units.Seconds(patience.Seconds()))
		}
	}
}

func measure(ctx context.Context, path string, plan Plan, volumeOf func(string) (volume, error)) (disk *result.Disk, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such folder")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("it is not a folder")
	}
	v, err := volumeOf(path)
	if err != nil {
		return nil, err
	}
	disk = &result.Disk{
		Path: path, FileSystem: v.fileSystem, TotalBytes: v.totalBytes, FreeBytes: &v.freeBytes, NetworkShare: &v.isNetworkShare, Cached: v.cached,
	}
	if temp, err := volumeOf(os.TempDir()); err == nil {
		disk.Temp = temp.id == v.id
	}
	if system, err := volumeOf(systemFolder()); err == nil {
		disk.SystemDrive = new(system.id == v.id)
	}
	if v.freeBytes < smallestFile*freePerFileByte {
		return disk, fmt.Errorf("the disk is too full: %s is free, and the test needs %s", units.Bytes(v.freeBytes), units.Bytes(smallestFile*freePerFileByte))
	}
	dir, err := scratch.New(path)
	if err != nil {
		return disk, err
	}
	defer func() { err = errors.Join(err, dir.Remove()) }()
	return disk, runTests(ctx, disk, dir.Path("test"), plan)
}
