package postgres

import (
	"encoding/binary"
	"math"

	"github.com/ssistune/ssistune/internal/vector"
)

// arguments encodes rows of some vectors for as many columns.
type arguments struct {
	columns  []column
	encoders []encoder
	// values holds the row last set, as the parameters of a statement.
	values [][]byte
	tuple  []byte
}

// adapt picks the encoders, the first time that it sees the vectors.
func (a *arguments) adapt(vectors []*vector.Vector, columns []column) error {
	a.columns = columns
	for i := len(a.encoders); i < len(vectors); i++ {
		encode, err := encoderFor(vectors[i].Type, columns[i])
		if err != nil {
			return err
		}
		a.encoders = append(a.encoders, encode)
	}
	return nil
}

const nullLength = math.MaxUint32

// appendTuple appends a row as binary COPY takes it.
func (a *arguments) appendTuple(dst []byte, vectors []*vector.Vector, row int) (_ []byte, err error) {
	dst = binary.BigEndian.AppendUint16(dst, uint16(len(vectors)))
	for i, v := range vectors {
		if v.IsNull(row) {
			dst = binary.BigEndian.AppendUint32(dst, nullLength)
		} else if dst, err = a.encoders[i](dst, v, row); err != nil {
			return dst, refusal(v, row, a.columns[i], err)
		}
	}
	return dst, nil
}

func (a *arguments) set(vectors []*vector.Vector, row int) (err error) {
	if a.tuple, err = a.appendTuple(a.tuple[:0], vectors, row); err != nil {
		return err
	}
	a.values = a.values[:0]
	for rest := a.tuple[2:]; len(rest) > 0; {
		var value []byte
		size := binary.BigEndian.Uint32(rest)
		if rest = rest[lengthBytes:]; size != nullLength {
			value, rest = rest[:size], rest[size:]
		}
		a.values = append(a.values, value)
	}
	return nil
}
