package eval

import (
	"fmt"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// parameter says what a function takes in one position.
type parameter struct {
	description string
	accepts     func(model.Kind) bool
	// prepare, if set, brings an argument into the one form that the function handles.
	prepare func(e *expr, role string) *expr
}

var (
	aValue    = parameter{accepts: func(model.Kind) bool { return true }}
	aString   = parameter{description: "a string", accepts: isString}
	aSequence = parameter{description: "text or bytes", accepts: func(k model.Kind) bool { return k.IsText() || isBinary(k) }}
	aNumber   = parameter{description: "a number", accepts: model.Kind.IsNumber}
	anInteger = parameter{description: "an integer", accepts: model.Kind.IsInteger}
	anAmount  = parameter{"an integer", model.Kind.IsInteger, func(e *expr, _ string) *expr { return toInteger(e, plain(model.I8)) }}
	aReal     = parameter{"a number", model.Kind.IsNumber, func(e *expr, _ string) *expr { return toFloat(e, plain(model.R8)) }}
	aDate     = parameter{"a date or a time", model.Kind.IsTemporal, func(e *expr, _ string) *expr { return dated(inUTC(e)) }}
)

// aCountFrom takes an integer of at least the given value, and caps it at more than any string holds.
// Checking here means that a constant is checked only once.
func aCountFrom(least int64) parameter {
	return parameter{"an integer", model.Kind.IsInteger, func(e *expr, role string) *expr {
		return apply(plain(model.I4), eachRow(func(c *call, row int32) {
			n := c.args[0].int(row)
			if n < least {
				c.fail(row, fmt.Errorf("%s must be at least %d, not %d", role, least, n))
			}
			c.out.Ints[row] = min(n, vector.MaxData)
		}), toInteger(e, plain(model.I8)))
	}}
}

// count reads an argument that aCountFrom prepared.
func (o operand) count(row int32) int { return int(o.int(row)) }
