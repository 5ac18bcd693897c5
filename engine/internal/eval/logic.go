package eval

import (
	"slices"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/vector"
)

// junction is && or ||. Its right side sees only the rows that its left side leaves open.
type junction struct {
	left, right *expr
	// decisive is the value with which either side settles the result.
	decisive int64
	open     vector.Rows
}

func logical(operator syntax.Operator, x, y *expr) *expr {
	if x.kind() != model.Bool || y.kind() != model.Bool {
		return nil
	}
	return folded(x.typ, &junction{left: x, right: y, decisive: bit(operator == syntax.Or)}, x, y)
}

func (j *junction) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	out.Reset(r.size)
	left := j.left.eval(r, rows)
	open, count := slices.Grow(j.open[:0], len(rows))[:len(rows)], int64(0)
	for _, row := range rows {
		out.Ints[row], open[count] = j.decisive, row
		count += bit(left.null(row) || left.int(row) != j.decisive)
	}
	j.open = open[:count]

	right := j.right.eval(r, j.open)
	if !left.HasNulls() && !right.HasNulls() {
		target{r, out}.copy(right, j.open)
		return varying(out)
	}
	for _, row := range j.open {
		switch {
		case !right.null(row) && right.int(row) == j.decisive:
		case right.null(row) || left.null(row):
			out.SetNull(int(row))
		default:
			out.Ints[row] = right.int(row)
		}
	}
	return varying(out)
}
