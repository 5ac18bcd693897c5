package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/vector"
)

// cursor reads on a connection of its own.
type cursor struct {
	*statement
	query database.Select
	// indexes holds the place in the result of each column to read.
	indexes []int32
	rows    int64
	atEnd   bool
}

// Prepare implements database.Database.
func (d *Database) Prepare(query database.Select) (database.Cursor, error) {
	// A read-only connection could not tidy away the log of a file that is in WAL mode.
	c, err := openConn(d.path, lib.SQLITE_OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	var s *statement
	if err = c.exec("PRAGMA query_only = ON"); err == nil {
		s, err = c.prepare(selectText(query))
	}
	if err != nil {
		c.close()
		return nil, err
	}
	cur := &cursor{statement: s, query: query}
	if err := cur.findColumns(); err != nil {
		_ = cur.Close()
		return nil, err
	}
	return cur, nil
}

func selectText(query database.Select) string {
	from, list := quoteName(query.Table), "*"
	if query.SQL != "" {
		if !query.Narrowed && len(query.Keys) == 0 {
			return query.SQL
		}
		from = "(" + strings.TrimRight(query.SQL, "; \t\r\n") + "\n)"
	}
	if query.Narrowed {
		if list = quoteNames(query.Columns, "", ", "); list == "" {
			list = "1"
		}
	}
	text := "SELECT " + list + " FROM " + from
	if len(query.Keys) > 0 {
		text += " WHERE " + quoteNames(query.Keys, " = ?", " AND ")
	}
	return text
}

func (c *cursor) findColumns() error {
	names := make([]string, lib.Xsqlite3_column_count(c.tls, c.handle))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_column_name(c.tls, c.handle, int32(i)))
	}
	for _, wanted := range c.query.Columns {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		if i < 0 {
			return fmt.Errorf("%s has no column %q", c.source(), wanted)
		}
		c.indexes = append(c.indexes, int32(i))
	}
	return nil
}

func (c *cursor) source() string {
	if c.query.SQL != "" {
		return c.path + ": the query"
	}
	return c.path + ": table " + c.query.Table
}

func (c *cursor) Execute(keys []*vector.Vector, row int) error {
	c.reset()
	c.rows, c.atEnd = 0, false
	for i, key := range keys {
		// A column that stores numbers converts the text; one that stores text needs it as it was written.
		if err := c.bind(i, key, row, key.Storage == vector.Wide); err != nil {
			return fmt.Errorf("%s, column %s: %w", c.source(), c.query.Keys[i], err)
		}
	}
	return nil
}

func (c *cursor) Read(ctx context.Context, into []*vector.Vector, limit int) (rows int, err error) {
	// Room grows with the rows that come, since limit may be far more than there are.
	const firstRoom = 1024
	room := min(limit, firstRoom)
	for _, v := range into {
		v.Reset(room)
	}
	err = c.interruptible(ctx, func() error {
		for rows < limit && !c.atEnd && !anyFull(into) {
			if rows == room {
				room = min(limit, 2*room)
				resize(into, room)
			}
			more, err := c.step()
			if c.atEnd = !more; more {
				err = c.readRow(into, rows)
				rows++
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	resize(into, rows)
	return rows, err
}

func resize(vectors []*vector.Vector, rows int) {
	for _, v := range vectors {
		v.Resize(rows)
	}
}

// anyFull reports whether a vector may lack room for one more value. SQLite's largest is under 1 GB.
func anyFull(vectors []*vector.Vector) bool {
	return slices.ContainsFunc(vectors, func(v *vector.Vector) bool { return len(v.Data) > vector.MaxData/2 })
}

func (c *cursor) readRow(into []*vector.Vector, row int) error {
	c.rows++
	for i, v := range into {
		if err := c.read(c.indexes[i], v, row); err != nil {
			return fmt.Errorf("%s, row %d, column %s: %w", c.source(), c.rows, c.query.Columns[i], err)
		}
	}
	return nil
}

func (c *cursor) Close() error {
	c.statement.close()
	c.conn.close()
	return nil
}
