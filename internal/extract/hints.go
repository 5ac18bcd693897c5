package extract

import (
	"errors"
	"fmt"

	"github.com/ssistune/ssistune/internal/database"
)

var errSampleFlatters = errors.New("only the first rows of the table are read, which would flatter a plan that starts fast")

func (r *rewriter) hintFirstRows() error {
	switch {
	case !r.is(database.SQLServer):
		return fmt.Errorf("%s has no OPTION (FAST n)", r.Product())
	case r.source.MaxRows > 0:
		return errSampleFlatters
	}
	r.hints = append(r.hints, fmt.Sprintf("FAST %d", r.source.FastFirstRows))
	return nil
}

func (r *rewriter) limitParallelism() error {
	switch {
	case r.is(database.SQLite):
		return errors.New("SQLite runs a query on one thread")
	case r.source.MaxRows > 0:
		return errSampleFlatters
	case r.is(database.SQLServer):
		r.hints = append(r.hints, fmt.Sprintf("MAXDOP %d", r.source.MaxDOP))
	default:
		r.source.MaxProcesses = r.source.MaxDOP
	}
	return nil
}
