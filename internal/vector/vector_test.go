package vector_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
	"github.com/ssistune/ssistune/internal/vector/vectortest"
)

func TestGatherCopiesValuesAndNulls(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, columnType := range vectortest.Types {
		// Some of these have no NULL, and so take the other loop.
		for range 10 {
			from, to := vectortest.Random(r, columnType, 5), vector.New(columnType)
			to.Reset(3)
			to.Gather(vector.Rows{0, 1, 2}, from, []int32{4, 0, 4})
			all := vectortest.Values(from)
			if got, want := vectortest.Values(to), []string{all[4], all[0], all[4]}; !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", columnType, got, want)
			}
		}
	}
}

func TestReuseLeavesNoNullBehind(t *testing.T) {
	v := vector.New(model.Type{Kind: model.I4})
	v.Reset(4)
	v.SetNull(1)
	v.SetNull(3)
	v.Resize(2)
	v.Resize(4)
	if !v.IsNull(1) || v.IsNull(3) {
		t.Errorf("after shrinking and growing, NULLs are %v", v.Nulls)
	}
	v.Reset(4)
	v.SetNull(0)
	if v.IsNull(1) {
		t.Error("a NULL outlived Reset")
	}
}

func TestBorrowedMemoryIsNeverWritten(t *testing.T) {
	block := []byte("one,two")
	v := vector.New(model.Type{Kind: model.NText})
	v.Reset(2)
	v.Borrow(block[:3])
	v.Spans[0] = vector.Span{End: 3}
	v.SetBytes(1, []byte("XYZ"))
	if got := vectortest.Values(v); !slices.Equal(got, []string{`"one"`, `"XYZ"`}) {
		t.Errorf("got %v", got)
	}
	v.Reset(1)
	if v.SetBytes(0, []byte("XYZ")); string(block) != "one,two" {
		t.Errorf("the block became %q", block)
	}
}

func TestSpanAppendIsAppendAtEverySize(t *testing.T) {
	data := []byte("The quick brown fox jumps over the lazy dog, twice over.")
	for start := range data {
		for end := start; end <= len(data); end++ {
			for _, room := range []int{2, 33, 34, 100} {
				got := vector.Span{Start: uint32(start), End: uint32(end)}.Append(append(make([]byte, 0, room), "> "...), data)
				if want := append([]byte("> "), data[start:end]...); !bytes.Equal(got, want) {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
	}
}

func TestAllSelectsTheFirstRows(t *testing.T) {
	var rows vector.Rows
	for _, n := range []int{3, 1, 2, 4, 0} {
		if rows = rows.All(n); !slices.Equal(rows, vector.Rows{0, 1, 2, 3}[:n]) {
			t.Errorf("All(%d) = %v", n, rows)
		}
	}
}
