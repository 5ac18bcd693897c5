//go:build !windows

package timing

import "time"

var origin = time.Now()

func now() time.Duration { return time.Since(origin) }
