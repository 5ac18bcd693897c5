package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// removeTree stands in for os.RemoveAll, which uses a call that Wine lacks. On Windows it tries again for a
// moment, since a virus scanner, or another job that looks at the lock, may have a file open.
func removeTree(path string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := removeOnce(path)
		if err == nil || runtime.GOOS != "windows" || pause > time.Second/4 {
			return err
		}
		time.Sleep(pause)
	}
}

// removeOnce removes a link, and not what it leads to.
func removeOnce(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			err = errors.Join(err, removeOnce(filepath.Join(path, entry.Name())))
		}
		if err != nil {
			return err
		}
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
