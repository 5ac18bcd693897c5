// Package scratchtest gives temporary folders to tests that also run under Wine, where t.TempDir cannot clean up.
package scratchtest

import (
	"os"
	"testing"

	"github.com/ssistune/ssistune/internal/scratch"
)

// Dir returns an empty folder that is removed when the test ends.
func Dir(t *testing.T) string {
	t.Helper()
	space, err := scratch.New("")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := space.Remove(); err != nil {
			t.Error(err)
		}
	})
	dir := space.Path("test")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}
