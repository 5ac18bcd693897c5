package sqlite

import (
	"strconv"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

const pairs = "CREATE TABLE t (k INTEGER, V TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd')"

func TestAKeyFindsOnlyItsOwnValue(t *testing.T) {
	for _, test := range []struct{ declared, stored, typeName, key, matches string }{
		{"", "19.99", "DT_NUMERIC(15,2)", "19.99", "1"},
		{"NUMERIC", "0.1", "DT_NUMERIC(38,20)", "0.10000000000000000001", "0"},
		{"INTEGER", "7", "DT_WSTR(3)", "007", "0"},
	} {
		db := newDatabase(t, "CREATE TABLE t (v "+test.declared+"); INSERT INTO t VALUES ("+test.stored+")")
		query := dbtest.SelectV("")
		query.Keys = query.Columns
		c := dbtest.Prepare(t, db, query)
		dbtest.Must(t, c.Execute([]*vector.Vector{dbtest.Vector(t, test.typeName, test.key)}, 0))
		if got := dbtest.ReadAll(t, c, test.typeName); strconv.Itoa(len(got)) != test.matches {
			t.Errorf("%s in a %s column: got %q, want %s matches", test.key, test.declared, got, test.matches)
		}
	}
}

func TestPrepareNamesTheCause(t *testing.T) {
	db := newDatabase(t, pairs)
	for want, query := range map[string]database.Select{
		"no such table: gone":                    {Query: model.Query{Table: "gone"}},
		`table t has no column "a"; it has k, V`: {Query: model.Query{Table: "t"}, Columns: []string{"a"}},
		`the query has no column "v"`:            dbtest.SelectV("SELECT k FROM t"),
		`no such column: "w"`:                    dbtest.SelectV(`SELECT "w" AS v FROM t`),
		"the query has a parameter":              dbtest.SelectV("SELECT v FROM t WHERE k = ?"),
		"a query must be exactly one statement":  dbtest.SelectV("SELECT v FROM t; SELECT 2"),
	} {
		_, err := db.Prepare(query)
		dbtest.WantError(t, err, "test.db: "+want)
	}
}

func TestAQueryCannotWrite(t *testing.T) {
	db := newDatabase(t, pairs)
	_, err := dbtest.Read(t, dbtest.Prepare(t, db, dbtest.SelectV("DELETE FROM t RETURNING v")), "DT_WSTR(1)", 10)
	dbtest.WantError(t, err, "readonly")
	dbtest.WantValues(t, seen(t, db, "SELECT count(*) FROM t"), "4")
}

func TestASourceDoesNotSeeTheRowsThatItsDestinationCommits(t *testing.T) {
	db := newDatabase(t, pairs)
	dbtest.Must(t, db.Close())
	c, l := dbtest.Prepare(t, db, dbtest.SelectV("")), dbtest.StartLoad(t, db, dbtest.ColumnV(dbtest.Vector(t, "DT_WSTR(1)")))
	for range 10 {
		values, err := dbtest.Read(t, c, "DT_WSTR(1)", 1)
		dbtest.Must(t, err)
		dbtest.Must(t, dbtest.Insert(t, l, dbtest.Vector(t, "DT_WSTR(1)", values...)))
		dbtest.Must(t, l.Commit())
	}
	dbtest.WantValues(t, seen(t, db, "SELECT group_concat(v, '') FROM t"), "abcdabcd")
}
