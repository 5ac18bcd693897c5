package engine_test

import (
	"fmt"
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

func (r *rig) query(name string, q model.Query, list string) design.Stream {
	q.Connection = db
	return r.flow.Source(name, model.DatabaseSource{Query: q}, columns(list))
}

// load ends a stream in a table of its columns.
func load(s design.Stream, table string) {
	s.Into("Load "+table, design.FastLoad(db, model.Table{Name: table, Columns: s.Columns()}), design.Names(s.Columns())...)
}

func TestValuesComeBackFromATableExactly(t *testing.T) {
	const list = "i:i8 u:ui8 small:numeric(9,2) large:numeric(38,10) cy:cy f:r8 f4:r4 b:bool d:dbdate ts:dbtimestamp2(7) s:wstr(12) raw:bytes(4) id:guid"
	rows := []string{
		`-9223372036854775808,18446744073709551615,1234567.89,1234567890123456789012345678.0123456789,922337203685477.5807,0.1,0.1,True,2024-02-29,2024-02-29 23:59:59.1234567,"l'été, ""x""",00FF,{00112233-4455-6677-8899-AABBCCDDEEFF}`,
		`,,,,,,,,,,,,`,
	}
	r := newRig(t)
	load(r.read(list, rows...), "t")
	r.nextFlow("Back")
	r.write(r.query("Read", model.Query{Table: "t"}, list), "out")
	r.run()
	r.wantFile("out", rows...)
	r.wantSelected("SELECT large FROM t WHERE b", "1234567890123456789012345678.0123456789")
}

func TestADatabaseSourceReadsColumnsByName(t *testing.T) {
	for name, c := range map[string]struct {
		source model.DatabaseSource
		want   []string
	}{
		"table":          {model.DatabaseSource{Query: model.Query{Table: "t"}}, []string{"a,1", ",2", "c,3"}},
		"narrowed table": {model.DatabaseSource{Query: model.Query{Table: "t", Narrowed: true}}, []string{"a,1", ",2", "c,3"}},
		"query":          {model.DatabaseSource{Query: model.Query{SQL: "SELECT * FROM t WHERE n > 1 ORDER BY n DESC"}}, []string{"c,3", ",2"}},
		"narrowed query": {model.DatabaseSource{Query: model.Query{SQL: "SELECT * FROM t WHERE n > 2;", Narrowed: true}}, []string{"c,3"}},
		"first rows":     {model.DatabaseSource{Query: model.Query{Table: "t"}, MaxRows: 2}, []string{"a,1", ",2"}},
		"no rows":        {model.DatabaseSource{Query: model.Query{SQL: "SELECT * FROM t WHERE n > 3"}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sql("CREATE TABLE t (n, unused, s); INSERT INTO t VALUES (1, 0, 'a'), (2, 0, NULL), (3, 0, 'c')")
			c.source.Connection = db
			r.write(r.flow.Source("Read", c.source, columns("s:wstr(1) n:i4")), "out")
			r.run()
			r.wantFile("out", c.want...)
		})
	}
}

func TestADatabaseSourceSaysWhatItCannotRead(t *testing.T) {
	for list, want := range map[string]string{
		"gone:i4": `Flow: Read: test.db: table t has no column "gone"`,
		"n:i1":    `Flow: Read: test.db: table t, row 2, column n: "300" is out of range (DT_I1)`,
	} {
		r := newRig(t)
		r.sql("CREATE TABLE t (n); INSERT INTO t VALUES (1), (300)")
		r.write(r.query("Read", model.Query{Table: "t"}, list), "out")
		r.fails(want)
		r.wantFolder("test.db")
	}
}

func TestAFlowCanAppendToTheTableThatItReads(t *testing.T) {
	r := newRig(t)
	r.sql("CREATE TABLE t (n INTEGER); WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s LIMIT 200) INSERT INTO t SELECT n FROM s")
	r.settings().DefaultBufferMaxRows, r.settings().RunInOptimizedMode = 1, false
	spec := design.FastLoad(db, model.Table{Name: "t"})
	spec.MaxInsertCommitSize = 100
	r.query("Read", model.Query{Table: "t"}, "n:i4").Derive("Widen", derived("wide", "wstr(4000)", `""`)).Into("Load", spec, "n")
	r.run()
	r.wantSelected("SELECT count(*) FROM t", "400")
}

// A row that breaks a constraint takes its batch with it, so the rows that stay show where that began.
func TestBatchesEndAtTheCommitSizeAndWithTheirBuffer(t *testing.T) {
	for _, c := range []struct {
		fastLoad                bool
		commitSize, bad, stayed int
	}{
		{true, 4000, 4000, 0},
		{true, 4000, 4001, 4000},
		{true, 4000, 10_000, 8000},
		{true, 4000, 10_001, 10_000},
		{true, 4000, 14_000, 10_000},
		{true, 4000, 14_001, 14_000},
		{true, 50_000, 14_001, 10_000},
		{true, 0, 14_001, 0},
		{true, model.CommitAtEnd, 14_001, 0},
		{false, 4000, 8, 7},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			r := newRig(t)
			r.sql(fmt.Sprintf("CREATE TABLE t (n INTEGER CHECK (n <> %d))", c.bad))
			r.read("n:i4", numbers(25_000)...).
				Into("Load", model.DatabaseDestination{Connection: db, Table: model.Table{Name: "t"}, FastLoad: c.fastLoad, MaxInsertCommitSize: c.commitSize}, "n")
			r.fails(fmt.Sprintf("Load: test.db: CHECK constraint failed: n <> %d (table t, row %[1]d)", c.bad))
			r.wantSelected("SELECT count(*) || ' up to ' || ifnull(max(n), 0) FROM t", fmt.Sprintf("%d up to %[1]d", c.stayed))
		})
	}
}

func TestAFailureUpstreamRollsBackTheOpenBatchAndKeepsTheIndexes(t *testing.T) {
	for commitSize, stayed := range map[int]string{model.CommitAtEnd: "0", 10_000: "10000"} {
		r := newRig(t)
		r.sql("CREATE TABLE t (n INTEGER); CREATE INDEX by_n ON t (n)")
		r.read("n:i4", append(numbers(15_000), "x")...).
			Into("Load", model.DatabaseDestination{Connection: db, Table: model.Table{Name: "t"}, FastLoad: true, MaxInsertCommitSize: commitSize, RebuildIndexes: true}, "n")
		r.fails("line 15002")
		r.wantSelected("SELECT count(*) FROM t INDEXED BY by_n WHERE n > 0", stayed)
	}
}

func TestTwoDestinationsShareADatabaseHoweverItIsSpelled(t *testing.T) {
	r := newRig(t)
	r.settings().EngineThreads = 1
	split := r.read("n:i4", numbers(21_001)...).Split("Split", design.Case{Name: "Odd", Condition: "n % 2 == 1"})
	load(split[0], "odd")
	r.pkg.Connections = append(r.pkg.Connections, model.Connection{Name: "Same", DSN: "SQLite:" + r.dir + "/./test.db"})
	split[1].Into("Load even", design.FastLoad("Same", model.Table{Name: "even", Columns: columns("n:i4")}), "n")
	r.run()
	r.wantSelected("SELECT count(*) FROM odd UNION ALL SELECT count(*) FROM even", "10501", "10500")
}
