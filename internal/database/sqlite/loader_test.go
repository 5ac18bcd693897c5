package sqlite

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/model"
)

const (
	indexedTable = `CREATE TABLE t (v INTEGER UNIQUE); CREATE INDEX "by ""v""" ON t (v DESC) WHERE v > 0; CREATE UNIQUE INDEX guard ON t (-v)`
	listIndexes  = "SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL ORDER BY name"
)

func TestAnIndexIsRebuiltAsItWas(t *testing.T) {
	db, v := newDatabase(t, indexedTable), dbtest.Vector(t, "DT_I4", "1", "2")
	before, target := seen(t, db, listIndexes), dbtest.ColumnV(v)
	target.RebuildIndexes = true
	dbtest.Must(t, dbtest.Load(t, db, target, v))
	dbtest.WantValues(t, seen(t, db, listIndexes), before...)
	dbtest.WantValues(t, seen(t, db, "PRAGMA integrity_check"), "ok")
}

func TestATableIsCreatedWithAllItsIndexesOrNotAtAll(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE other (v); CREATE INDEX taken ON other (v)")
	target := dbtest.ColumnV(dbtest.Vector(t, "DT_I4"))
	target.Table.Indexes = []model.Index{{Name: "taken", Columns: []string{"v"}}}
	_, err := db.Load(t.Context(), target)
	dbtest.WantError(t, err, "index taken already exists")

	target.Table.Indexes = []model.Index{{Name: "free", Columns: []string{"v"}, Unique: true}}
	dbtest.StartLoad(t, db, target)
	dbtest.WantValues(t, seen(t, db, `SELECT name, "unique" FROM pragma_index_list('t')`), "free|1")
}

func TestColumnsMatchInAnyLetterCaseButPreferTheirOwn(t *testing.T) {
	db, v := newDatabase(t, `CREATE TABLE t ("É", "é", "Größe Ü")`), dbtest.Vector(t, "DT_I4", "7")
	for _, name := range []string{"é", "größe ü"} {
		dbtest.Must(t, dbtest.Load(t, db, database.Target{Table: model.Table{Name: "T"}, Columns: []string{name}}, v))
	}
	dbtest.WantValues(t, seen(t, db, "SELECT * FROM t"), "|7|", "||7")
}

func TestAFullDatabaseIsAnErrorThatKeepsWhatWasCommitted(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (v TEXT); CREATE INDEX by_v ON t (v); PRAGMA max_page_count = 20")
	v := dbtest.Vector(t, "DT_NTEXT", slices.Repeat([]string{strings.Repeat("x", 1000)}, 200)...)
	target := dbtest.ColumnV(v)
	target.RebuildIndexes = true
	l := dbtest.StartLoad(t, db, target)
	dbtest.Must(t, errors.Join(dbtest.Insert(t, l, dbtest.Vector(t, "DT_NTEXT", "first")), l.Commit()))
	dbtest.WantError(t, dbtest.Insert(t, l, v), "test.db: database or disk is full (table t, row ")
	dbtest.Must(t, l.Close())
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t INDEXED BY by_v"), "first")
}
