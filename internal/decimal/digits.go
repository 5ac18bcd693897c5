package decimal

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	eightDigits = 100_000_000
	asciiZeros  = 0x3030303030303030
)

// spread returns the eight digits of n, one to a byte, the first in the lowest. Each step halves
// the groups of all lanes at once, with a multiplication in place of the division.
func spread(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	upper := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := upper | (fours-upper*100)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-tens*10)<<8
}

// appendLast writes the last count digits of a spread number.
func appendLast(dst []byte, digits uint64, count int) []byte {
	end := len(dst)
	dst = slices.Grow(dst, 8)[:end+8]
	binary.LittleEndian.PutUint64(dst[end:], (digits|asciiZeros)>>(uint(64-8*count)&63))
	return dst[:end+count]
}

// AppendUint writes n in decimal. It is strconv.AppendUint without a branch for each digit.
func AppendUint(dst []byte, n uint64) []byte {
	if n >= eightDigits {
		return appendLast(AppendUint(dst, n/eightDigits), spread(n%eightDigits), 8)
	}
	digits := spread(n)
	return appendLast(dst, digits, 8-bits.TrailingZeros64(digits|1<<56)/8)
}

// AppendInt writes n in decimal.
func AppendInt(dst []byte, n int64) []byte {
	if n < 0 {
		return AppendUint(append(dst, '-'), -uint64(n))
	}
	return AppendUint(dst, uint64(n))
}

// AppendPadded writes the last width digits of n, with leading zeros. Width must be positive.
func AppendPadded(dst []byte, n uint64, width int) []byte {
	if width > 8 {
		dst, width = AppendPadded(dst, n/eightDigits, width-8), 8
	}
	return appendLast(dst, spread(n%eightDigits), width)
}
