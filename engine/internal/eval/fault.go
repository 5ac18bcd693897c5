package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// Fault is why a row has no value or a shortened one. Err is textual.ErrTruncated for a truncation
// and textual.ErrOverflow for an overflow, by errors.Is.
type Fault struct {
	Row int32
	Err error
}

var errTooMuchText = fmt.Errorf("the amount of text in one buffer %w", textual.ErrOverflow)

// valueError puts its message together only on demand, since a component may ignore every fault.
type valueError struct {
	value string
	cause error
	want  model.Type
}

func (e *valueError) Error() string { return fmt.Sprintf("%s %v (%s)", e.value, e.cause, e.want) }

func (e *valueError) Unwrap() error { return e.cause }

func isTruncation(err error) bool { return errors.Is(err, textual.ErrTruncated) }

// target is a vector being computed, and the run that hears of its faults.
type target struct {
	run *run
	out *vector.Vector
}

func (t target) fail(row int32, err error) {
	t.run.faults = append(t.run.faults, Fault{row, err})
	if !isTruncation(err) {
		t.out.SetNull(int(row))
	}
}

// reject blames the first argument for a result that the output's type cannot hold.
func (c *call) reject(row int32, cause error) {
	c.fail(row, &valueError{c.args[0].show(row), cause, c.out.Type})
}

// failArithmetic reports an operator that had no result.
func (c *call) failArithmetic(row int32, operator syntax.Operator, zeroOnRight bool) {
	sum := fmt.Sprint(c.args[0].show(row), " ", operator, " ", c.args[1].show(row))
	if zeroOnRight && (operator == syntax.Divide || operator == syntax.Modulo) {
		c.fail(row, fmt.Errorf("%s divides by zero", sum))
	} else {
		c.fail(row, &valueError{sum, textual.ErrOverflow, c.out.Type})
	}
}

// show spells a value for a message.
func (o operand) show(row int32) string {
	if o.Type.Kind.IsText() {
		return textual.Quote(o.bytes(row))
	}
	text := textual.FormatterFor(o.Type)(nil, o.Vector, int(row&o.mask))
	if o.Storage == vector.Spanned {
		return textual.Quote(text)
	}
	return string(text)
}

// settle keeps for each row its first error, or else its first truncation. It makes a row with an
// error NULL once more, because ISNULL and its like turn a failed operand into a value.
func settle(faults []Fault, out *vector.Vector) []Fault {
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Row, b.Row) })
	kept := faults[:0]
	for _, fault := range faults {
		isError := !isTruncation(fault.Err)
		if last := len(kept) - 1; last < 0 || kept[last].Row != fault.Row {
			kept = append(kept, fault)
		} else if isError && isTruncation(kept[last].Err) {
			kept[last] = fault
		}
		if isError {
			out.SetNull(int(fault.Row))
		}
	}
	return kept
}
