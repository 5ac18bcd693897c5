package eval

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// choice is c ? a : b. Each branch sees only the rows that take it.
type choice struct {
	condition, then, otherwise *expr
	yes, no                    vector.Rows
}

func conditional(condition, then, otherwise *expr) (*expr, error) {
	if condition.kind() != model.Bool {
		return nil, fmt.Errorf("a condition must be DT_BOOL, not %s", condition.typ)
	}
	t, ok := commonType(then.typ, otherwise.typ)
	if !ok {
		return nil, fmt.Errorf("the branches are %s and %s, which have no common type", then.typ, otherwise.typ)
	}
	then, otherwise = promoted(then, t), promoted(otherwise, t)
	return folded(t, &choice{condition: condition, then: then, otherwise: otherwise}, condition, then, otherwise), nil
}

// promoted converts e to a type that commonType gave for it.
func promoted(e *expr, t model.Type) *expr {
	switch {
	case t.Kind.IsNumber():
		return toNumber(e, t)
	case t.Kind.IsTemporal():
		return toTemporal(e, t)
	default:
		return retyped(e, t)
	}
}

func (c *choice) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	out.Reset(r.size)
	condition := c.condition.eval(r, rows)
	c.yes, c.no = slices.Grow(c.yes[:0], len(rows))[:len(rows)], slices.Grow(c.no[:0], len(rows))[:len(rows)]
	var yes, no int64
	for _, row := range rows {
		if condition.null(row) {
			out.SetNull(int(row))
			continue
		}
		// Writing to both sides and advancing one spares a branch that the data would decide.
		c.yes[yes], c.no[no] = row, row
		taken := condition.int(row)
		yes, no = yes+taken, no+1-taken
	}
	target{r, out}.copy(c.then.eval(r, c.yes[:yes]), c.yes[:yes])
	target{r, out}.copy(c.otherwise.eval(r, c.no[:no]), c.no[:no])
	return varying(out)
}

// fallback is REPLACENULL. Its replacement sees only the rows that need it.
type fallback struct {
	value, replacement *expr
	present, missing   vector.Rows
}

func replaceNull(in invocation) (*expr, error) {
	value, replacement := in.args[0], in.args[1]
	if value.kind().IsBLOB() {
		return nil, fmt.Errorf("REPLACENULL does not apply to %s", value.typ)
	}
	t := value.typ
	if isString(t.Kind) {
		t = stringType(max(t.Length, replacement.typ.Length))
	}
	replacement, err := replacementAs(replacement, t, in.style)
	if err != nil {
		return nil, err
	}
	return folded(t, &fallback{value: value, replacement: replacement}, value, replacement), nil
}

func replacementAs(e *expr, t model.Type, style textual.Style) (*expr, error) {
	if isString(t.Kind) && isString(e.kind()) {
		return e, nil
	}
	return cast(e, t, style)
}

func (f *fallback) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	out.Reset(r.size)
	value := f.value.eval(r, rows)
	f.present, f.missing = f.present[:0], f.missing[:0]
	for _, row := range rows {
		if value.null(row) {
			f.missing = append(f.missing, row)
		} else {
			f.present = append(f.present, row)
		}
	}
	target{r, out}.copy(value, f.present)
	target{r, out}.copy(f.replacement.eval(r, f.missing), f.missing)
	return varying(out)
}

// nullTest is ISNULL.
type nullTest struct{ of *expr }

func isNull(in invocation) (*expr, error) {
	return folded(plain(model.Bool), nullTest{in.args[0]}, in.args[0]), nil
}

func (n nullTest) eval(r *run, rows vector.Rows, out *vector.Vector) operand {
	out.Reset(r.size)
	value := n.of.eval(r, rows)
	for _, row := range rows {
		out.Ints[row] = bit(value.null(row))
	}
	return varying(out)
}
