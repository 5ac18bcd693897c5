package syntax

import "fmt"

// Error says what is wrong with an expression, and where.
type Error struct {
	// Position counts characters from 1. One past the last means that the text ended too soon.
	Position int
	Cause    error
}

func (e *Error) Error() string { return fmt.Sprintf("at character %d: %v", e.Position, e.Cause) }

func (e *Error) Unwrap() error { return e.Cause }
