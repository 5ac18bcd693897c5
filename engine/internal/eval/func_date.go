package eval

import (
	"fmt"
	"strings"
	"time"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

// withPart builds a function whose first argument names a part. Its step sees only the other arguments.
func withPart(t model.Type, stepFor func(part) func(c *call, row int32)) builder {
	return func(in invocation) (*expr, error) {
		name, ok := in.args[0].node.(constant)
		if !ok || name.value.IsNull(0) {
			return nil, fmt.Errorf(`argument 1 of %s must be a constant such as "day"`, in.name)
		}
		p, ok := partsByName[strings.ToLower(string(name.value.Bytes(0)))]
		if !ok {
			return nil, fmt.Errorf("%s is not a date part", textual.Quote(name.value.Bytes(0)))
		}
		return apply(t, eachRow(stepFor(p)), in.args[1:]...), nil
	}
}

func datePart(p part) func(c *call, row int32) {
	return func(c *call, row int32) { c.out.Ints[row] = int64(p.of(c.args[0].int(row))) }
}

func dateAdd(p part) func(c *call, row int32) {
	return func(c *call, row int32) {
		amount, start := c.args[0], c.args[1]
		ticks, ok := p.add(start.int(row), amount.int(row))
		if c.out.Ints[row] = ticks - ticks%chrono.Millisecond; !ok {
			c.fail(row, &valueError{start.show(row) + " moved by " + amount.show(row), textual.ErrOverflow, c.out.Type})
		}
	}
}

func dateDiff(p part) func(c *call, row int32) {
	return func(c *call, row int32) {
		from, to := c.args[0], c.args[1]
		n := p.ordinal(to.int(row)) - p.ordinal(from.int(row))
		if c.out.Ints[row] = n; n != int64(int32(n)) {
			c.fail(row, &valueError{"the time from " + from.show(row) + " to " + to.show(row), textual.ErrOverflow, c.out.Type})
		}
	}
}

// clock is the same for all rows of a buffer, but is never folded.
type clock struct {
	utc   bool
	value *vector.Vector
}

func newClock(utc bool) *expr {
	t := plain(model.DBTimestamp)
	return newExpr(t, clock{utc, oneRow(t)})
}

func (c clock) eval(r *run, _ vector.Rows, _ *vector.Vector) operand {
	if r.now.IsZero() {
		r.now = time.Now().Truncate(time.Millisecond)
	}
	now := r.now
	if c.utc {
		now = now.UTC()
	}
	c.value.Ints[0] = chrono.FromTime(now)
	return operand{Vector: c.value}
}
