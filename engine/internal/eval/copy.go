package eval

import "github.com/ssistune/ssistune/internal/vector"

// copy takes over some rows of an operand that has the output's storage.
func (t target) copy(from operand, rows vector.Rows) {
	switch t.out.Storage {
	case vector.Int:
		copyValues(t, t.out.Ints, from, from.Ints, rows)
	case vector.Float:
		copyValues(t, t.out.Floats, from, from.Floats, rows)
	case vector.Wide:
		copyValues(t, t.out.Wides, from, from.Wides, rows)
	case vector.Spanned:
		t.copySpans(from, rows)
	}
}

func copyValues[T any](t target, out []T, from operand, values []T, rows vector.Rows) {
	if !from.HasNulls() {
		for _, row := range rows {
			out[row] = values[row&from.mask]
		}
		return
	}
	for _, row := range rows {
		if from.null(row) {
			t.out.SetNull(int(row))
		} else {
			out[row] = values[row&from.mask]
		}
	}
}

func (t target) copySpans(from operand, rows vector.Rows) {
	for i, row := range rows {
		switch {
		case from.null(row):
			t.out.SetNull(int(row))
		case from.mask == 0 && i > 0 && !t.out.IsNull(int(rows[0])):
			t.out.Spans[row] = t.out.Spans[rows[0]] // a constant is stored once
		default:
			t.extend(row, append(t.out.Data, from.bytes(row)...))
		}
	}
}

// extend is Vector.Extend within the limit on a vector's data.
func (t target) extend(row int32, data []byte) {
	if len(data) > t.run.maxData {
		t.out.Data = data[:len(t.out.Data)] // or every later row would grow it again
		t.fail(row, errTooMuchText)
		return
	}
	t.out.Extend(int(row), data)
}

// hasRoom reports whether the output can take so many more pieces of a size.
func (t target) hasRoom(pieces, size int) bool {
	return size <= 0 || pieces <= (t.run.maxData-len(t.out.Data))/size
}
