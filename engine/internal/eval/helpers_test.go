package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// table is a buffer and its Scope. Its columns are named a, b, c and so on, and @a is the first row of a.
type table []*vector.Vector

var errUnknownName = errors.New("unknown name")

func (t table) Column(ref syntax.ColumnRef) (int, model.Type, error) {
	if len(ref.Name) != 1 || int(ref.Name[0]-'a') >= len(t) {
		return 0, model.Type{}, fmt.Errorf("%w %s", errUnknownName, ref)
	}
	slot := int(ref.Name[0] - 'a')
	return slot, t[slot].Type, nil
}

func (t table) Variable(name string) (*vector.Vector, error) {
	slot, _, err := t.Column(syntax.ColumnRef{Name: name})
	if err != nil {
		return nil, err
	}
	return t[slot], nil
}

func (t table) size() int {
	if len(t) == 0 {
		return 1
	}
	return t[0].Len()
}

func (t table) all() vector.Rows { return vector.Rows{}.All(t.size()) }

func typeNamed(tb testing.TB, name string) model.Type {
	tb.Helper()
	n, err := syntax.Parse("NULL(" + name + ")")
	if err != nil {
		tb.Fatal(err)
	}
	return n.(*syntax.Null).Type
}

// columnOf parses values. Under each "NULL" it leaves the worst garbage that it can.
func columnOf(tb testing.TB, typeName string, values ...string) *vector.Vector {
	tb.Helper()
	v := vector.New(typeNamed(tb, typeName))
	v.Reset(len(values))
	for row, value := range values {
		if value == "NULL" {
			v.SetNull(row)
			spoil(v, row)
		} else if err := textual.Parse(v, row, []byte(value), textual.Style{}); err != nil {
			tb.Fatalf("%q as %s: %v", value, typeName, err)
		}
	}
	return v
}

func spoil(v *vector.Vector, row int) {
	switch v.Storage {
	case vector.Int:
		v.Ints[row] = -1 << 63
	case vector.Float:
		v.Floats[row] = -1e308
	case vector.Wide:
		v.Wides[row] = decimal.Int128{Hi: -1 << 63}
	case vector.Spanned:
		v.Spans[row] = vector.Span{Start: 1 << 30, End: 1 << 31}
	}
}

func mustCompile(tb testing.TB, text string, scope Scope) *Program {
	tb.Helper()
	p, err := Compile(text, scope)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return p
}

// results spells the selected rows with "|" between them: a value, NULL, "cut:" and a value,
// "overflow" or "error". It checks what Eval promises of faults.
func results(tb testing.TB, p *Program, input table, rows vector.Rows) string {
	tb.Helper()
	out := vector.New(p.Type())
	faults := p.Eval(input, input.size(), rows, out)
	var spelled []string
	for _, row := range rows {
		text := "NULL"
		if !out.IsNull(int(row)) {
			text = string(textual.FormatterFor(out.Type)(nil, out, int(row)))
		}
		if len(faults) > 0 && faults[0].Row == row {
			switch err := faults[0].Err; {
			case errors.Is(err, textual.ErrTruncated):
				text = "cut:" + text
			case !out.IsNull(int(row)):
				tb.Errorf("row %d is not NULL after: %v", row, err)
			case errors.Is(err, textual.ErrOverflow):
				text = "overflow"
			default:
				text = "error"
			}
			faults = faults[1:]
		}
		spelled = append(spelled, text)
	}
	if len(faults) > 0 {
		tb.Errorf("faults out of order, repeated or of unselected rows: %v", faults)
	}
	return strings.Join(spelled, "|")
}

type example struct{ text, want string }

func check(t *testing.T, input table, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := results(t, mustCompile(t, e.text, input), input, input.all()); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.text, got, e.want)
		}
	}
}

// repeated makes a long buffer of a short one.
func (t table) repeated(size int) table {
	long := slices.Clone(t)
	for slot, from := range t {
		long[slot] = vector.New(from.Type)
		long[slot].Reset(size)
		for row := range size {
			long[slot].Set(row, from, row%from.Len())
		}
	}
	return long
}
