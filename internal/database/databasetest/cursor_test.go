package databasetest

import (
	"slices"
	"strconv"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

func (r rig) createPairs() {
	r.exec("CREATE TABLE {t} (k integer, v varchar(9))")
	r.exec("INSERT INTO {t} VALUES (1, 'a'), (2, 'b'), (2, 'b'), (NULL, 'd')")
}

func TestQueriesGiveTheSameRowsWhetherNarrowedOrNot(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		r.createPairs()
		for _, sql := range []string{
			"", "SELECT * FROM {t}", "SELECT * FROM {t} -- all", "SELECT * FROM {t} ; -- all\n", "SELECT * FROM {t} WHERE v <> ';--';",
			"WITH u AS (SELECT * FROM {t}) SELECT * FROM u;",
		} {
			for _, narrowed := range []bool{false, true} {
				r.t.Run(sql, func(t *testing.T) {
					query := r.selectV(sql)
					query.Narrowed = narrowed
					WantValues(t, slices.Sorted(slices.Values(ReadAll(t, Prepare(t, r, query), "DT_WSTR(1)"))), "a", "b", "b", "d")
				})
			}
		}
	})
}

func TestReadStopsAtItsLimitAndStaysAtTheEnd(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		v, next := counting(5000), 0
		Must(t, Load(t, r, r.target(false, v), v))
		c := Prepare(t, r, r.selectV("SELECT v FROM {t} ORDER BY v"))
		for _, rows := range []int{3000, 2000, 0, 0} {
			var want []string
			for ; len(want) < rows; next++ {
				want = append(want, strconv.Itoa(next))
			}
			got, err := Read(t, c, "DT_I4", 3000)
			Must(t, err)
			WantValues(t, got, want...)
		}
	})
}

func TestRowsAreCountedWithoutColumns(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		r.createPairs()
		c := Prepare(t, r, database.Select{Query: model.Query{Table: r.table, Narrowed: true}})
		if rows, err := c.Read(t.Context(), nil, 10); rows != 4 || err != nil {
			t.Errorf("got %d rows and %v, want 4", rows, err)
		}
	})
}

func TestAKeyedCursorStartsOverForEachKey(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		r.createPairs()
		keys := Vector(t, "DT_I8", "2", "9", Null, "1", "4294967297", "2")
		for _, sql := range []string{"", "SELECT * FROM {t};"} {
			query := r.selectV(sql)
			query.Keys = []string{"K"}
			c := Prepare(t, r, query)
			for row, want := range [][]string{{"b"}, nil, nil, {"a"}, nil, {"b"}} {
				Must(t, c.Execute([]*vector.Vector{keys}, row))
				got, err := Read(t, c, "DT_WSTR(1)", 1)
				Must(t, err)
				WantValues(t, got, want...)
			}
		}
	})
}

func TestAKeyFindsOnlyItsOwnValue(t *testing.T) {
	onEach(t, func(_ *testing.T, r rig) {
		for _, test := range []struct{ column, stored, typeName, key, near string }{
			{"DT_NUMERIC(15,2)", "19.99", "DT_NUMERIC(15,2)", "19.99", "19.98"},
			{"DT_NUMERIC(20,2)", "1.50", "DT_NUMERIC(20,2)", "1.5", "15"},
			{"DT_NUMERIC(5,1)", "0.1", "DT_NUMERIC(38,20)", "0.1", "0.10000000000000000001"},
			{"DT_UI8", "5", "DT_UI8", "5", "18446744073709551615"},
			{"DT_DBDATE", "2024-02-29", "DT_DBDATE", "2024-02-29", "2024-03-01"},
			{"DT_WSTR(3)", "é漢c", "DT_WSTR(9)", "é漢c", "é漢cd"},
			{"DT_GUID", "00112233-4455-6677-8899-AABBCCDDEEFF", "DT_GUID", "00112233-4455-6677-8899-AABBCCDDEEFF", "33221100-5544-7766-8899-AABBCCDDEEFF"},
		} {
			r.run(test.near, func(t *testing.T, r rig) {
				v, query := Vector(t, test.column, test.stored), r.selectV("")
				Must(t, Load(t, r, r.target(false, v), v))
				query.Keys = query.Columns
				c := Prepare(t, r, query)
				for matches, key := range []string{test.near, test.key} {
					Must(t, c.Execute([]*vector.Vector{Vector(t, test.typeName, key)}, 0))
					if got := ReadAll(t, c, test.column); len(got) != matches {
						t.Errorf("%s found %q, want %d rows", key, got, matches)
					}
				}
			})
		}
	})
}

func TestPrepareNamesWhatIsMissing(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		r.createPairs()
		for want, query := range map[string]database.Select{
			r.table + "_gone":                {Query: model.Query{Table: r.table + "_gone"}},
			`has no column "a"; it has k, v`: {Query: model.Query{Table: r.table}, Columns: []string{"a"}},
			`has no column "b"`:              {Query: model.Query{Table: r.table, Narrowed: true}, Columns: []string{"b"}},
			`has no column "c"`:              {Query: model.Query{Table: r.table}, Keys: []string{"c"}},
			`has no column "v"`:              r.selectV("SELECT k FROM {t}"),
			"absent":                         r.selectV("SELECT absent AS v FROM {t}"),
		} {
			_, err := r.Prepare(query)
			WantError(t, err, want)
		}
	})
}

func TestACursorClosedEarlyLeavesNoLock(t *testing.T) {
	onEach(t, func(t *testing.T, r rig) {
		v := counting(5000)
		Must(t, Load(t, r, r.target(false, v), v))
		c := Prepare(t, r, r.selectV("SELECT a.v FROM {t} a CROSS JOIN {t} b CROSS JOIN {t} c"))
		_, err := Read(t, c, "DT_I4", 10)
		Must(t, err)
		Must(t, c.Close())
		r.exec("DROP TABLE {t}")
	})
}
