package disk

import (
	"context"
	"errors"
	"os"
	"time"
)

// file is the one that is tested. Each worker opens it anew.
type file struct {
	path string
	// size counts the bytes that have been written.
	size int64
	// cached says why it cannot be opened past the cache, if so.
	cached string
}

func create(path string) (*file, error) {
	empty, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err := empty.Close(); err != nil {
		return nil, err
	}
	f := &file{path: path}
	trial, err := openUnbuffered(path, false)
	if err != nil {
		f.cached = "the file system does not allow unbuffered access"
		return f, nil //nolint:nilerr // The tests go on through the cache, and say so.
	}
	return f, trial.Close()
}

func (f *file) open(durable bool) (*os.File, error) {
	if f.cached != "" {
		// Otherwise the writes would pile up in memory, and take their time after the clock has stopped.
		return os.OpenFile(f.path, os.O_RDWR|os.O_SYNC, 0)
	}
	return openUnbuffered(f.path, durable)
}

// fill writes at least one block, and stops when the room or the time is used up.
func (f *file) fill(ctx context.Context, room int64, length time.Duration) (err error) {
	w, err := f.newWorker(filling)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.handle.Close()) }()
	block := int64(filling.blockBytes)
	for start := time.Now(); f.size == 0 || f.size+block <= room && time.Since(start) < length; f.size += block {
		if err := errors.Join(ctx.Err(), w.transfer(f.size)); err != nil {
			return err
		}
	}
	return w.handle.Sync()
}
