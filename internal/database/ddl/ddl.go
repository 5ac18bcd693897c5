// Package ddl spells the statements that give a table on a server its layout. It runs none of them.
package ddl

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
)

// Table is a table that is to be created for a load.
type Table struct {
	database.Dialect
	model.Table
	// Streams is how many connections will load it, and so how many partitions a partitioned table has.
	Streams int
}

// Create returns the statements that create the table, empty and with its indexes.
func (t Table) Create() []string {
	name, columns := t.QuoteTable(t.Name), t.columns()
	statements := []string{fmt.Sprintf("CREATE TABLE %s (%s)%s", name, columns, t.compression())}
	switch t.Layout {
	case model.Partitioned:
		statements = t.createPartitioned(name, columns)
	case model.Clustered:
		statements = append(statements, fmt.Sprintf("CREATE CLUSTERED INDEX [by_key] ON %s (%s)%s", name, t.names(t.Key), t.compression()))
	case model.Columnstore:
		statements = append(statements, "CREATE CLUSTERED COLUMNSTORE INDEX [by_column] ON "+name)
	}
	if t.Product() == database.SQLServer && t.Streams > 1 && t.Layout != model.Partitioned {
		// The first stream to hold 5,000 locks would otherwise take the table, and the others would wait for its commit.
		statements = append(statements, "ALTER TABLE "+name+" SET (LOCK_ESCALATION = DISABLE)")
	}
	return append(statements, t.createIndexes(name, t.QuoteName)...)
}

func (t Table) columns() string {
	var parts []string
	for _, column := range t.Columns {
		parts = append(parts, t.QuoteName(column.Name)+" "+t.Declaration(column.Type)+" NULL")
	}
	if t.Layout == model.Partitioned && t.Product() == database.SQLServer {
		parts = append(parts, fmt.Sprintf("%s AS %s PERSISTED", partitionColumn, t.partitionNumber()))
	}
	for i, name := range t.NotNegative {
		check := fmt.Sprintf("CHECK (%s >= 0)", t.QuoteName(name))
		if t.Product() == database.PostgreSQL {
			// A partition must have its table's constraints by name. SQL Server's names must instead be unique in the schema.
			check = fmt.Sprintf("CONSTRAINT not_negative_%d %s", i, check)
		}
		parts = append(parts, check)
	}
	return strings.Join(parts, ", ")
}

func (t Table) createIndexes(on string, name func(string) string) (statements []string) {
	included := ""
	if t.Layout == model.Partitioned && t.Product() == database.SQLServer {
		// An index on a partitioned table holds the partitioning column, so one that is switched in must too.
		included = " INCLUDE (" + partitionColumn + ")"
	}
	for _, index := range t.Indexes {
		kind := "INDEX"
		if index.Unique {
			kind = "UNIQUE INDEX"
		}
		statements = append(statements, fmt.Sprintf("CREATE %s %s ON %s (%s)%s", kind, name(index.Name), on, t.names(index.Columns), included))
	}
	return statements
}

func (t Table) compression() string {
	return [...]string{"", " WITH (DATA_COMPRESSION = ROW)", " WITH (DATA_COMPRESSION = PAGE)"}[t.Compression]
}

func (t Table) names(columns []string) string {
	quoted := make([]string, len(columns))
	for i, name := range columns {
		quoted[i] = t.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}
