package speed

import (
	"bytes"
	"errors"
	"math"
	"testing"
	"time"
)

func TestTheSampleParsesAndIsAsWideAsLineItem(t *testing.T) {
	parse, err := newParsing()
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if size, err := parse(); err != nil || size/sampleRows < 124 || size/sampleRows > 129 {
			t.Errorf("%d bytes a row, %v", size/sampleRows, err)
		}
	}
}

func TestNoiseIgnoresDriftAndOneStall(t *testing.T) {
	if got := noise([]int64{100, 101, 102, 103, 20, 105, 106, 107, 108}); got > 0.011 {
		t.Errorf("a steady host has noise %v", got)
	}
	if got := noise([]int64{90, 110, 90, 110, 90}); math.Abs(got-0.2) > 1e-9 {
		t.Errorf("a jittery host has noise %v", got)
	}
}

func TestCopyingCoversAnOddArea(t *testing.T) {
	const half = pieceBytes + 3
	area := append(bytes.Repeat([]byte{7}, half), make([]byte, half+1)...)
	task := newCopying(area)
	for _, want := range []int{pieceBytes, 3, pieceBytes} {
		if got, _ := task(); got != want {
			t.Errorf("copied %d bytes, not %d", got, want)
		}
	}
	if got := bytes.Count(area, []byte{7}); got != 2*half {
		t.Errorf("%d bytes are set", got)
	}
}

func TestAFailedTaskGivesNoFigure(t *testing.T) {
	broken := errors.New("broken")
	if rate, err := throughput(t.Context(), time.Hour, func() (int, error) { return 1, broken }); rate != 0 || !errors.Is(err, broken) {
		t.Errorf("got %d, %v", rate, err)
	}
}
