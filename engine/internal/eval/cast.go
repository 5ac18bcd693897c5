package eval

import (
	"cmp"
	"fmt"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// cast converts e to a type. Style matters only between text and other types.
func cast(e *expr, t model.Type, style textual.Style) (*expr, error) {
	if err := cmp.Or(checkType(e.typ), checkType(t)); err != nil {
		return nil, err
	}
	switch from, to := e.kind(), t.Kind; {
	case from.IsText() && to.IsText():
		return toText(e, t), nil
	case isBinary(from) && isBinary(to):
		return apply(t, fitKernel, e), nil
	case e.typ == t:
		return e, nil
	case from.IsText() && to == model.Image:
		return encoded(e), nil
	case from == model.Image && to.IsText():
		return decoded(e, t), nil
	case from.IsText():
		return parsed(e, t, style), nil
	case to.IsText():
		return formatted(e, t, style.Locale), nil
	case from.IsTemporal() && to.IsTemporal():
		return toTemporal(e, t), nil
	case isQuantity(from) && isQuantity(to):
		return toQuantity(e, t), nil
	case from == model.Bytes && hasLayout(to):
		return apply(t, eachRow(fromLayout), e), nil
	case hasLayout(from) && to == model.Bytes:
		return apply(t, eachRow(toLayout), e), nil
	default:
		return nil, fmt.Errorf("%s cannot be cast to %s", e.typ, t)
	}
}

// checkType guards against a type from a damaged package. It lets any length pass, since a string
// variable may be longer than a column.
func checkType(t model.Type) error {
	if (isString(t.Kind) || t.Kind == model.Bytes) && t.Length >= 0 {
		return nil
	}
	return t.Validate()
}

// isQuantity reports whether k converts to and from numbers. DT_DATE does so as a count of days.
func isQuantity(k model.Kind) bool { return k.IsNumber() || k == model.Bool || k == model.Date }

func toQuantity(e *expr, t model.Type) *expr {
	switch e.kind() {
	case model.Date:
		e = apply(plain(model.R8), eachRow(dateToDays), e)
	case model.Bool:
		e = fromBool(e, t.Kind)
	}
	switch t.Kind {
	case model.Date:
		return apply(t, eachRow(daysToDate), toFloat(e, plain(model.R8)))
	case model.Bool:
		return apply(t, eachRow(func(c *call, row int32) { c.out.Ints[row] = bit(c.args[0].sign(row) != 0) }), e)
	default:
		return toNumber(e, t)
	}
}
