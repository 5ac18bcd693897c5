package database

import "github.com/ssistune/ssistune/internal/model"

// Product is a kind of database.
type Product uint8

// The products.
const (
	SQLite Product = iota
	PostgreSQL
	SQLServer
)

func (p Product) String() string { return [...]string{"SQLite", "PostgreSQL", "SQL Server"}[p] }

// Dialect spells SQL for one product. It needs no connection.
type Dialect interface {
	Product() Product
	// QuoteName makes any text the name of one column or index.
	QuoteName(name string) string
	// QuoteTable spells a table as a user or a package names it, with any schema, so that it stays a name.
	QuoteTable(name string) string
	// Declaration returns the column type that holds every value of t.
	Declaration(t model.Type) string
}
