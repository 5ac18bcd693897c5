package monitor

import (
	"io/fs"
	"path"
	"strings"
	"time"
)

// physicalDisks leaves out partitions, loop devices, RAID sets and logical volumes, whose traffic ends up on
// a disk that is counted, and the hidden paths to an NVMe drive.
func physicalDisks(root fs.FS) map[string]bool {
	disks := map[string]bool{}
	entries, _ := fs.ReadDir(root, "sys/block")
	for _, entry := range entries {
		if dir := path.Join("sys/block", entry.Name()); exists(root, dir+"/device") && text(root, dir+"/hidden") != "1" {
			disks[entry.Name()] = true
		}
	}
	return disks
}

// outerAdapters leaves out bridges, bonds and tunnels, and the fast path that a cloud puts beneath an
// adapter. A container has only virtual adapters, so there all count but loopback.
func outerAdapters(root fs.FS) map[string]bool {
	physical, all := map[string]bool{}, map[string]bool{}
	entries, _ := fs.ReadDir(root, "sys/class/net")
	for _, entry := range entries {
		name := entry.Name()
		if dir := path.Join("sys/class/net", name); exists(root, dir+"/device") && !exists(root, dir+"/master/device") {
			physical[name] = true
		}
		all[name] = name != "lo"
	}
	if len(physical) == 0 {
		return all
	}
	return physical
}

func (k kernel) diskCounters() map[string]diskCounters {
	const name, sectorsRead, sectorsWritten, busyMilliseconds, sectorBytes = 2, 5, 9, 12, 512
	disks := map[string]diskCounters{}
	for line := range strings.Lines(text(k.root, "proc/diskstats")) {
		if f := strings.Fields(line); len(f) > busyMilliseconds && k.disks[f[name]] {
			disks[f[name]] = diskCounters{
				readBytes: number(f[sectorsRead]) * sectorBytes, writtenBytes: number(f[sectorsWritten]) * sectorBytes,
				busy: time.Duration(number(f[busyMilliseconds])) * time.Millisecond,
			}
		}
	}
	return disks
}

func (k kernel) adapterBytes() map[string]int64 {
	const received, sent = 0, 8
	adapters := map[string]int64{}
	for line := range strings.Lines(text(k.root, "proc/net/dev")) {
		name, counters, _ := strings.Cut(strings.TrimSpace(line), ":")
		if f := strings.Fields(counters); len(f) > sent && k.adapters[name] {
			adapters[name] = number(f[received]) + number(f[sent])
		}
	}
	return adapters
}

func exists(root fs.FS, name string) bool {
	_, err := fs.Stat(root, name)
	return err == nil
}
