package postgres

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

var errNUL = errors.New("holds a NUL character, which PostgreSQL cannot store")

// maxValueBytes keeps a row under the server's limit of 1 GB for a message.
const maxValueBytes = 1<<30 - 1<<20

// lengthBytes is the size of the length before each value.
const lengthBytes = 4

// An encoder appends the length and the binary form of a row that is not NULL, or says why the column cannot keep it.
type encoder func(dst []byte, v *vector.Vector, row int) ([]byte, error)

// encoderFor fails if no value of a type can go into the column.
func encoderFor(from model.Type, to column) (encoder, error) {
	kind := from.Kind
	isNumber := kind.IsNumber() || kind == model.Bool || kind.IsText()
	switch family := to.family; {
	case family == limitedText, family == text, family == jsonb:
		return textEncoder(from, to), nil
	case family == boolean && isNumber:
		return through(model.Bool, from, encodeBool), nil
	case int16s <= family && family <= int64s && isNumber:
		return integerEncoder(from, 2<<(family-int16s)), nil
	case (family == float32s || family == float64s) && isNumber:
		return floatEncoder(from, 32<<(family-float32s)), nil
	case family == numeric && isNumber:
		return numericEncoder(from, to), nil
	case date <= family && family <= timestampWithZone && (kind.IsText() || kind.IsTemporal() && suits(kind, family)):
		return timeEncoder(from, to), nil
	case family == uuid && (kind == model.GUID || kind.IsText()):
		return through(model.GUID, from, encodeBytes), nil
	case family == bytea && (kind == model.Bytes || kind == model.Image):
		return encodeBytes, nil
	default:
		return nil, fmt.Errorf("column %s: a %s cannot be stored exactly as %s", to.name, from, to.declared)
	}
}

// refusal words an encoder's error.
func refusal(v *vector.Vector, row int, to column, err error) error {
	return fmt.Errorf("column %s: %s %w (%s)", to.name, textual.Quote(textual.Append(nil, v, row)), err, to.declared)
}

// through reads a value's text as the kind that encode takes, unless it is of that kind.
func through(kind model.Kind, from model.Type, encode encoder) encoder {
	if from.Kind == kind {
		return encode
	}
	converted := vector.New(model.Type{Kind: kind})
	var spelled []byte
	return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
		converted.Reset(1)
		spelled = textual.Append(spelled[:0], v, row)
		if err := textual.Parse(converted, 0, spelled, textual.Style{}); err != nil {
			return dst, err
		}
		return encode(dst, converted, 0)
	}
}

func encodeBool(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	return append(dst, 0, 0, 0, 1, byte(v.Ints[row])), nil
}

func encodeBytes(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	span := v.Spans[row]
	if span.End-span.Start > maxValueBytes {
		return dst, textual.ErrTruncated
	}
	return span.Append(binary.BigEndian.AppendUint32(dst, span.End-span.Start), v.Data), nil
}

func append32(dst []byte, bits uint32) []byte {
	return binary.BigEndian.AppendUint64(dst, 4<<32|uint64(bits))
}

func append64(dst []byte, bits uint64) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(dst, 8), bits)
}

// textEncoder checks the length itself, because the server drops excess spaces without a word.
func textEncoder(from model.Type, to column) encoder {
	limit := maxValueBytes
	if to.family == limitedText && to.modifier >= modifierBase {
		limit = to.modifier - modifierBase
	}
	if from.Kind.IsText() && to.family != jsonb {
		return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
			span := v.Spans[row]
			if value := v.Data[span.Start:span.End]; len(value) > limit || !isPlain(value) {
				if err := checkText(value, limit); err != nil {
					return dst, err
				}
				return encodeBytes(dst, v, row)
			}
			return span.Append(binary.BigEndian.AppendUint32(dst, span.End-span.Start), v.Data), nil
		}
	}
	format := textual.FormatterFor(from)
	return func(dst []byte, v *vector.Vector, row int) ([]byte, error) {
		start := len(dst) + lengthBytes
		if dst = append(dst, 0, 0, 0, 0); to.family == jsonb {
			const version = 1
			dst = append(dst, version)
		}
		dst = format(dst, v, row)
		binary.BigEndian.PutUint32(dst[start-lengthBytes:], uint32(len(dst)-start))
		return dst, checkText(dst[start:], limit)
	}
}

// isPlain reports whether text is ASCII without a NUL, eight bytes at a time.
func isPlain(text []byte) bool {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	if len(text) < 8 {
		for _, b := range text {
			seen |= uint64(b | (b - 1))
		}
		return seen&tops == 0
	}
	for i := 0; i < len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[min(i, len(text)-8):])
		seen |= word | (word - ones)
	}
	return seen&tops == 0
}

func checkText(value []byte, limit int) error {
	switch {
	case bytes.IndexByte(value, 0) >= 0:
		return errNUL
	case !utf8.Valid(value):
		return database.ErrNotText
	case len(value) > limit && utf8.RuneCount(value) > limit:
		return textual.ErrTruncated
	default:
		return nil
	}
}
