package extract_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
)

// onEndpoint answers the survey of a table of which id, price and Code are known, and due is not a date.
func onEndpoint(t *testing.T) (rig, *tdstest.Server) {
	server := tdstest.Start(t, tdstest.Config{})
	server.Answer(`sys\.columns`, tdstest.Reply{Columns: "c0 nvarchar(256), c1 nvarchar(256)", Rows: [][]any{
		{"ID", "bigint(19,0)"}, {"price", "decimal(15,2)"}, {"due", "datetime(23,3)"}, {"Code", "varchar(20)"},
	}})
	columns := "c0 nvarchar(9)"
	for _, n := range []string{"1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"} {
		columns += ", c" + n + " nvarchar(9)"
	}
	server.Answer(`MAX\(DATALENGTH\(\[Code\]\)\)`, tdstest.Reply{Columns: columns, Rows: [][]any{
		{"0", "0", "1", "100000", "3", "0", "-0.50", "9999.99", "3", "0", "0", "7"},
	}})
	return rig{t, server.DSN(), "things"}, server
}

func TestTheSQLForSQLServer(t *testing.T) {
	r, _ := onEndpoint(t)
	only := func(names ...string) func(*model.Package) {
		return func(pkg *model.Package) {
			flow, source := pkg.Tasks[0].DataFlow, specOf(pkg)
			source.Narrowed = true
			sourceOf(pkg).Spec = source
			in := &flow.Components[len(flow.Components)-1].Inputs[0]
			in.Columns = slices.DeleteFunc(in.Columns, func(c model.InputColumn) bool { return !slices.Contains(names, c.External) })
		}
	}
	for _, c := range []struct {
		asks   model.Extraction
		flow   drawing
		adjust func(*model.Package)
		want   []string
	}{
		{model.Extraction{FastFirstRows: 10_000, MaxDOP: 4}, asItIs, nil, []string{"SELECT * FROM [things] OPTION (FAST 10000, MAXDOP 4)"}},
		{model.Extraction{Streams: 3, MaxDOP: 1}, asItIs, only("price"), []string{
			"SELECT [price] FROM [things] WHERE ([ID] < 33335 OR [ID] IS NULL) OPTION (MAXDOP 1)",
			"SELECT [price] FROM [things] WHERE [ID] >= 33335 AND [ID] < 66668 OPTION (MAXDOP 1)",
			"SELECT [price] FROM [things] WHERE [ID] >= 66668 OPTION (MAXDOP 1)",
		}},
		{model.Extraction{NarrowTypes: true, PushCasts: true}, converted(made("unicode", "WSTR(20)", "Code", 0)), only("id", "price", "Code", "unicode"), []string{
			"SELECT CAST([ID] AS int) AS [id], CAST([price] AS decimal(9,2)) AS [price], [Code], CAST([Code] AS nvarchar(20)) AS [unicode] FROM [things]",
		}},
		{model.Extraction{PushSort: true}, keep("id > 5", sortedBy("-price", "id")), nil, []string{"SELECT * FROM [things] WHERE ([ID] > 5) ORDER BY [price] DESC, [ID]"}},
		{model.Extraction{PushSort: true}, sortedBy("due"), nil, []string{""}},
		{model.Extraction{PushAggregate: true}, total([]string{"Code"}, made("n", "I8", "", model.CountAll), made("sum", "I8", "id", model.Sum)), nil, []string{
			"SELECT [Code], CAST(COUNT_BIG(*) AS bigint) AS [n], CAST(SUM(CAST([ID] AS decimal(20,0))) AS bigint) AS [sum] FROM [things] " +
				"GROUP BY [Code], CAST([Code] AS varbinary(8000)), DATALENGTH([Code])",
		}},
	} {
		pkg := r.surveyed(c.asks, c.flow)
		if c.adjust != nil {
			c.adjust(pkg)
		}
		source := specOf(extract.Rewrite(pkg))
		if source.Parts == nil {
			source.Parts = []string{source.SQL}
		}
		if diff := cmp.Diff(c.want, source.Parts); diff != "" {
			t.Errorf("%+v:\n%s", c.asks, diff)
		}
	}
}

func TestAProductThatSQLServerWouldRoundIsNotPushed(t *testing.T) {
	r, _ := onEndpoint(t)
	pkg := r.surveyed(model.Extraction{}, func(s design.Stream) design.Stream {
		return sortedBy("id")(s.Derive("Derive", design.Derived{Name: "x", Type: typeOf("NUMERIC(38,8)"), Expression: "price * price * price * price"}))
	})
	if got, want := obstacle(pkg, extract.PushSort), `"Derive" comes before the Sort: column "x": the result could need more than 38 digits, and be rounded`; got != want {
		t.Errorf("got the obstacle %q", got)
	}
}

func TestEachStreamReachesSQLServerOnItsOwnSession(t *testing.T) {
	r, server := onEndpoint(t)
	const columns = "id bigint, serial int, big int, price decimal(15,2), rate decimal(4,2), day date, due date, Code nvarchar(20), weight float"
	server.Answer(`OPTION`, tdstest.Reply{Columns: columns, Rows: [][]any{{1, 2, nil, nil, nil, nil, nil, "x", nil}}})
	lines := r.lines(r.surveyed(model.Extraction{Streams: 3, FastFirstRows: 5}, asItIs))
	sessions := map[int]bool{}
	for _, request := range server.Requests(`^SELECT \* FROM \[things\] WHERE .* OPTION \(FAST 5\)$`) {
		sessions[request.Session] = true
	}
	if len(sessions) != 3 || len(lines) != 5 || lines[3] != "1,2,,,,,,x," {
		t.Errorf("%d sessions gave %q", len(sessions), lines)
	}
}
