package eval

import (
	"fmt"
	"math"
	"unicode"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// invocation is a call whose arguments suit the function's parameters.
type invocation struct {
	name  string
	args  []*expr
	style textual.Style
}

type builder func(in invocation) (*expr, error)

type function struct {
	build      builder
	parameters []parameter
}

func takes(build builder, parameters ...parameter) function { return function{build, parameters} }

var functions = map[string]function{
	"ABS":     takes(absolute, aNumber),
	"CEILING": takes(toWhole(math.Ceil, upward), aNumber),
	"FLOOR":   takes(toWhole(math.Floor, downward), aNumber),
	"ROUND":   takes(round, aNumber, aCountFrom(0)),
	"SIGN":    takes(yields(plain(model.I4), signOf), aNumber),
	"EXP":     takes(realFunction(math.Exp), aReal),
	"LN":      takes(logarithm(math.Log), aReal),
	"LOG":     takes(logarithm(log10), aReal),
	"POWER":   takes(yields(plain(model.R8), power), aReal, aReal),
	"SQRT":    takes(realFunction(math.Sqrt), aReal),
	"SQUARE":  takes(realFunction(func(x float64) float64 { return x * x }), aReal),

	"CODEPOINT":  takes(yields(plain(model.UI2), codePoint), aString),
	"FINDSTRING": takes(yields(plain(model.I4), findString), aString, aString, aCountFrom(1)),
	"HEX":        takes(yields(stringType(16), hexadecimal), anInteger),
	"LEFT":       takes(excerpt(left), aString, aCountFrom(0)),
	"LEN":        takes(length, aSequence),
	"LOWER":      takes(mapCharacters(unicode.ToLower), aString),
	"LTRIM":      takes(excerpt(trimLeft), aString),
	"REPLACE":    takes(yields(stringType(model.MaxWStrLength), replace), aString, aString, aString),
	"REPLICATE":  takes(yields(stringType(model.MaxWStrLength), replicate), aString, aCountFrom(0)),
	"REVERSE":    takes(rewrite(appendReversed), aString),
	"RIGHT":      takes(excerpt(right), aString, aCountFrom(0)),
	"RTRIM":      takes(excerpt(trimRight), aString),
	"SUBSTRING":  takes(excerpt(substring), aString, aCountFrom(1), aCountFrom(0)),
	"TOKEN":      takes(excerpt(token), aString, aString, aCountFrom(1)),
	"TOKENCOUNT": takes(tokenCount, aString, aString),
	"TRIM":       takes(excerpt(trim), aString),
	"UPPER":      takes(mapCharacters(unicode.ToUpper), aString),

	"DATEADD":    takes(withPart(plain(model.DBTimestamp), dateAdd), aString, anAmount, aDate),
	"DATEDIFF":   takes(withPart(plain(model.I4), dateDiff), aString, aDate, aDate),
	"DATEPART":   takes(withPart(plain(model.I4), datePart), aString, aDate),
	"DAY":        takes(yields(plain(model.I4), datePart(day)), aDate),
	"MONTH":      takes(yields(plain(model.I4), datePart(month)), aDate),
	"YEAR":       takes(yields(plain(model.I4), datePart(year)), aDate),
	"GETDATE":    takes(func(invocation) (*expr, error) { return newClock(false), nil }),
	"GETUTCDATE": takes(func(invocation) (*expr, error) { return newClock(true), nil }),

	"ISNULL":      takes(isNull, aValue),
	"REPLACENULL": takes(replaceNull, aValue, aValue),
}

func callFunction(name string, args []*expr, style textual.Style) (*expr, error) {
	f, ok := functions[name]
	if !ok {
		return nil, fmt.Errorf("there is no function %s", name)
	}
	if len(args) != len(f.parameters) {
		return nil, fmt.Errorf("%s takes %d argument(s), not %d", name, len(f.parameters), len(args))
	}
	for i, p := range f.parameters {
		role := fmt.Sprintf("argument %d of %s", i+1, name)
		if !p.accepts(args[i].kind()) {
			return nil, fmt.Errorf("%s must be %s, not %s", role, p.description, args[i].typ)
		}
		if p.prepare != nil {
			args[i] = p.prepare(args[i], role)
		}
	}
	return f.build(invocation{name, args, style})
}

// yields builds a function whose result has a fixed type.
func yields(t model.Type, step func(c *call, row int32)) builder {
	return func(in invocation) (*expr, error) { return apply(t, eachRow(step), in.args...), nil }
}
