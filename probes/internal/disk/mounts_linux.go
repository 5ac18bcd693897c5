package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// fileSystemOf prefers the table of mounts to a guess from the magic number, which takes ext4 for ext2.
func fileSystemOf(path, guess string) string {
	mounts, errMounts := os.ReadFile("/proc/self/mounts")
	path, errPath := filepath.EvalSymlinks(path)
	if errMounts != nil || errPath != nil {
		return guess
	}
	return mountedAt(string(mounts), path)
}

var mountEscapes = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

// mountedAt returns the type of the deepest mount above a path, and of the latest where several are stacked.
func mountedAt(mounts, path string) (fileSystem string) {
	deepest := 0
	for line := range strings.Lines(mounts) {
		if f := strings.Fields(line); len(f) > 2 {
			folder := strings.TrimSuffix(mountEscapes.Replace(f[1]), "/") + "/"
			if strings.HasPrefix(path+"/", folder) && len(folder) >= deepest {
				fileSystem, deepest = f[2], len(folder)
			}
		}
	}
	return fileSystem
}
