package flatfile

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT {
		markStrides = markStridesAVX2
	}
}

//go:noescape
func markStridesAVX2(marks []uint32, text []byte, base uint32, a, b, c byte) int
