package sqlite

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

func TestOnlyCommittedRowsAreSeenAndKept(t *testing.T) {
	db, v := newDatabase(t, ""), vectorOf(t, "DT_I4", "1", "2")
	l := startLoad(t, db, columnV(v))
	must(t, insert(t, l, v))
	wantValues(t, seen(t, db, "SELECT v FROM t"))
	must(t, l.Commit())
	must(t, insert(t, l, vectorOf(t, "DT_I4", "3")))
	wantValues(t, seen(t, db, "SELECT v FROM t"), "1", "2")
	must(t, l.Close())
	must(t, load(t, db, columnV(v), vectorOf(t, "DT_I4", "4")))
	wantValues(t, seen(t, db, "SELECT v FROM t"), "1", "2", "4")
}

func TestOnlySelectedRowsAreInserted(t *testing.T) {
	db, v := newDatabase(t, ""), vectorOf(t, "DT_I4", "1", "2", "3")
	l := startLoad(t, db, columnV(v))
	must(t, l.Insert(t.Context(), []*vector.Vector{v}, vector.Rows{0, 2}))
	must(t, l.Finish(t.Context()))
	wantValues(t, seen(t, db, "SELECT v FROM t"), "1", "3")
}

const (
	indexedTable = `CREATE TABLE t (v INTEGER UNIQUE); CREATE INDEX "by ""v""" ON t (v DESC) WHERE v > 0; CREATE UNIQUE INDEX guard ON t (-v)`
	listIndexes  = "SELECT sql FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL ORDER BY name"
)

func TestIndexesAreBackHoweverALoadEnds(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	endings := map[string]func(*testing.T, database.Loader){
		"finished": func(t *testing.T, l database.Loader) { must(t, l.Finish(t.Context())) },
		"failed": func(t *testing.T, l database.Loader) {
			wantError(t, insert(t, l, vectorOf(t, "DT_I4", "1")), "UNIQUE constraint failed")
		},
		"cancelled while inserting": func(t *testing.T, l database.Loader) {
			wantError(t, l.Insert(cancelled, []*vector.Vector{vectorOf(t, "DT_I4", "9")}, vector.Rows{0}), "canceled")
		},
		"cancelled while finishing": func(t *testing.T, l database.Loader) { wantError(t, l.Finish(cancelled), "canceled") },
	}
	for name, end := range endings {
		for _, commits := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				db, v := newDatabase(t, indexedTable), vectorOf(t, "DT_I4", "1", "2")
				before, target := seen(t, db, listIndexes), columnV(v)
				target.RebuildIndexes = true
				l := startLoad(t, db, target)
				must(t, insert(t, l, v))
				if commits {
					must(t, l.Commit())
					wantValues(t, seen(t, db, listIndexes), "CREATE UNIQUE INDEX guard ON t (-v)")
				}
				end(t, l)
				must(t, l.Close())
				wantValues(t, seen(t, db, listIndexes), before...)
				wantValues(t, seen(t, db, "PRAGMA integrity_check"), "ok")
				if rows := seen(t, db, "SELECT v FROM t"); commits || name == "finished" {
					wantValues(t, rows, "1", "2")
				} else {
					wantValues(t, rows)
				}
			})
		}
	}
}

func TestATableIsCreatedWithAllItsIndexesOrNotAtAll(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE other (v); CREATE INDEX taken ON other (v)")
	target := columnV(vectorOf(t, "DT_I4"))
	target.Table.Indexes = []model.Index{{Name: "taken", Columns: []string{"v"}}}
	_, err := db.Load(t.Context(), target)
	wantError(t, err, "index taken already exists")

	target.Table.Indexes = []model.Index{{Name: "free", Columns: []string{"v"}, Unique: true}}
	startLoad(t, db, target)
	wantValues(t, seen(t, db, `SELECT name, "unique" FROM pragma_index_list('t')`), "free|1")
}

func TestNamesStayNames(t *testing.T) {
	for _, name := range []string{`a"b`, `it's`, `x"); DROP TABLE kept; --`, "select", "a.b [c]", "größe ?"} {
		db, v := newDatabase(t, "CREATE TABLE kept (v)"), vectorOf(t, "DT_I4", "7")
		table := model.Table{Name: name, Columns: []model.TableColumn{{Name: name, Type: v.Type}}, Indexes: []model.Index{{Name: name + name, Columns: []string{name}}}}
		must(t, load(t, db, database.Target{Table: table, Columns: []string{name}, RebuildIndexes: true}, v))
		c := prepare(t, db, database.Select{Query: model.Query{Table: name, Narrowed: true}, Columns: []string{name}, Keys: []string{name}})
		must(t, c.Execute([]*vector.Vector{v}, 0))
		wantValues(t, readAll(t, c, "DT_I4"), "7")
		wantValues(t, seen(t, db, "SELECT name FROM sqlite_schema"), "kept", name, name+name)
	}
}

func TestColumnsMatchInAnyLetterCaseButPreferTheirOwn(t *testing.T) {
	db, v := newDatabase(t, `CREATE TABLE t ("É", "é", "Größe Ü")`), vectorOf(t, "DT_I4", "7")
	for _, name := range []string{"é", "größe ü"} {
		must(t, load(t, db, database.Target{Table: model.Table{Name: "T"}, Columns: []string{name}}, v))
	}
	wantValues(t, seen(t, db, "SELECT * FROM t"), "|7|", "||7")
}

func TestLoadNamesAMissingColumn(t *testing.T) {
	_, err := newDatabase(t, "CREATE TABLE t (a, b)").Load(t.Context(), columnV(vectorOf(t, "DT_I4")))
	wantError(t, err, `test.db: table t has no column "v"; it has a, b`)
}

func TestAFullDatabaseIsAnErrorThatKeepsWhatWasCommitted(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (v TEXT); CREATE INDEX by_v ON t (v); PRAGMA max_page_count = 20")
	v := vectorOf(t, "DT_NTEXT", slices.Repeat([]string{strings.Repeat("x", 1000)}, 200)...)
	target := columnV(v)
	target.RebuildIndexes = true
	l := startLoad(t, db, target)
	must(t, errors.Join(insert(t, l, vectorOf(t, "DT_NTEXT", "first")), l.Commit()))
	wantError(t, insert(t, l, v), "test.db: database or disk is full (table t, row ")
	must(t, l.Close())
	wantValues(t, seen(t, db, "SELECT v FROM t INDEXED BY by_v"), "first")
}
