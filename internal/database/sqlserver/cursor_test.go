package sqlserver

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"testing"
	"time"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

func TestValuesAreReadExactlyOrRefused(t *testing.T) {
	server, db := start(t)
	for _, c := range []struct{ column, wire, as, want, why string }{
		{"decimal(9,2)", "00f4010000", "I4", "-5", ""},
		{"decimal(9,2)", "01f5010000", "I4", "", "rounded"},
		{"decimal(9,2)", "01f5010000", "NUMERIC(9,1)", "", "truncated"},
		{"money", "00000000983a0000", "R8", "1.5", ""},
		{"bigint", "0100000000002000", "R8", "", "rounded"},
		{"float", "9a9999999999b93f", "NUMERIC(9,2)", "0.10", ""},
		{"int", "2c010000", "UI1", "", "out of range"},
		{"int", "02000000", "BOOL", "", "out of range"},
		{"bit", "01", "I4", "1", ""},
		{"uniqueidentifier", "33221100554477668899aabbccddeeff", "WSTR(38)", someGUID, ""},
		{"varchar(3) COLLATE Cyrillic_General_CI_AS", "c6f3ea", "WSTR(3)", "Жук", ""},
		{"varchar(3) COLLATE Japanese_CI_AS", "93", "WSTR(3)", "", "code page"},
		{"varchar(3)", "616263", "WSTR(2)", "", "truncated"},
		{"varbinary(3)", "616263", "BYTES(2)", "", "truncated"},
		{"varbinary(3)", "616263", "WSTR(3)", "", "cannot be converted"},
		{"datetime", "0000000002000000", "DBTIMESTAMP2(3)", "1900-01-01 00:00:00.007", ""},
		{"datetime", "0000000002000000", "WSTR(30)", "1900-01-01 00:00:00.007", ""},
		{"datetime", "0000000002000000", "DBDATE", "", "rounded"},
		{"datetimeoffset(0)", "0000000100003c00", "DBTIMESTAMP", "", "offset"},
		{"sql_variant", "380001000000", "I4", "", "sql_variant"},
	} {
		t.Run(c.column+" as "+c.as, func(t *testing.T) {
			server.Answer("^query", tdstest.Reply{Columns: "other int, C " + c.column, Rows: [][]any{{0, tdstest.Value(must(hex.DecodeString(c.wire))(t))}}})
			v, err := read(t, db, model.Query{SQL: "query 1"}, must(model.ParseType(c.as))(t))
			if c.why != "" {
				wantError(t, err, "column C", c.why)
				return
			}
			if check(t, err); string(textual.Append(nil, v, 0)) != c.want {
				t.Errorf("read %s, want %s", textual.Append(nil, v, 0), c.want)
			}
		})
	}
}

var integer = model.Type{Kind: model.I4}

func TestAQueryIsNarrowedOnlyWhereThatIsSafe(t *testing.T) {
	for sql, want := range map[string]string{
		"":                                   "SELECT [c] FROM [t]",
		"SELECT b, c FROM t ; -- it's all":   "SELECT [c] FROM (SELECT b, c FROM t\n) AS [reference]",
		"SELECT b, c FROM t ORDER BY b":      "",
		"SELECT b, c FROM t OPTION (FAST 9)": "",
		"SELECT b + 1, c FROM t":             "",
		"WITH q AS (SELECT 1) SELECT b, c":   "",
		"EXEC p":                             "",
	} {
		server, db := start(t)
		server.Answer(`^(SELECT|WITH|EXEC)`, tdstest.Reply{Columns: "b int, c int", Rows: [][]any{{1, 2}}})
		if v := must(read(t, db, model.Query{Table: "t", SQL: sql, Narrowed: true}, integer))(t); v.Len() != 1 || v.Ints[0] != 2 {
			t.Errorf("%s gave %v", sql, v.Ints)
		}
		wantStatements(t, server, "", "SET LOCK_TIMEOUT 30000; SET NOCOUNT OFF; SET IMPLICIT_TRANSACTIONS OFF",
			"SET FMTONLY ON", cmp.Or(sql, "SELECT * FROM [t]"), "SET FMTONLY OFF", cmp.Or(want, sql))
	}
}

func TestAKeyedCursorAsksOnlyForWhatCanMatch(t *testing.T) {
	server, db := start(t)
	server.Answer(`^SELECT`, tdstest.Reply{Columns: "c int, n tinyint, s varchar(3)", Rows: [][]any{{1, 1, "a"}, {2, 1, "a"}}})
	cursor := must(db.Prepare(database.Select{Query: model.Query{Table: "t"}, Columns: []string{"c"}, Keys: []string{"N", "s"}}))(t)
	defer cursor.Close()
	keys := []*vector.Vector{vectorOf(t, "I4", "1", "300", null, "1", "2"), vectorOf(t, "WSTR(9)", "a", "a", "a", "long", "Ж")}
	v := vector.New(integer)
	for row, want := range []int{1, 0, 0, 0, 1} {
		check(t, cursor.Execute(keys, row))
		// This leaves a row unread.
		if n := must(cursor.Read(t.Context(), []*vector.Vector{v}, 1))(t); n != want || n > 0 && v.Ints[0] != 1 {
			t.Errorf("key %d gave %v", row, v.Ints)
		}
	}
	const sql = "SELECT * FROM [t] WHERE [n] = @p1 AND [s] = @p2"
	wantStatements(t, server, "WHERE", sql, sql)
	asked := server.Requests("WHERE")
	if r := asked[0]; r.Declarations != "@p1 tinyint, @p2 varchar(3)" || string(r.Parameters[1]) != "a" {
		t.Errorf("asked %v", r)
	}
	if r := asked[1]; r.Declarations != "@p1 tinyint, @p2 nvarchar(3)" || r.Parameters[0][0] != 2 || r.Parameters[1].Wide() != "Ж" {
		t.Errorf("asked %v", r)
	}
	wantError(t, cursor.Execute([]*vector.Vector{vectorOf(t, "DBDATE", "2024-01-01"), keys[1]}, 0), "column N")
}

func TestReadFailures(t *testing.T) {
	server, db := start(t)
	_, err := read(t, db, model.Query{Table: "missing"}, integer)
	wantError(t, err, "table missing", "Invalid object name")
	_, err = read(t, db, model.Query{SQL: "DELETE FROM t"}, integer)
	wantError(t, err, "no columns")
	for want, reply := range map[string]tdstest.Reply{"holds a lock": {Error: "Time out.", Number: 1222}, "connection was lost": {Drop: true}} {
		reply.Columns, reply.Rows = "c int", [][]any{{1}}
		server.Answer("^SELECT", reply)
		_, err = read(t, db, model.Query{Table: "t"}, integer)
		wantError(t, err, want)
	}
}

func TestAQueryThatHangs(t *testing.T) {
	server, db := start(t)
	server.Answer("^SELECT", tdstest.Reply{Columns: "c int", Hang: true})
	prepare := func() database.Cursor {
		return must(db.Prepare(database.Select{Query: model.Query{Table: "t"}, Columns: []string{"c"}}))(t)
	}
	cancelled, timed, into := prepare(), prepare(), []*vector.Vector{vector.New(integer)}

	ctx, cancel := context.WithCancel(t.Context())
	server.AnswerWith("^SELECT", func(tdstest.Request) tdstest.Reply { cancel(); return tdstest.Reply{Hang: true} })
	if _, err := cancelled.Read(ctx, into, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}

	db.settings.queryTimeout = time.Millisecond
	_, err := timed.Read(t.Context(), into, 1)
	wantError(t, err, "no answer within 1ms", "Query Timeout")
}
