package disk

import "testing"

func TestMounts(t *testing.T) {
	const mounts = `/dev/sda1 / ext4 rw 0 0
/dev/sda2 /tmp xfs rw 0 0
tmpfs /tmp tmpfs rw 0 0
//files/etl /mnt/etl\040files cifs rw 0 0
`
	for path, want := range map[string]volume{
		"/":                 {fileSystem: "ext4"},
		"/tmpx":             {fileSystem: "ext4"},
		"/tmp":              {fileSystem: "tmpfs", cached: "tmpfs keeps its files in memory"},
		"/mnt/etl files/in": {fileSystem: "cifs", isNetworkShare: true},
	} {
		if got := classify(mountedAt(mounts, path)); got != want {
			t.Errorf("%s is on %+v", path, got)
		}
	}
}
