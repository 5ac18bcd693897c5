package sqlserver

import (
	"database/sql/driver"
	"errors"
	"io"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
)

// statement is SQL with the values of its parameters, which are named @p1 and so on.
type statement struct {
	sql string
	// declarations gives each parameter its type. The driver's own would change with the length of each
	// value, and so make the server compile the statement again and again.
	declarations []string
	values       []driver.Value
}

func (c *conn) prepare(s statement) (*mssql.Stmt, []driver.NamedValue, error) {
	var arguments []driver.NamedValue
	if len(s.values) > 0 {
		for i, value := range append([]driver.Value{s.sql, strings.Join(s.declarations, ", ")}, s.values...) {
			arguments = append(arguments, driver.NamedValue{Ordinal: i + 1, Value: value})
		}
		s.sql = "sp_executesql"
	}
	prepared, err := c.driver.PrepareContext(c.life, s.sql)
	if err != nil {
		return nil, nil, err
	}
	return prepared.(*mssql.Stmt), arguments, nil
}

func (c *conn) exec(sql string) error {
	_, err := c.change(statement{sql: sql})
	return err
}

// change runs a statement, and returns how many rows it changed.
func (c *conn) change(s statement) (int64, error) {
	prepared, arguments, err := c.prepare(s)
	if err != nil {
		return 0, err
	}
	result, err := prepared.ExecContext(c.life, arguments)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *conn) query(s statement) (*mssql.Rows, error) {
	prepared, arguments, err := c.prepare(s)
	if err != nil {
		return nil, err
	}
	rows, err := prepared.QueryContext(c.life, arguments)
	if err != nil {
		return nil, err
	}
	return rows.(*mssql.Rows), nil
}

// all reads a small result whole.
func (c *conn) all(sql string) (columns []column, rows [][]driver.Value, err error) {
	result, err := c.query(statement{sql: sql})
	if err != nil {
		return nil, nil, err
	}
	columns = columnsOf(result)
	for {
		row := make([]driver.Value, len(columns))
		if err := result.Next(row); errors.Is(err, io.EOF) {
			return columns, rows, result.Close()
		} else if err != nil {
			_ = result.Close()
			return nil, nil, err
		}
		rows = append(rows, row)
	}
}
