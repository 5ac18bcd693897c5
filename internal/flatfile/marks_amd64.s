#include "textflag.h"

// STORE writes the position of the lowest bit of AX, and clears that bit.
#define STORE(offset) \
	TZCNTQ AX, R10      \
	BLSRQ  AX, AX       \
	ADDL   DX, R10      \
	MOVL   R10, offset(R9)

// func markStridesAVX2(marks []uint32, text []byte, base uint32, a, b, c byte) int
TEXT ·markStridesAVX2(SB), NOSPLIT, $0-64
	MOVQ         marks_base+0(FP), DI
	MOVQ         text_base+24(FP), SI
	MOVQ         text_len+32(FP), CX
	MOVL         base+48(FP), DX
	LEAQ         a+52(FP), AX
	VPBROADCASTB (AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y2
	XORQ         BX, BX
	SHRQ         $6, CX
	JZ           done

stride:
	VMOVDQU   (SI), Y3
	VMOVDQU   32(SI), Y4
	VPCMPEQB  Y0, Y3, Y5
	VPCMPEQB  Y1, Y3, Y6
	VPCMPEQB  Y2, Y3, Y3
	VPOR      Y5, Y6, Y5
	VPOR      Y5, Y3, Y3
	VPCMPEQB  Y0, Y4, Y5
	VPCMPEQB  Y1, Y4, Y6
	VPCMPEQB  Y2, Y4, Y4
	VPOR      Y5, Y6, Y5
	VPOR      Y5, Y4, Y4
	VPMOVMSKB Y3, AX
	VPMOVMSKB Y4, R8
	SHLQ      $32, R8
	ORQ       R8, AX
	LEAQ      (DI)(BX*4), R9
	POPCNTQ   AX, R8
	ADDQ      R8, BX

	// Writing past the last mark is cheaper than a branch that cannot be predicted.
sixteen:
	STORE(0)
	STORE(4)
	STORE(8)
	STORE(12)
	STORE(16)
	STORE(20)
	STORE(24)
	STORE(28)
	STORE(32)
	STORE(36)
	STORE(40)
	STORE(44)
	STORE(48)
	STORE(52)
	STORE(56)
	STORE(60)
	ADDQ  $64, R9
	TESTQ AX, AX
	JNZ   sixteen

	ADDQ $64, SI
	ADDL $64, DX
	DECQ CX
	JNZ  stride

done:
	VZEROUPPER
	MOVQ BX, ret+56(FP)
	RET
