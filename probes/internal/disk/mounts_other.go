//go:build !linux && !windows

package disk

// fileSystemOf has nothing to add where statfs gives the name itself.
func fileSystemOf(_, name string) string { return name }
