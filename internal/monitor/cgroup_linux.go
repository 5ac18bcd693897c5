package monitor

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/units"
)

const cgroupRoot = "sys/fs/cgroup"

// cgroups returns the folders of this program's control group and of all above it, since each may set a
// limit. A container sees its own group at the root, so some of them need not exist.
func cgroups(root fs.FS, controller string) (dirs []string) {
	for line := range strings.Lines(text(root, "proc/self/cgroup")) {
		f := strings.SplitN(strings.TrimSpace(line), ":", 3)
		// Version 2 has one tree, with no controllers in its name.
		if len(f) < 3 || f[1] != "" && !slices.Contains(strings.Split(f[1], ","), controller) {
			continue
		}
		for group := path.Join("/", f[2]); ; group = path.Dir(group) {
			if dirs = append(dirs, path.Join(cgroupRoot, f[1], group)); group == "/" {
				break
			}
		}
	}
	return dirs
}

func cpuQuota(root fs.FS) (cores float64, limited bool) {
	for _, dir := range cgroups(root, "cpu") {
		quota, period, ok := strings.Cut(text(root, dir+"/cpu.max"), " ")
		if !ok {
			quota, period = text(root, dir+"/cpu.cfs_quota_us"), text(root, dir+"/cpu.cfs_period_us")
		}
		if number(quota) <= 0 || number(period) <= 0 {
			continue
		}
		if allowed := float64(number(quota)) / float64(number(period)); !limited || allowed < cores {
			cores, limited = allowed, true
		}
	}
	return cores, limited
}

// memoryLimit is a control group that allows less memory than the host has.
type memoryLimit struct {
	dir   string
	bytes int64
	// usageFile counts the group's file cache too, which memory.stat gives under labels with cachePrefix.
	usageFile, cachePrefix string
}

func memoryLimits(root fs.FS) (limits []memoryLimit) {
	totalKilobytes, _ := labelled(text(root, "proc/meminfo"), "MemTotal:")
	for _, dir := range cgroups(root, "memory") {
		for _, limit := range []memoryLimit{
			{dir, number(text(root, dir+"/memory.max")), "memory.current", ""},
			{dir, number(text(root, dir+"/memory.high")), "memory.current", ""},
			{dir, number(text(root, dir+"/memory.limit_in_bytes")), "memory.usage_in_bytes", "total_"},
		} {
			if limit.bytes > 0 && limit.bytes < totalKilobytes*units.KB {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

// left counts the file cache as free, since the kernel gives it up before it enforces the limit.
func (l memoryLimit) left(root fs.FS) int64 {
	stat := text(root, l.dir+"/memory.stat")
	inactive, _ := labelled(stat, l.cachePrefix+"inactive_file")
	active, _ := labelled(stat, l.cachePrefix+"active_file")
	used := max(number(text(root, path.Join(l.dir, l.usageFile)))-inactive-active, 0)
	return max(l.bytes-used, 0)
}

func (k kernel) limitBytes() (bytes int64, limited bool) {
	for _, limit := range k.memoryLimits {
		if !limited || limit.bytes < bytes {
			bytes, limited = limit.bytes, true
		}
	}
	return bytes, limited
}
