package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/ssistune/ssistune/internal/model"
)

// table is what the loads into one table share.
type table struct {
	quoted string

	mu    sync.Mutex
	loads int
	// rebuild says that a load wants the indexes dropped, and that none has done it yet.
	rebuild bool
	dropped []index
}

func (d *Database) table(name string) *table {
	d.tablesLock.Lock()
	defer d.tablesLock.Unlock()
	quoted := d.QuoteTable(name)
	if d.tables[quoted] == nil {
		d.tables[quoted] = &table{quoted: quoted}
	}
	return d.tables[quoted]
}

// createIfMissing creates the table with all its indexes, or not at all.
func (t *table) createIfMissing(ctx context.Context, c *conn, definition model.Table) error {
	if err := checkNames(tableParts(definition.Name)...); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if exists, err := c.exists(ctx, t.quoted); exists || err != nil {
		return err
	}
	if len(definition.Columns) == 0 {
		return fmt.Errorf("there is no table %s", t.quoted)
	}
	var columns []string
	var tooLong error
	for _, column := range definition.Columns {
		columns = append(columns, quoteName(column.Name)+" "+Dialect{}.Declaration(column.Type))
		tooLong = cmp.Or(tooLong, checkNames(column.Name))
	}
	if tooLong != nil {
		return tooLong
	}
	sql := fmt.Sprintf("CREATE TABLE %s (%s)", t.quoted, strings.Join(columns, ", "))
	for _, index := range definition.Indexes {
		sql += ";CREATE "
		if index.Unique {
			sql += "UNIQUE "
		}
		// The server finds a free name in the place of one that it would cut.
		name := quoteName(index.Name)
		if checkNames(index.Name) != nil {
			name = ""
		}
		sql += fmt.Sprintf("INDEX %s ON %s (%s)", name, t.quoted, quoteNames(index.Columns, ", "))
	}
	return c.exec(ctx, sql)
}

func (t *table) join(rebuild bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.loads++
	t.rebuild = t.rebuild || rebuild
}

// leave hands the dropped indexes to the last load.
func (t *table) leave() (dropped []index) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loads--; t.loads == 0 {
		dropped, t.dropped, t.rebuild = t.dropped, nil, false
	}
	return dropped
}
