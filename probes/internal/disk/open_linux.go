package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

const durableNeedsSync = false

func openUnbuffered(path string, durable bool) (*os.File, error) {
	flags := os.O_RDWR | unix.O_DIRECT
	if durable {
		flags |= unix.O_DSYNC
	}
	return os.OpenFile(path, flags, 0)
}
