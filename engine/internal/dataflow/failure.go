package dataflow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/internal/vector"
)

// RowError is a Step's failure on one row of its batch. The engine adds which row of the input that was.
type RowError struct {
	Row int32
	Err error

	number int64
}

func (e *RowError) Error() string { return fmt.Sprintf("input row %d: %v", e.number, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

// numberRow completes a RowError from a batch that so many rows came before.
func numberRow(err error, before int64, rows vector.Rows) {
	if e, ok := errors.AsType[*RowError](err); ok {
		e.number = before + int64(slices.Index(rows, e.Row)) + 1
	}
}

// failure names the component that failed. It is spelled out late, when a row has its number.
type failure struct {
	component string
	err       error
}

func (f *failure) Error() string { return f.component + ": " + f.err.Error() }

func (f *failure) Unwrap() error { return f.err }
