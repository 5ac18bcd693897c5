package scratchtable

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"regexp"
	"strconv"
)

// job is a random number of 48 bits.
type job uint64

func newJob() job { return job(rand.Uint64() >> 16) }

func (j job) prefix() string {
	number := fmt.Sprintf("%012x", uint64(j))
	return fmt.Sprintf("ssistune_%s%08x_", number, crc32.ChecksumIEEE([]byte(number)))
}

// markedName leaves out a copy that someone keeps under a longer name.
var markedName = regexp.MustCompile(`^(ssistune_([0-9a-f]{12})[0-9a-f]{8}_)\d+(_part\d*)?$`)

// jobOf returns the job that made an object, if one did.
func jobOf(name string) (job, bool) {
	parts := markedName.FindStringSubmatch(name)
	if parts == nil {
		return 0, false
	}
	number, err := strconv.ParseUint(parts[2], 16, 64)
	return job(number), err == nil && job(number).prefix() == parts[1]
}
