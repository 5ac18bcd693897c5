package tpch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"
)

// withoutComments passes on whole rows without their last column.
type withoutComments struct {
	to   io.Writer
	rows int
}

func (w *withoutComments) Write(chunk []byte) (int, error) {
	kept := make([]byte, 0, len(chunk))
	for row := range bytes.Lines(chunk) {
		kept = append(append(kept, row[:bytes.LastIndexByte(row[:len(row)-len("|\n")], '|')]...), '\n')
		w.rows++
	}
	_, err := w.to.Write(kept)
	return len(chunk), err
}

func TestOrdersAndLineItemsEqualThoseOfDbgen(t *testing.T) {
	for _, test := range []struct {
		scale  sizes
		table  *Table
		rows   int
		sha256 string
	}{
		{0.01, LineItem, 60_175, "7952bb13915d5c9cacd5a30e8ce1d7009739f496ddcbf7cd9fb26663f207fe0c"},
		{0.01, Orders, 15_000, "3350163e19499baacd4e75f4895eec213c151c2a48186f670e33f463f8969f18"},
		{0.1, LineItem, 600_572, "0c625b1be2e054a1c0af01d07e8149a1e6718ae172f07a4b684bbdb6e6302a00"},
		{0.1, Orders, 150_000, "c87d42018c05b3c5208273ef704c3070d2e5381c8cf272dd08a9ef441f344ab4"},
		{1, LineItem, 6_001_215, "9b4c3a8f3f4d56051824b927bf7b696eda23457c9c2e1b296e1ed8a907808731"},
		{1, Orders, 1_500_000, "410e92dd436663e502cf659d2946db22735fedc82b3ca54d3378d5e6b4c20e59"},
	} {
		t.Run(fmt.Sprint(test.table.Name, " at ", test.scale), func(t *testing.T) {
			if test.scale == 1 && testing.Short() {
				t.Skip("scale factor 1 takes some seconds")
			}
			hash := sha256.New()
			w := &withoutComments{to: hash}
			err := test.table.write(t.Context(), w, test.scale)
			if got := fmt.Sprintf("%x", hash.Sum(nil)); err != nil || w.rows != test.rows || got != test.sha256 {
				t.Errorf("got %d rows with SHA-256 %s (%v), want %d with %s", w.rows, got, err, test.rows, test.sha256)
			}
		})
	}
}

func textOf(t *testing.T, table *Table, scale sizes) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := table.write(t.Context(), &text, scale); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestTheDataDoesNotDependOnHowItIsShared(t *testing.T) {
	const scale = 0.02
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, table := range Tables {
		if !bytes.Equal(textOf(t, table, scale), table.appendUnits(nil, scale, 1, table.units(scale))) {
			t.Errorf("%s made in chunks differs from the same made at once", table.Name)
		}
	}
}

func TestAFailedWriteStopsEveryWorker(t *testing.T) {
	reader, writer := io.Pipe()
	full := errors.New("the disk is full")
	reader.CloseWithError(full)
	if err := LineItem.write(t.Context(), writer, maxScale); !errors.Is(err, full) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func TestCancellingLeavesNoFile(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	err := LineItem.Generate(ctx, dir, 1)
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v and the files %v", err, left)
	}
}
