package probes

import "time"

// pace says how long each test takes. Zero leaves one out.
type pace struct {
	watch, oneCore, allCores, ramp, memory, peer time.Duration
	// disk is for each path, and shrinks until all of them end by finish.
	disk time.Duration
	// finish and giveUp count from the start. Between them lies the time for storage that is slow to answer.
	finish, giveUp time.Duration
}

var (
	fullPace = pace{
		watch: time.Second, oneCore: 1500 * time.Millisecond, allCores: time.Second, ramp: 1800 * time.Millisecond,
		memory: 600 * time.Millisecond, peer: 3500 * time.Millisecond, disk: 6 * time.Second,
		finish: 23 * time.Second, giveUp: 28 * time.Second,
	}
	quickPace = pace{
		watch: 400 * time.Millisecond, oneCore: 300 * time.Millisecond, allCores: 400 * time.Millisecond,
		peer: time.Second, disk: 700 * time.Millisecond, finish: 4 * time.Second, giveUp: 9 * time.Second,
	}
)
