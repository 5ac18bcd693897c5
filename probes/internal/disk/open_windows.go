package disk

import (
	"os"

	"golang.org/x/sys/windows"
)

const durableNeedsSync = false

// openUnbuffered, when durable, opens a file as SQL Server opens its log.
func openUnbuffered(path string, durable bool) (*os.File, error) {
	flags := os.O_RDWR | windows.O_FILE_FLAG_NO_BUFFERING
	if durable {
		flags |= windows.O_FILE_FLAG_WRITE_THROUGH
	}
	return os.OpenFile(path, flags, 0)
}
