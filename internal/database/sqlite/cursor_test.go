package sqlite

import (
	"strconv"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

const pairs = "CREATE TABLE t (k INTEGER, V TEXT); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (2, 'c'), (NULL, 'd')"

func TestQueriesGiveTheSameRowsWhetherNarrowedOrNot(t *testing.T) {
	db := newDatabase(t, pairs)
	for _, sql := range []string{"", "SELECT * FROM t", "SELECT * FROM t -- all", "SELECT * FROM t ; -- all\n", "WITH u AS (SELECT * FROM t) SELECT * FROM u;;"} {
		for _, narrowed := range []bool{false, true} {
			query := selectV(sql)
			query.Narrowed = narrowed
			wantValues(t, readAll(t, prepare(t, db, query), "DT_WSTR(1)"), "a", "b", "c", "d")
		}
	}
}

func TestReadStopsAtItsLimitAndStaysAtTheEnd(t *testing.T) {
	c := prepare(t, newDatabase(t, ""), selectV("WITH n(v) AS (SELECT 1 UNION ALL SELECT v + 1 FROM n LIMIT 5000) SELECT * FROM n"))
	next := 1
	for _, rows := range []int{3000, 2000, 0, 0} {
		var want []string
		for ; len(want) < rows; next++ {
			want = append(want, strconv.Itoa(next))
		}
		got, err := read(t, c, "DT_I4", 3000)
		must(t, err)
		wantValues(t, got, want...)
	}
}

func TestRowsAreCountedWithoutColumns(t *testing.T) {
	c := prepare(t, newDatabase(t, pairs), database.Select{Query: model.Query{Table: "t", Narrowed: true}})
	if rows, err := c.Read(t.Context(), nil, 10); rows != 4 || err != nil {
		t.Errorf("got %d rows and %v, want 4", rows, err)
	}
}

func TestAKeyedCursorStartsOverForEachKey(t *testing.T) {
	db, keys := newDatabase(t, pairs), vectorOf(t, "DT_I4", "2", "9", null, "1", "2")
	for _, sql := range []string{"", "SELECT * FROM t;"} {
		query := selectV(sql)
		query.Keys = []string{"K"}
		c := prepare(t, db, query)
		for row, want := range [][]string{{"b"}, nil, nil, {"a"}, {"b"}} {
			must(t, c.Execute([]*vector.Vector{keys}, row))
			got, err := read(t, c, "DT_WSTR(1)", 1)
			must(t, err)
			wantValues(t, got, want...)
		}
	}
}

func TestAKeyFindsOnlyItsOwnValue(t *testing.T) {
	for _, test := range []struct{ declared, stored, typeName, key, matches string }{
		{"DECIMAL(15,2)", "19.99", "DT_NUMERIC(15,2)", "19.99", "1"},
		{"", "19.99", "DT_NUMERIC(15,2)", "19.99", "1"},
		{"DECIMAL_TEXT(20,2)", "'1.50'", "DT_NUMERIC(20,2)", "1.5", "1"},
		{"DECIMAL_TEXT(20,0)", "'5'", "DT_UI8", "5", "1"},
		{"DATE", "'2024-02-29'", "DT_DBDATE", "2024-02-29", "1"},
		{"NUMERIC", "0.1", "DT_NUMERIC(38,20)", "0.10000000000000000001", "0"},
		{"INTEGER", "7", "DT_WSTR(3)", "007", "0"},
	} {
		db := newDatabase(t, "CREATE TABLE t (v "+test.declared+"); INSERT INTO t VALUES ("+test.stored+")")
		query := selectV("")
		query.Keys = query.Columns
		c := prepare(t, db, query)
		must(t, c.Execute([]*vector.Vector{vectorOf(t, test.typeName, test.key)}, 0))
		if got := readAll(t, c, test.typeName); strconv.Itoa(len(got)) != test.matches {
			t.Errorf("%s in a %s column: got %q, want %s matches", test.key, test.declared, got, test.matches)
		}
	}
}

func TestPrepareNamesTheCause(t *testing.T) {
	db := newDatabase(t, pairs)
	for want, query := range map[string]database.Select{
		"no such table: gone":                    {Query: model.Query{Table: "gone"}},
		`table t has no column "a"; it has k, V`: {Query: model.Query{Table: "t"}, Columns: []string{"a"}},
		`table t has no column "b"`:              {Query: model.Query{Table: "t", Narrowed: true}, Columns: []string{"b"}},
		`table t has no column "c"`:              {Query: model.Query{Table: "t"}, Keys: []string{"c"}},
		`the query has no column "v"`:            selectV("SELECT k FROM t"),
		`no such column: "w"`:                    selectV(`SELECT "w" AS v FROM t`),
		"the query has a parameter":              selectV("SELECT v FROM t WHERE k = ?"),
		"a query must be exactly one statement":  selectV("SELECT v FROM t; SELECT 2"),
	} {
		_, err := db.Prepare(query)
		wantError(t, err, "test.db: "+want)
	}
}

func TestAQueryCannotWrite(t *testing.T) {
	db := newDatabase(t, pairs)
	_, err := read(t, prepare(t, db, selectV("DELETE FROM t RETURNING v")), "DT_WSTR(1)", 10)
	wantError(t, err, "readonly")
	wantValues(t, seen(t, db, "SELECT count(*) FROM t"), "4")
}

func TestASourceDoesNotSeeTheRowsThatItsDestinationCommits(t *testing.T) {
	db := newDatabase(t, pairs)
	must(t, db.Close())
	c, l := prepare(t, db, selectV("")), startLoad(t, db, columnV(vectorOf(t, "DT_WSTR(1)")))
	for range 10 {
		values, err := read(t, c, "DT_WSTR(1)", 1)
		must(t, err)
		must(t, insert(t, l, vectorOf(t, "DT_WSTR(1)", values...)))
		must(t, l.Commit())
	}
	wantValues(t, seen(t, db, "SELECT group_concat(v, '') FROM t"), "abcdabcd")
}
