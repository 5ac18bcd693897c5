package sqlite

import (
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

// Product implements database.Dialect.
func (*Database) Product() database.Product { return database.SQLite }

// QuoteName implements database.Dialect.
func (*Database) QuoteName(name string) string { return quoteName(name) }

// QuoteTable implements database.Dialect. A dot is a part of the name, since a file has no schemas.
func (*Database) QuoteTable(name string) string { return quoteName(name) }

// Declaration implements database.Dialect.
func (*Database) Declaration(t model.Type) string { return declaration(t) }
