//go:build !linux && !windows && !darwin

package disk

import (
	"errors"
	"os"
)

const durableNeedsSync = true

func openUnbuffered(string, bool) (*os.File, error) { return nil, errors.ErrUnsupported }
