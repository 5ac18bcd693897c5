package database

import "context"

// Server is a database that others use at the same time.
type Server interface {
	Database
	// Session opens a connection for the caller alone.
	Session(ctx context.Context) (Session, error)
}

// Session is one connection. It is never replaced or reset, so its locks last until it is closed or lost.
type Session interface {
	// Exec runs statements as they are written.
	Exec(ctx context.Context, sql string) error
	// Texts returns the one column of text that a query gives.
	Texts(ctx context.Context, sql string) ([]string, error)
	Close() error
}
