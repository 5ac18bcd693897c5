package tdstest

import (
	"fmt"
	"slices"
)

// The codes of the types that may be NULL.
const (
	typeNull, typeImage, typeText, typeGUID, typeInt          = 0x1F, 0x22, 0x23, 0x24, 0x26
	typeDate, typeTime, typeDateTime2, typeOffset             = 0x28, 0x29, 0x2A, 0x2B
	typeVariant, typeNText, typeBit, typeDecimal, typeNumeric = 0x62, 0x63, 0x68, 0x6A, 0x6C
	typeFloat, typeMoney, typeDateTime                        = 0x6D, 0x6E, 0x6F
	typeVarBinary, typeVarChar, typeBinary, typeChar          = 0xA5, 0xA7, 0xAD, 0xAF
	typeNVarChar, typeNChar, typeXML                          = 0xE7, 0xEF, 0xF1

	// unlimited is the size of a max type, and the length of a short NULL.
	unlimited = 0xFFFF
)

// fixedSizes holds the types that cannot be NULL, and so travel without a length.
var fixedSizes = [256]int{0x30: 1, 0x32: 1, 0x34: 2, 0x38: 4, 0x7F: 8, 0x3A: 4, 0x3B: 4, 0x3C: 8, 0x3D: 8, 0x3E: 8, 0x7A: 4}

// wireType is a TYPE_INFO.
type wireType struct {
	code, precision, scale byte
	size                   int
	collation              [5]byte
}

func (t *wireType) isWide() bool {
	return t.code == typeNVarChar || t.code == typeNChar || t.code == typeNText || t.code == typeXML
}
func (t *wireType) isLarge() bool {
	return t.code == typeImage || t.code == typeText || t.code == typeNText
}

func (t *wireType) hasCollation() bool {
	return slices.Contains([]byte{typeText, typeNText, typeVarChar, typeChar, typeNVarChar, typeNChar}, t.code)
}

func (t *wireType) hasScale() bool {
	return t.code >= typeTime && t.code <= typeOffset || t.isDecimal()
}
func (t *wireType) isDecimal() bool { return t.code == typeDecimal || t.code == typeNumeric }

// sizeBytes is the width of the size in a TYPE_INFO.
func (t *wireType) sizeBytes() int {
	switch {
	case fixedSizes[t.code] > 0, t.code == typeNull, t.code == typeXML, t.code >= typeDate && t.code <= typeOffset:
		return 0
	case t.isLarge(), t.code == typeVariant:
		return 4
	case t.code >= typeVarBinary:
		return 2
	default:
		return 1
	}
}

func readType(m *message) (t wireType) {
	t.code = byte(m.number(1))
	t.size = m.number(t.sizeBytes())
	if t.isDecimal() {
		t.precision = byte(m.number(1))
	}
	if t.hasScale() {
		t.scale = byte(m.number(1))
	}
	if t.hasCollation() {
		copy(t.collation[:], m.take(5))
	}
	return t
}

func (t *wireType) appendTo(dst []byte) []byte {
	dst = append(append(dst, t.code), little.AppendUint32(nil, uint32(t.size))[:t.sizeBytes()]...)
	if t.isDecimal() {
		dst = append(dst, t.precision)
	}
	if t.hasScale() || t.code == typeXML { // For XML, that it has no schema.
		dst = append(dst, t.scale)
	}
	if t.hasCollation() {
		dst = append(dst, t.collation[:]...)
	}
	return dst
}

// read returns the next value, or with keep unset passes over it.
func (t *wireType) read(m *message, keep bool) Value {
	n := fixedSizes[t.code]
	switch {
	case n > 0:
	case t.code == typeNull:
		return nil
	case t.isLarge():
		if n = m.number(1); n == 0 {
			return nil
		}
		m.take(n + 8) // A pointer and a timestamp.
		n = m.number(4)
	case t.size == unlimited:
		return readChunks(m)
	case t.code >= typeVarBinary:
		if n = m.number(2); n == unlimited {
			return nil
		} else if n > t.size {
			panic(fmt.Errorf("a value has %d bytes where its type allows %d", n, t.size))
		}
	default:
		if n = m.number(1); n == 0 {
			return nil
		}
	}
	if data := m.take(n); keep {
		return append(Value{}, data...)
	}
	return nil
}

func readChunks(m *message) Value {
	if little.Uint64(m.take(8)) == 1<<64-1 {
		return nil
	}
	value := Value{}
	for n := m.number(4); n > 0; n = m.number(4) {
		value = append(value, m.take(n)...)
	}
	return value
}

func (t *wireType) write(dst []byte, value Value) []byte {
	switch n := len(value); {
	case fixedSizes[t.code] > 0:
	case t.code == typeVariant:
		dst = little.AppendUint32(dst, uint32(n))
	case t.isLarge() && value != nil:
		dst = little.AppendUint32(append(append(dst, 16), make([]byte, 24)...), uint32(n))
	case t.size == unlimited && value == nil:
		dst = little.AppendUint64(dst, 1<<64-1)
	case t.size == unlimited:
		if dst = little.AppendUint64(dst, uint64(n)); n > 0 {
			dst = append(little.AppendUint32(dst, uint32(n)), value...)
		}
		return little.AppendUint32(dst, 0)
	case t.code >= typeVarBinary && value == nil:
		dst = little.AppendUint16(dst, unlimited)
	case t.code >= typeVarBinary:
		dst = little.AppendUint16(dst, uint16(n))
	default:
		dst = append(dst, byte(n))
	}
	return append(dst, value...)
}
