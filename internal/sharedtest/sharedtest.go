// Package sharedtest finds the reference data that tests use. It is other people's work, so it lies
// beside the checkout, in ../shared, and not in it.
package sharedtest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a shared file or folder. If that is missing, the test is skipped, or fails when CI is set.
func Path(t testing.TB, names ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{moduleRoot(t), "..", "shared"}, names...)...)
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") == "" {
		t.Skipf("the reference data is not beside this checkout: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	// A walk does not follow a link, not even at its root.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Corpus returns the folder of real packages.
func Corpus(t testing.TB) string {
	t.Helper()
	return Path(t, "corpus")
}

func moduleRoot(t testing.TB) string {
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("the test does not run inside the module (%v)", err)
	return ""
}
