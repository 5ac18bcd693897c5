package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// No flag makes macOS empty the drive's own cache. Only Sync does.
const durableNeedsSync = true

func openUnbuffered(path string, _ bool) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	if _, err := unix.FcntlInt(f.Fd(), unix.F_NOCACHE, 1); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
