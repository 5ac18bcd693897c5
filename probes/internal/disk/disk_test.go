package disk

import (
	"bytes"
	"compress/flate"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/scratch/scratchtest"
	"github.com/ssistune/ssistune/internal/units"
)

var brief = Plan{Length: 60 * time.Millisecond, Patience: time.Minute}

func holdsOnly(t *testing.T, dir string, files int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != files {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestEveryPatternIsMeasured(t *testing.T) {
	dir := scratchtest.Dir(t)
	if err := os.WriteFile(filepath.Join(dir, "test"), []byte("the user's"), 0o600); err != nil {
		t.Fatal(err)
	}
	disk, err := Measure(t.Context(), dir, brief)
	if err != nil {
		t.Fatal(err)
	}
	for p, got := range map[pattern]*result.Transfer{
		sequentialRead: disk.SequentialRead, sequentialWrite: disk.SequentialWrite, randomRead: disk.RandomRead, randomWrite: disk.RandomWrite,
	} {
		if got == nil || got.BlockBytes != p.blockBytes || got.QueueDepth != p.depth || got.Latency.Count < p.depth || got.IOPS <= 0 {
			t.Errorf("%+v gave %+v", p, got)
		}
	}
	if disk.Flush == nil || disk.FileBytes == 0 || disk.FreeBytes == nil || disk.SystemDrive == nil || !disk.Temp {
		t.Errorf("got %+v", disk)
	}
	holdsOnly(t, dir, 1)
}

func TestFreeSpaceIsRespected(t *testing.T) {
	withFree := func(free int64) func(string) (volume, error) {
		return func(string) (volume, error) { return volume{freeBytes: free}, nil }
	}
	dir := scratchtest.Dir(t)
	disk, err := measure(t.Context(), dir, brief, withFree(3*units.MB))
	if err == nil || !strings.Contains(err.Error(), "too full: 3 MB is free") || disk.FileBytes != 0 {
		t.Errorf("on a full disk: %+v, %v", disk, err)
	}
	if disk, err = measure(t.Context(), dir, brief, withFree(45*units.MB)); err != nil || disk.FileBytes > 4*units.MB {
		t.Errorf("on a small disk: %+v, %v", disk, err)
	}
	holdsOnly(t, dir, 0)
}

func TestWhatIsWrittenCannotBeCompressedOrShared(t *testing.T) {
	for _, cached := range []string{"", "as if unbuffered access had been refused"} {
		f, err := create(filepath.Join(scratchtest.Dir(t), "test"))
		if err != nil {
			t.Fatal(err)
		}
		f.cached += cached
		if err := f.fill(t.Context(), 2*units.MB, time.Hour); err != nil {
			t.Fatal(err)
		}
		if _, err := f.run(t.Context(), randomWrite, time.Millisecond); err != nil {
			t.Fatal(err)
		}
		written, err := os.ReadFile(f.path)
		if err != nil || len(written) != 2*units.MB {
			t.Fatalf("the file has %d bytes, %v", len(written), err)
		}
		var packed bytes.Buffer
		packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
		sectors := map[string]bool{}
		for at := 0; at < len(written); at += sectorBytes {
			// Storage compresses a sector at a time, and finds duplicates anywhere.
			packer.Reset(&packed)
			_, _ = packer.Write(written[at:][:sectorBytes])
			_, sectors[string(written[at:][:sectorBytes])] = packer.Close(), true
		}
		if packed.Len() < len(written) || len(sectors) != len(written)/sectorBytes {
			t.Errorf("it packs into %d bytes, and has %d distinct sectors", packed.Len(), len(sectors))
		}
	}
}

func TestFlushesOutlastOneStall(t *testing.T) {
	w := worker{pattern: flushing, times: make([]time.Duration, 1)}
	if !w.goesOn(2*time.Second, time.Second) || w.goesOn(flushOverrun*time.Second, time.Second) {
		t.Error("too few flushes must go on, but not for ever")
	}
	if w.times = make([]time.Duration, fewestFlushes); w.goesOn(time.Second, time.Second) {
		t.Error("enough flushes went on")
	}
}

func TestAFileIsNoFolder(t *testing.T) {
	path := filepath.Join(scratchtest.Dir(t), "data.csv")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Measure(t.Context(), path, brief); err == nil || err.Error() != "cannot test "+path+": it is not a folder" {
		t.Errorf("got %v", err)
	}
}

func TestStorageThatHangsIsGivenUp(t *testing.T) {
	revived, told := make(chan struct{}), make(chan error)
	_, err := await(t.Context(), time.Millisecond, func(ctx context.Context) (*result.Disk, error) {
		<-revived
		told <- ctx.Err()
		return nil, ctx.Err()
	})
	if close(revived); <-told == nil || err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got %v", err)
	}
}
