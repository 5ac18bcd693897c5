package vector

import "context"

// Reader is a series of rows, such as those of a query or of a file.
type Reader interface {
	// Read fills a vector for each column with up to limit rows, and returns how many: none at the end.
	Read(ctx context.Context, into []*Vector, limit int) (int, error)
	Close() error
}
