package sqlserver

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

const loadSteps = `^(BEGIN|COMMIT|INSERT|\d+ ROWS|DBCC|ALTER|SET IDENTITY)`

func wantStatements(t *testing.T, server *tdstest.Server, pattern string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, server.Statements(pattern)); diff != "" {
		t.Error(diff)
	}
}

func wantCount(t *testing.T, server *tdstest.Server, want int) {
	t.Helper()
	if _, count := server.Rows("t"); count != want {
		t.Errorf("%d rows are committed, want %d", count, want)
	}
}

func startWithTable(t *testing.T) (*tdstest.Server, *Database) {
	server, db := start(t)
	server.Create("t", "c tinyint")
	return server, db
}

func TestEachBatchIsAStatementAndATransaction(t *testing.T) {
	server, db := startWithTable(t)
	l := begin(t, db, into("dbo.t"))
	check(t, insert(t, l, vectorOf(t, "I4", "1", "2")))
	check(t, l.Insert(t.Context(), []*vector.Vector{vectorOf(t, "I4", "300", "3")}, vector.Rows{1}))
	wantCount(t, server, 0)
	check(t, errors.Join(l.Commit(), l.Commit(), insert(t, l, vectorOf(t, "I4", "4")), l.Finish(t.Context())))
	const bulk = "INSERT BULK [dbo].[t] ([c] tinyint) "
	wantStatements(t, server, loadSteps, "BEGIN", bulk, "3 ROWS", "COMMIT", "BEGIN", bulk, "1 ROWS", "COMMIT")
	wantCount(t, server, 4)
}

func TestOptionsBecomeHints(t *testing.T) {
	for want, options := range map[string]model.LoadOptions{
		"TABLOCK": {TableLock: true}, "CHECK_CONSTRAINTS": {CheckConstraints: true}, "FIRE_TRIGGERS": {FireTriggers: true},
		"KEEP_NULLS": {KeepNulls: true}, "ROWS_PER_BATCH = 7": {RowsPerBatch: 7},
		"ORDER([c] ASC,[a, b] DESC)": {Order: "c asc, [a, b] DESC"}, "ORDER([c)); DROP TABLE t--])": {Order: "c)); DROP TABLE t--"},
	} {
		server, db := startWithTable(t)
		target := into("t")
		target.Options = options
		check(t, load(t, db, target, vectorOf(t, "I4", "1")))
		wantStatements(t, server, "^INSERT", "INSERT BULK [t] ([c] tinyint) WITH ("+want+")")
	}
}

func TestColumnsAreFoundInAnyCaseAndOrder(t *testing.T) {
	server, db := start(t)
	server.Create("t", "id int IDENTITY, [A]]b] tinyint, v sql_variant, C tinyint")
	target := database.Target{Table: model.Table{Name: "t"}, Columns: []string{"c", "a]B"}}
	check(t, load(t, db, target, vectorOf(t, "I4", "1"), vectorOf(t, "I4", "2")))
	if rows, _ := server.Rows("t"); !cmp.Equal(rows, [][]tdstest.Value{{nil, {2}, nil, {1}}}) {
		t.Errorf("stored %v", rows)
	}
	target.Columns = []string{"d"}
	wantError(t, load(t, db, target, vectorOf(t, "I4", "1")), `no column "d"`)
	wantError(t, load(t, db, into("missing"), vectorOf(t, "I4", "1")), "missing", "does not exist")
	wantError(t, load(t, db, into("#t"), vectorOf(t, "I4", "1")), "temporary")
}

func TestKeepIdentity(t *testing.T) {
	server, db := start(t)
	server.Create("t", "c int IDENTITY")
	target := into("t")
	target.Options.KeepIdentity = true
	for _, target.RowByRow = range []bool{false, true} {
		check(t, load(t, db, target, vectorOf(t, "I4", "7")))
	}
	wantStatements(t, server, "^(INSERT|SET IDENTITY)", "INSERT BULK [t] ([c] int) ", "SET IDENTITY_INSERT [t] ON", "INSERT INTO [t] ([c]) VALUES (@p1)")
}

func TestRowByRowSendsOneStatementWithParameters(t *testing.T) {
	server, db := start(t)
	server.Create("t", "a varchar(9), b decimal(9,2), c datetime, d varbinary(2), e uniqueidentifier")
	target := database.Target{Table: model.Table{Name: "t"}, Columns: []string{"a", "b", "c", "d", "e"}, RowByRow: true}
	check(t, load(t, db, target, vectorOf(t, "WSTR(9)", "é';--", ""), vectorOf(t, "I4", "5", null),
		vectorOf(t, "DBTIMESTAMP", "2024-01-02 03:04:05.007", null), vectorOf(t, "BYTES(2)", "4100", null), vectorOf(t, "GUID", someGUID, null)))
	const sql = "INSERT INTO [t] ([a], [b], [c], [d], [e]) VALUES (@p1, @p2, @p3, @p4, @p5)"
	wantStatements(t, server, loadSteps, "BEGIN", sql, sql, "COMMIT")
	var got []string
	for _, request := range server.Requests("^INSERT") {
		got = append(got, request.Declarations)
		for _, value := range request.Parameters {
			if got = append(got, value.Wide()); value == nil {
				got[len(got)-1] = null
			}
		}
	}
	const declared = "@p1 nvarchar(9), @p2 decimal(9,2), @p3 datetime, @p4 varbinary(2), @p5 uniqueidentifier"
	want := []string{declared, "é';--", "5.00", "2024-01-02T03:04:05.007", "A", someGUID[1:37], declared, "", null, null, null, null}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedBatchIsNeverCommittedOrRepeated(t *testing.T) {
	for name, c := range map[string]struct {
		at    string
		reply tdstest.Reply
		value string
		want  []string
	}{
		"refused value": {"^$", tdstest.Reply{}, "300", []string{"row 4, column c", "rolled back"}},
		"constraint":    {"ROWS$", tdstest.Reply{Error: "Violation of PRIMARY KEY.", Number: 2627}, "4", []string{"PRIMARY KEY", "2627", "rolled back"}},
		"ignored rows":  {"ROWS$", tdstest.Reply{Count: 1}, "4", []string{"kept 1 of 2 rows", "rolled back"}},
		"lost at BEGIN": {"BEGIN", tdstest.Reply{Drop: true}, "4", []string{"connection was lost", "rolled back"}},
		"lost at BULK":  {"BULK", tdstest.Reply{Drop: true}, "4", []string{"connection was lost", "rolled back"}},
		"lost at rows":  {"ROWS$", tdstest.Reply{Drop: true}, "4", []string{"connection was lost", "rolled back"}},
		"lost at end":   {"COMMIT", tdstest.Reply{Drop: true}, "4", []string{"connection was lost", "commit of 2 more got no answer"}},
	} {
		t.Run(name, func(t *testing.T) {
			server, db := startWithTable(t)
			l := begin(t, db, into("t"))
			check(t, errors.Join(insert(t, l, vectorOf(t, "I4", "1", "2")), l.Commit()))
			server.Answer(c.at, c.reply)
			_ = insert(t, l, vectorOf(t, "I4", "3", c.value))
			wantError(t, l.Commit(), append(c.want, "2 rows were committed")...)
			wantError(t, insert(t, l, vectorOf(t, "I4", "5")), c.want...)
			wantError(t, l.Finish(t.Context()), c.want...)
			wantCount(t, server, 2)
			if logins, begun := len(server.Logins()), len(server.Statements("BEGIN")); logins != 1 || begun != 2 {
				t.Errorf("%d logins and %d transactions, want 1 and 2", logins, begun)
			}
		})
	}
}

func TestCloseAbandonsTheOpenBatch(t *testing.T) {
	server, db := startWithTable(t)
	l := begin(t, db, into("t"))
	check(t, errors.Join(insert(t, l, vectorOf(t, "I4", "1")), l.Close()))
	wantError(t, l.Commit(), "ended")
	wantStatements(t, server, "ROWS$|COMMIT")
}

func TestAServerKilledInTheMiddleOfABatch(t *testing.T) {
	server, db := startWithTable(t)
	l := begin(t, db, into("t"))
	many := vectorOf(t, "I4", slices.Repeat([]string{"1"}, 5000)...)
	check(t, errors.Join(insert(t, l, many), l.Commit(), insert(t, l, many)))
	server.Kill()
	var err error
	for err == nil {
		err = insert(t, l, many)
	}
	wantError(t, err, "connection was lost", "5000 rows were committed")
}

func TestCancellingALoadThatGetsNoAnswer(t *testing.T) {
	t.Parallel()
	server, db := startWithTable(t)
	ctx, cancel := context.WithCancel(t.Context())
	server.AnswerWith("ROWS$", func(tdstest.Request) tdstest.Reply { cancel(); return tdstest.Reply{Deaf: true} })
	l := begin(t, db, into("t"))
	check(t, l.Insert(ctx, []*vector.Vector{vectorOf(t, "I4", "1")}, vector.Rows{0}))
	if err := l.Commit(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantStatements(t, server, "COMMIT")
}

func TestAColumnThatChangesDuringALoadIsNoPanic(t *testing.T) {
	server, db := startWithTable(t)
	l := begin(t, db, into("t"))
	server.Create("t", "c sql_variant")
	wantError(t, insert(t, l, vectorOf(t, "I4", "1")), "the driver failed", "0 rows were committed")
}

func TestTraceFlag610IsForTheLoadingSessionOnly(t *testing.T) {
	server, db := startWithTable(t)
	target := into("t")
	target.Options.TraceFlag610 = true
	check(t, errors.Join(load(t, db, target, vectorOf(t, "I4", "1")), db.Exec(t.Context(), "PRINT 1")))
	wantStatements(t, server, "DBCC", "DBCC TRACEON (610) WITH NO_INFOMSGS")
	if r := server.Requests("DBCC|BULK|PRINT"); r[0].Session != r[1].Session || r[0].Session == r[2].Session {
		t.Errorf("the sessions are %v", r)
	}
	server.Answer("DBCC", tdstest.Reply{Error: "No permission.", Number: 2571})
	wantError(t, load(t, db, target, vectorOf(t, "I4", "1")), "610", "sysadmin")
}

func TestStreamsCreateTheTableOnceAndLoadAtOnce(t *testing.T) {
	const streams = 4
	server, db := start(t)
	target := into("t")
	target.Table.Columns = []model.TableColumn{{Name: "c", Type: model.Type{Kind: model.I4}}}
	target.Table.Indexes = []model.Index{{Name: "by c", Columns: []string{"c"}}}
	one := vectorOf(t, "I4", "1")
	var all, inBatch sync.WaitGroup
	inBatch.Add(streams)
	for range streams {
		all.Go(func() {
			l, err := db.Load(t.Context(), target)
			if err == nil {
				err = insert(t, l, one)
			}
			inBatch.Done()
			if inBatch.Wait(); err == nil {
				err = l.Finish(t.Context())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantStatements(t, server, "^CREATE", "CREATE TABLE [t] ([c] int NULL)", "CREATE INDEX [by c] ON [t] ([c])")
	wantCount(t, server, streams)
}
