package monitor

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ssistune/ssistune/internal/units"
)

// userTick is the unit of /proc/stat on every architecture that Go supports.
const userTick = 10 * time.Millisecond

// processorTimes leaves out interrupts, which belong to no program.
func (k kernel) processorTimes() (busy, stolen *time.Duration) {
	const user, nice, system, steal = 1, 2, 3, 8
	var whole, allowed [2]int64
	restricted := false
	for line := range strings.Lines(text(k.root, "proc/stat")) {
		if !strings.HasPrefix(line, "cpu") {
			break
		}
		f := strings.Fields(line)
		if len(f) <= steal {
			return nil, nil
		}
		ticks := [2]int64{number(f[user]) + number(f[nice]) + number(f[system]), number(f[steal])}
		switch id := f[0][len("cpu"):]; {
		case id == "":
			whole = ticks
		case k.allowed == nil || k.allowed.IsSet(int(number(id))):
			allowed = [2]int64{allowed[0] + ticks[0], allowed[1] + ticks[1]}
		default:
			restricted = true
		}
	}
	// The line for all processors is rounded only once, so it is the better one where it will do.
	if restricted {
		whole = allowed
	}
	if whole[0] == 0 {
		return nil, nil
	}
	return new(time.Duration(whole[0]) * userTick), new(time.Duration(whole[1]) * userTick)
}

func (k kernel) residentBytes() *int64 {
	if f := strings.Fields(text(k.root, "proc/self/statm")); len(f) > 1 {
		return new(number(f[1]) * int64(os.Getpagesize()))
	}
	return nil
}

func (k kernel) availableBytes() *int64 {
	kilobytes, ok := labelled(text(k.root, "proc/meminfo"), "MemAvailable:")
	if !ok {
		return nil
	}
	available := kilobytes * units.KB
	for _, limit := range k.memoryLimits {
		available = min(available, limit.left(k.root))
	}
	return &available
}

func (k kernel) pagedBytes() *int64 {
	counters := text(k.root, "proc/vmstat")
	in, _ := labelled(counters, "pswpin")
	if out, ok := labelled(counters, "pswpout"); ok {
		return new((in + out) * int64(os.Getpagesize()))
	}
	return nil
}

// text returns "" for a file that cannot be read, which leaves whatever was sought in it unknown.
func text(root fs.FS, name string) string {
	content, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(content))
}

func number(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

// labelled returns the number that follows a label at the start of a line.
func labelled(lines, label string) (int64, bool) {
	for line := range strings.Lines(lines) {
		if rest, ok := strings.CutPrefix(line, label); ok && strings.HasPrefix(rest, " ") {
			digits, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			return number(digits), true
		}
	}
	return 0, false
}
