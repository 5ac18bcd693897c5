package databasetest

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// rig is a database, and the name of a table that does not exist yet and is dropped with the test.
type rig struct {
	database.Database
	t     *testing.T
	table string
}

// onEach runs a test on every product. -run /SQLServer picks one.
func onEach(t *testing.T, test func(*testing.T, rig)) {
	for _, product := range []database.Product{database.SQLite, database.PostgreSQL, database.SQLServer} {
		t.Run(strings.ReplaceAll(product.String(), " ", ""), func(t *testing.T) {
			db, err := connect.Open(dsnOf(t, product))
			Must(t, err)
			t.Cleanup(func() { Must(t, db.Close()) })
			test(t, newRig(t, db))
		})
	}
}

func dsnOf(t *testing.T, product database.Product) string {
	switch dsn := os.Getenv("SSISTUNE_TEST_SQLSERVER"); {
	case product == database.SQLite:
		return connect.SQLiteDSN(filepath.Join(t.TempDir(), "test.db"))
	case product == database.PostgreSQL:
		return pgtest.DSN(t)
	case dsn == "":
		t.Skip("SSISTUNE_TEST_SQLSERVER names no SQL Server")
		return ""
	default:
		return dsn
	}
}

func newRig(t *testing.T, db database.Database) rig {
	return rig{db, t, ""}.named("conformance_" + strings.ToLower(rand.Text()[:12]))
}

func (r rig) named(table string) rig {
	r.table = table
	r.t.Cleanup(func() { Must(r.t, r.Exec(context.Background(), "DROP TABLE IF EXISTS "+r.QuoteTable(table))) })
	return r
}

// run gives a subtest a table of its own.
func (r rig) run(name string, test func(*testing.T, rig)) {
	r.t.Run(name, func(t *testing.T) { test(t, newRig(t, r.Database)) })
}

// bothWays runs a test with fast load and without.
func (r rig) bothWays(test func(t *testing.T, r rig, rowByRow bool)) {
	r.run("fast load", func(t *testing.T, r rig) { test(t, r, false) })
	r.run("row by row", func(t *testing.T, r rig) { test(t, r, true) })
}

// sql puts the table's name in the place of each {t}.
func (r rig) sql(text string) string { return strings.ReplaceAll(text, "{t}", r.table) }

func (r rig) exec(text string) {
	r.t.Helper()
	Must(r.t, r.Exec(r.t.Context(), r.sql(text)))
}

// target loads columns v and then k, as far as there are vectors.
func (r rig) target(rowByRow bool, vectors ...*vector.Vector) database.Target {
	target := database.Target{
		Table: model.Table{Name: r.table}, Columns: []string{"v", "k"}[:len(vectors)], RowByRow: rowByRow,
		Options: model.LoadOptions{CheckConstraints: true, KeepNulls: true},
	}
	for i, v := range vectors {
		target.Table.Columns = append(target.Table.Columns, model.TableColumn{Name: target.Columns[i], Type: v.Type})
	}
	return target
}

// selectV reads column v of a query, or else of the table.
func (r rig) selectV(text string) database.Select {
	return database.Select{Query: model.Query{Table: r.table, SQL: r.sql(text)}, Columns: []string{"v"}}
}

// values returns column v of a query, and leaves no lock behind.
func (r rig) values(text, typeName string) []string {
	r.t.Helper()
	c, err := r.Prepare(r.selectV(text))
	Must(r.t, err)
	defer c.Close()
	return ReadAll(r.t, c, typeName)
}

func (r rig) wantNumbers(want ...string) {
	r.t.Helper()
	WantValues(r.t, r.values("SELECT v FROM {t} ORDER BY v", "DT_I4"), want...)
}

// counting returns the numbers from 0.
func counting(rows int) *vector.Vector {
	v := vector.New(model.Type{Kind: model.I4})
	v.Reset(rows)
	for row := range rows {
		v.Ints[row] = int64(row)
	}
	return v
}
