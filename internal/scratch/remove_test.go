package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRemovalDoesNotFollowLinks(t *testing.T) {
	theirs, ours := t.TempDir(), filepath.Join(t.TempDir(), "ours")
	kept := filepath.Join(theirs, "kept")
	if err := os.WriteFile(kept, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(ours, "deep"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(theirs, filepath.Join(ours, "deep", "link")); err != nil {
		t.Skip(err)
	}
	if err := removeTree(ours); err != nil {
		t.Fatal(err)
	}
	_, errOurs := os.Stat(ours)
	if _, errKept := os.Stat(kept); errOurs == nil || errKept != nil {
		t.Errorf("our folder: %v; their file: %v", errOurs, errKept)
	}
}
