package sqlite

import (
	"path/filepath"
	"strings"
	"testing"

	lib "modernc.org/sqlite/lib"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
)

// newDatabase returns a database in which some statements have run.
func newDatabase(t *testing.T, sql string) *Database {
	t.Helper()
	db := New(filepath.Join(t.TempDir(), "test.db"))
	t.Cleanup(func() { dbtest.Must(t, db.Close()) })
	dbtest.Must(t, db.Exec(t.Context(), sql))
	return db
}

// seen returns what another connection finds, with a row's values joined by "|".
func seen(t *testing.T, db *Database, sql string) (rows []string) {
	t.Helper()
	c, err := openConn(db.path, lib.SQLITE_OPEN_READWRITE)
	dbtest.Must(t, err)
	defer c.close()
	found, err := c.query(sql)
	dbtest.Must(t, err)
	for _, row := range found {
		rows = append(rows, strings.Join(row, "|"))
	}
	return rows
}
