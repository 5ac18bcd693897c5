// Package syntax turns the text of an SSIS expression into a tree.
//
// It knows the grammar and nothing of meaning: names stay unresolved and functions unchecked, so
// the analyser can read an expression that the engine could not run. No tree is deeper than
// MaxDepth, which makes it safe to walk one by recursion.
package syntax

import "github.com/ssistune/ssistune/internal/model"

// Node is a pointer to one of the structs below.
type Node interface {
	// Position counts characters from 1, to the node's operator if it has one, else to its start.
	Position() int
	depth() int
	children() []Node
}

type place struct{ position, levels int }

func (p place) Position() int  { return p.position }
func (p place) depth() int     { return p.levels }
func (place) children() []Node { return nil }

// Literal is a number, a string or a Boolean.
type Literal struct {
	place
	Type model.Type
	// Text is the plain spelling of the value: no quotes, escapes, suffix or hexadecimal.
	Text string
}

// Null is NULL(type).
type Null struct {
	place
	Type model.Type
}

// Column is the value of a column.
type Column struct {
	place
	Ref ColumnRef
}

// Variable is the value of a variable or a parameter.
type Variable struct {
	place
	// Name is as written, without @ and brackets: "X", "User::X" or "$Package::P".
	Name string
}

// Unary is -x, !x or ~x.
type Unary struct {
	place
	Operator Operator
	Operand  Node
}

// Binary is an operator between two operands.
type Binary struct {
	place
	Operator    Operator
	Left, Right Node
}

// Cast is (type)x.
type Cast struct {
	place
	Type    model.Type
	Operand Node
}

// Conditional is c ? a : b.
type Conditional struct {
	place
	Condition, Then, Else Node
}

// Call is a function with its arguments.
type Call struct {
	place
	// Function is in upper case.
	Function  string
	Arguments []Node
}

func (n *Unary) children() []Node       { return []Node{n.Operand} }
func (n *Binary) children() []Node      { return []Node{n.Left, n.Right} }
func (n *Cast) children() []Node        { return []Node{n.Operand} }
func (n *Conditional) children() []Node { return []Node{n.Condition, n.Then, n.Else} }
func (n *Call) children() []Node        { return n.Arguments }
