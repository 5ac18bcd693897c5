package rowcodec

import (
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// AppendKey writes one row of some vectors, so that two rows have the same bytes when their values are equal.
func AppendKey(dst []byte, vectors []*vector.Vector, row int) []byte {
	for _, v := range vectors {
		dst = appendKeyValue(dst, v, row)
	}
	return dst
}

func appendKeyValue(dst []byte, v *vector.Vector, row int) []byte {
	switch {
	case v.IsNull(row):
	case v.Type.Kind == model.DBTimestampOffset:
		return appendInt(dst, v.Wides[row].Hi)
	case v.Type.Kind == model.UI8 && v.Ints[row] < 0:
		return appendWide(dst, decimal.Int128{Lo: uint64(v.Ints[row])})
	case v.Storage == vector.Float && v.Floats[row] == 0: // there is a negative zero
		return appendInt(dst, 0)
	}
	return Append(dst, []*vector.Vector{v}, row)
}

// Order writes keys whose bytes compare as their rows do. It is for one goroutine at a time.
type Order struct {
	descending []bool
	collator   *collate.Collator
	collated   collate.Buffer
}

// NewOrder returns the order of some columns, given whether each descends. Text sorts as in a
// dictionary, as it does in SSIS, and only the same bytes are equal.
func NewOrder(descending []bool) *Order { return &Order{descending: descending} }

// AppendKey writes the key of one row.
func (o *Order) AppendKey(dst []byte, vectors []*vector.Vector, row int) []byte {
	for i, v := range vectors {
		start := len(dst)
		if v.Storage != vector.Spanned || v.IsNull(row) {
			dst = appendKeyValue(dst, v, row)
		} else {
			dst = o.appendBytes(append(dst, tagZero), v.Bytes(row), v.Type.Kind.IsText())
		}
		if o.descending[i] {
			for j := start; j < len(dst); j++ {
				dst[j] = ^dst[j]
			}
		}
	}
	return dst
}

func (o *Order) appendBytes(dst, value []byte, isText bool) []byte {
	if isText {
		if o.collator == nil {
			o.collator = collate.New(language.English)
		}
		o.collated.Reset()
		dst = appendTerminated(dst, o.collator.Key(&o.collated, value))
	}
	return appendTerminated(dst, value)
}

// appendTerminated ends a value with two zeros, and follows each zero within it by a one.
func appendTerminated(dst, value []byte) []byte {
	for _, b := range value {
		if dst = append(dst, b); b == 0 {
			dst = append(dst, 1)
		}
	}
	return append(dst, 0, 0)
}
