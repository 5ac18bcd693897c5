package flatfile

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	stride    = 64
	everyByte = 0x0101010101010101
	lowSeven  = 0x7F * everyByte
)

// findMarks appends the position, counted from base, of each byte of text that is a, b or c.
func findMarks(marks []uint32, text []byte, base uint32, a, b, c byte) []uint32 {
	marks = slices.Grow(marks, len(text))
	marks = marks[:len(marks)+markStrides(marks[len(marks):cap(marks)], text, base, a, b, c)]
	for i := len(text) &^ (stride - 1); i < len(text); i++ {
		if char := text[i]; char == a || char == b || char == c {
			marks = append(marks, base+uint32(i))
		}
	}
	return marks
}

// A strideMarker does the whole strides of text, and returns how many marks they have. Marks must have
// room for one to each byte.
type strideMarker func(marks []uint32, text []byte, base uint32, a, b, c byte) int

// markStrides is replaced where the processor has vector instructions.
var markStrides strideMarker = markStridesByWord

func markStridesByWord(marks []uint32, text []byte, base uint32, a, b, c byte) (n int) {
	wideA, wideB, wideC := uint64(a)*everyByte, uint64(b)*everyByte, uint64(c)*everyByte
	for ; len(text) >= stride; text, base = text[stride:], base+stride {
		var found uint64
		for i := 0; i < stride; i += 8 {
			// The product moves the eight top bits into one byte.
			found = found>>8 | matches(binary.LittleEndian.Uint64(text[i:i+8]), wideA, wideB, wideC)>>7*0x0102040810204080&(0xFF<<56)
		}
		// Writing past the last mark is cheaper than a branch that cannot be predicted.
		count := bits.OnesCount64(found)
		for i := 0; i < count; i += 4 {
			four := (*[4]uint32)(marks[n+i:])
			four[0], found = base+uint32(bits.TrailingZeros64(found)), found&(found-1)
			four[1], found = base+uint32(bits.TrailingZeros64(found)), found&(found-1)
			four[2], found = base+uint32(bits.TrailingZeros64(found)), found&(found-1)
			four[3], found = base+uint32(bits.TrailingZeros64(found)), found&(found-1)
		}
		n += count
	}
	return n
}

// matches sets the top bit of each byte of word that equals the same byte of a, b or c.
func matches(word, a, b, c uint64) uint64 {
	a, b, c = word^a, word^b, word^c
	return ^((a&lowSeven+lowSeven|a)&(b&lowSeven+lowSeven|b)&(c&lowSeven+lowSeven|c) | lowSeven)
}
