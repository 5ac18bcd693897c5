package flatfile

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachWayToFindMarksAgreesWithAPlainLoop(t *testing.T) {
	best := markStrides
	t.Cleanup(func() { markStrides = best })
	// The later ones differ from a mark by a bit, or by a borrow.
	alphabet := []byte{',', '\n', '"', ',' | 0x80, ',' + 1, '\n' - 1, 0, 0xFF}
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		text, want := make([]byte, r.IntN(5*stride)), []uint32{7}
		least := r.IntN(4)
		letters := alphabet[least : least+1+r.IntN(len(alphabet)-least)]
		for i := range text {
			if text[i] = letters[r.IntN(len(letters))]; slices.Contains(alphabet[:3], text[i]) {
				want = append(want, 1000+uint32(i))
			}
		}
		for _, markStrides = range []strideMarker{best, markStridesByWord} {
			if got := findMarks([]uint32{7}, text, 1000, ',', '\n', '"'); !slices.Equal(got, want) {
				t.Fatalf("in %q: got %v, want %v", text, got, want)
			}
		}
	}
}
