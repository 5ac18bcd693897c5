package syntax

// Operator is a unary or binary operator.
type Operator uint8

// The operators. Minus is both unary and binary.
const (
	Or Operator = iota + 1
	And
	BitOr
	BitXor
	BitAnd
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Plus
	Minus
	Times
	Divide
	Modulo
	Not
	BitNot
)

var operators = [...]struct {
	spelling string
	// precedence is higher for a binary operator that binds tighter, and zero for any other.
	precedence int
}{
	Or: {"||", 1}, And: {"&&", 2},
	BitOr: {"|", 3}, BitXor: {"^", 4}, BitAnd: {"&", 5},
	Equal: {"==", 6}, NotEqual: {"!=", 6},
	Less: {"<", 7}, LessOrEqual: {"<=", 7}, Greater: {">", 7}, GreaterOrEqual: {">=", 7},
	Plus: {"+", 8}, Minus: {"-", 8},
	Times: {"*", 9}, Divide: {"/", 9}, Modulo: {"%", 9},
	Not: {"!", 0}, BitNot: {"~", 0},
}

func (o Operator) String() string { return operators[o].spelling }
