package extract

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/syntax"
)

// keptScale is the most digits after the point that SQL Server keeps of any product.
const keptScale = 6

var (
	errNoTwin = errors.New("only +, -, * on decimals, comparisons of numbers and dates, and &&, || and ! are known to mean the same in SQL")
	numeral   = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	spellings = map[syntax.Operator]string{syntax.And: "AND", syntax.Or: "OR", syntax.Equal: "=", syntax.NotEqual: "<>"}
	condition = model.Type{Kind: model.Bool}
)

// translator spells SSIS expressions in SQL.
type translator struct {
	dialect
	// visible holds the columns that an expression can cite.
	visible []model.Column
	values  map[model.LineageID]value
}

func (t *translator) translate(expression string) (value, error) {
	tree, err := syntax.Parse(expression)
	if err != nil {
		return value{}, err
	}
	return t.node(tree)
}

func (t *translator) node(n syntax.Node) (value, error) {
	switch n := n.(type) {
	case *syntax.Column:
		return t.column(n.Ref)
	case *syntax.Literal:
		if isExact(n.Type) && numeral.MatchString(n.Text) && (n.Type.Kind.IsInteger() || !t.is(database.SQLite)) {
			return value{sql: n.Text, typ: n.Type, native: true, constant: true}, nil
		}
	case *syntax.Cast:
		if text, ok := n.Operand.(*syntax.Literal); ok && n.Type.Kind == model.DBDate && isString(text.Type) {
			if _, err := time.Parse(time.DateOnly, text.Text); err == nil {
				return value{sql: t.cast("'"+text.Text+"'", n.Type), typ: n.Type, native: true, constant: true}, nil
			}
		}
	case *syntax.Unary:
		v, err := t.node(n.Operand)
		if err != nil || n.Operator == syntax.Not && v.typ == condition {
			v.sql = "NOT (" + v.sql + ")"
			return v, err
		}
	case *syntax.Binary:
		return t.binary(n)
	}
	return value{}, errNoTwin
}

func (t *translator) column(ref syntax.ColumnRef) (v value, err error) {
	found := 0
	for _, c := range t.visible {
		if ref.Lineage == string(c.Lineage) || ref.Lineage == "" && ref.Component == "" && ref.Name == c.Name {
			v, found = t.values[c.Lineage], found+1
		}
	}
	switch {
	case found != 1:
		return v, fmt.Errorf("%s is not plainly one column", ref)
	case !v.native:
		return v, t.notNative(v)
	default:
		return v, nil
	}
}

func (t *translator) binary(n *syntax.Binary) (value, error) {
	a, err := t.node(n.Left)
	if err != nil {
		return a, err
	}
	b, err := t.node(n.Right)
	if err != nil {
		return b, err
	}
	spelled, ok := spellings[n.Operator]
	if !ok {
		spelled = n.Operator.String()
	}
	v := value{
		sql: "(" + a.sql + " " + spelled + " " + b.sql + ")", typ: condition,
		native: true, nullable: a.nullable || b.nullable, constant: a.constant && b.constant,
	}
	numbers := isExact(a.typ) && isExact(b.typ)
	switch op := n.Operator; {
	case (op == syntax.And || op == syntax.Or) && a.typ == condition && b.typ == condition:
		return v, nil
	case syntax.Equal <= op && op <= syntax.GreaterOrEqual && a.typ.Kind == model.DBDate && b.typ == a.typ:
		return v, nil
	case syntax.Equal <= op && op <= syntax.GreaterOrEqual && numbers:
		_, err := commonType(a, b, 0)
		return v, err
	// Integers alone would overflow at other places than in the flow.
	case syntax.Plus <= op && op <= syntax.Times && numbers && (a.typ.Kind == model.Numeric || b.typ.Kind == model.Numeric):
		return t.arithmetic(op, a, b, v)
	default:
		return v, errNoTwin
	}
}

var (
	errNoDecimals = errors.New("SQLite has no exact decimal arithmetic")
	errMayRound   = errors.New("the result could need more than 38 digits, and be rounded")
)

// arithmetic gives v the type of an operation on two numbers, if neither the flow nor a server would round it.
func (t *translator) arithmetic(op syntax.Operator, a, b, v value) (_ value, err error) {
	if t.is(database.SQLite) {
		return v, errNoDecimals
	}
	if op != syntax.Times {
		v.typ, err = commonType(a, b, 1)
		v.slack = max(0, max(wholeDigits(a.typ)+a.slack, wholeDigits(b.typ)+b.slack)+1-wholeDigits(v.typ))
		return v, err
	}
	scale := a.typ.Scale + b.typ.Scale
	precision := wholeDigits(a.typ) + wholeDigits(b.typ) + scale
	v.typ, v.slack = model.NumericType(min(precision, model.MaxPrecision), scale), a.slack+b.slack+1
	if precision+v.slack > model.MaxPrecision && scale > keptScale {
		return v, errMayRound
	}
	return v, nil
}

// commonType returns the type that holds two numbers, with some digits to spare.
func commonType(a, b value, spare int) (model.Type, error) {
	scale := max(a.typ.Scale, b.typ.Scale)
	if max(wholeDigits(a.typ)+a.slack, wholeDigits(b.typ)+b.slack)+spare+scale > model.MaxPrecision {
		return model.Type{}, errMayRound
	}
	return model.NumericType(max(wholeDigits(a.typ), wholeDigits(b.typ))+spare+scale, scale), nil
}
