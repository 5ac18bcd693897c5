package vector

// Rows selects rows of a buffer by their ascending indexes. A filter passes on a shorter Rows and
// leaves the values where they are.
type Rows []int32

// All returns the selection of the first n rows. It reuses r, which must be empty or from All.
func (r Rows) All(n int) Rows {
	if n > cap(r) {
		r = make(Rows, n)
		for i := range r {
			r[i] = int32(i)
		}
	}
	return r[:n:cap(r)]
}

// Set copies one value, or NULL, from a vector of the same storage.
func (v *Vector) Set(row int, from *Vector, fromRow int) {
	switch {
	case from.IsNull(fromRow):
		v.SetNull(row)
	case v.Storage == Int:
		v.Ints[row] = from.Ints[fromRow]
	case v.Storage == Float:
		v.Floats[row] = from.Floats[fromRow]
	case v.Storage == Wide:
		v.Wides[row] = from.Wides[fromRow]
	default:
		v.SetBytes(row, from.Bytes(fromRow))
	}
}

// Gather sets row rows[i] to row fromRows[i] of a vector of the same storage, for every i.
func (v *Vector) Gather(rows Rows, from *Vector, fromRows []int32) {
	switch {
	case from.HasNulls() || v.Storage == Spanned:
		for i, row := range rows {
			v.Set(int(row), from, int(fromRows[i]))
		}
	case v.Storage == Int:
		gather(v.Ints, rows, from.Ints, fromRows)
	case v.Storage == Float:
		gather(v.Floats, rows, from.Floats, fromRows)
	default:
		gather(v.Wides, rows, from.Wides, fromRows)
	}
}

func gather[T any](to []T, rows Rows, from []T, fromRows []int32) {
	fromRows = fromRows[:len(rows)]
	for i, row := range rows {
		to[row] = from[fromRows[i]]
	}
}
