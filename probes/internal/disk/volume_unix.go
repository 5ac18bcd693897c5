//go:build !windows

package disk

import (
	"fmt"
	"slices"

	space "github.com/shirou/gopsutil/v3/disk"
	"golang.org/x/sys/unix"
)

func systemFolder() string { return "/" }

func volumeOf(path string) (volume, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return volume{}, err
	}
	usage, err := space.Usage(path)
	if err != nil {
		return volume{}, err
	}
	v := classify(fileSystemOf(path, usage.Fstype))
	v.id, v.totalBytes, v.freeBytes = fmt.Sprint(stat.Dev), int64(usage.Total), int64(usage.Free)
	return v, nil
}

// classify goes by name, since some file systems accept a request to bypass the cache and then ignore it.
func classify(fileSystem string) volume {
	v := volume{fileSystem: fileSystem}
	v.isNetworkShare = slices.Contains([]string{"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "ceph", "lustre", "fuse.sshfs", "fuse.glusterfs"}, fileSystem)
	switch fileSystem {
	case "tmpfs", "ramfs", "devtmpfs":
		v.cached = fileSystem + " keeps its files in memory"
	case "zfs":
		v.cached = "ZFS may answer from a cache of its own"
	}
	return v
}
