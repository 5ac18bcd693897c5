package dtsx_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// properties spells a list such as "AccessMode=3 OpenRowset=T".
func properties(list string) (xml string) {
	for pair := range strings.FieldsSeq(list) {
		name, value, _ := strings.Cut(pair, "=")
		xml += fmt.Sprintf(`<property name="%s">%s</property>`, name, value)
	}
	return xml
}

func component(name, class, body string) string {
	return fmt.Sprintf(`<component name="%s" componentClassID="%s">%s</component>`, name, class, body)
}

func TestSpecs(t *testing.T) {
	const host = "Microsoft.ManagedComponentHost UserComponentTypeName="
	for text, want := range map[string]model.Spec{
		"DTSAdapter.OleDbSource.3 AccessMode=3 SqlCommand=stale SqlCommandVariable=User::Q": model.DatabaseSource{Adapter: model.OLEDB, Query: model.Query{SQLVariable: "User::Q"}},
		"Microsoft.OLEDBDestination AccessMode=4 OpenRowset=stale OpenRowsetVariable=User::T FastLoadMaxInsertCommitSize=0": model.DatabaseDestination{
			Adapter: model.OLEDB, TableVariable: "User::T", FastLoad: true,
		},
		host + "Microsoft.ADONETDestination TableOrViewName=T BatchSize=7":   model.DatabaseDestination{Adapter: model.ADONET, Table: model.Table{Name: "T"}, BatchSize: 7},
		host + "Microsoft.DataReaderSourceAdapter AccessMode=2 SqlCommand=Q": model.DatabaseSource{Adapter: model.ADONET, Query: model.Query{SQL: "Q"}},
		host + "Microsoft.ScriptComponentHost ReadWriteVariables=A,B":        model.ScriptComponent{Script: model.Script{ReadWriteVariables: []string{"A", "B"}}},
		host + "Acme.Lookup,Acme":                                             model.Other{Kind: "Acme.Lookup"},
		"Attunity.SSISODBCSrc AccessMode=0 TableName=T":                       model.DatabaseSource{Adapter: model.ODBC, Query: model.Query{Table: "T"}},
		"Microsoft.SSISODBCDst InsertMethod=0":                                model.DatabaseDestination{Adapter: model.ODBC},
		"Microsoft.SQLServerDestination BulkInsertCheckConstraints=false":     model.DatabaseDestination{Adapter: model.SQLServer, FastLoad: true, Options: model.LoadOptions{TableLock: true}},
		"Microsoft.ExcelDestination OpenRowset=Sheet1$":                       model.ExcelDestination{Query: model.Query{Table: "Sheet1$"}},
		"Microsoft.FlatFileDestination Overwrite=false EscapeQualifier=true":  model.FlatFileDestination{Append: true},
		"Microsoft.Lookup CacheType=2 SqlCommand=Q MaxMemoryUsage64=1":        model.Lookup{Query: model.Query{SQL: "Q"}, Cache: model.NoCache, PartialCacheBytes: 1 << 20},
		"Microsoft.Lookup ConnectionType=1 SqlCommand=stale MaxMemoryUsage=2": model.Lookup{FromCache: true, PartialCacheBytes: 2 << 20},
		"{8e61c8f6-c91d-43b6-97eb-3423c06571cc} SqlCommand=Q":                 model.Command{SQL: "Q"},
		"Microsoft.SCD SqlCommand=Q EnableInferredMember=true":                model.SlowlyChangingDimension{SQL: "Q", InferredMembers: true},
		"Microsoft.Aggregate Keys= KeyScale=2":                                model.Aggregate{KeyScale: 2},
		"Microsoft.BDD":                                                       model.Other{Kind: model.BalancedDataDistributor},
		"{00000000-0000-0000-0000-000000000001}":                              model.Other{Kind: "{00000000-0000-0000-0000-000000000001}"},
	} {
		class, list, _ := strings.Cut(text, " ")
		same(t, text, dtsxtest.Flow(t, component("It", class, properties(list))).Tasks[0].DataFlow.Components[0].Spec, want)
	}
}

// source has three columns, and is sorted by the first.
var source = component("Read", "Microsoft.OLEDBSource", `<output refId="read" isSorted="true">
<outputColumn refId="a" name="A" dataType="i4" sortKeyPosition="1"/><outputColumn refId="b" name="B" dataType="i4"/><outputColumn refId="c" name="C" dataType="i4"/></output>`)

// A column counts as used only if something written depends on it.
func TestUsageFollowsLineage(t *testing.T) {
	input := func(a, b, c string) string {
		return fmt.Sprintf(`<input refId="in"><inputColumn lineageId="a">%s</inputColumn><inputColumn refId="in.b" lineageId="b">%s</inputColumn><inputColumn refId="in.c" lineageId="c">%s</inputColumn></input>`,
			properties(a), properties(b), properties(c))
	}
	output := func(attributes, x, y string) string {
		return fmt.Sprintf(`<output refId="out" %s><outputColumn refId="x" dataType="i4">%s</outputColumn><outputColumn refId="y" dataType="i4">%s</outputColumn></output>`,
			attributes, properties(x), properties(y))
	}
	const synchronous = `synchronousInputId="in"`
	for _, test := range []struct{ class, body, want string }{
		{"Microsoft.Sort", input("NewSortKeyPosition=-1", "", "") + output("", "SortColumnId=#{b}", "SortColumnId=#{c}"), "ab"},
		{"Microsoft.MergeJoin", input("", "", "") + output("", "InputColumnID=#{in.b}", "InputColumnID=#{in.c}"), "ab"},
		{"Microsoft.UnionAll", input("OutputColumnLineageID=#{y}", "OutputColumnLineageID=#{x}", "OutputColumnLineageID=#{y}") + output("", "", ""), "b"},
		{"Microsoft.DerivedColumn", input("", "", "") + output(synchronous, "Expression=#{c}", "Expression=#{a}+#{b}"), "c"},
		{"Microsoft.DerivedColumn", input("", "", "") + output(synchronous, "Expression=(((", "Expression=#{a}+#{b}"), "abc"},
		{"Microsoft.Pivot", input("", "", "") + output("", "", ""), "abc"},
	} {
		pkg := dtsxtest.Flow(t, source+component("It", test.class, test.body)+
			component("Write", "Microsoft.RecordsetDestination", `<input refId="write"><inputColumn lineageId="x"/></input>`)+
			`<path startId="read" endId="in"/><path startId="out" endId="write"/>`)
		usage, used := must(plan.OfTask(pkg, &pkg.Tasks[0])).Usage(), ""
		for _, id := range []model.LineageID{"a", "b", "c"} {
			if usage[id] {
				used += string(id)
			}
		}
		same(t, test.class, used, test.want)
	}
}

func TestOutputsComeInTheOrderOfEvaluation(t *testing.T) {
	pkg := dtsxtest.Flow(t, component("Split", "Microsoft.ConditionalSplit", `<output name="Bad" isErrorOut="true"/><output name="Spare" dangling="true"/>`+
		`<output name="Rest">`+properties("IsDefaultOut=true")+`</output>`+
		`<output name="Second">`+properties("EvaluationOrder=1 Expression=2")+`</output><output name="First">`+properties("EvaluationOrder=0 Expression=1")+`</output>`))
	var got []string
	for _, out := range pkg.Tasks[0].DataFlow.Components[0].Outputs {
		got = append(got, fmt.Sprint(out.Name, out.Role, out.Condition))
	}
	same(t, "outputs", got, []string{"First01", "Second02", "Rest1", "Bad2"})
}

func TestCommandsAreNoDeadEnds(t *testing.T) {
	for class, want := range map[string]int{"Microsoft.OLEDBCommand": 2, "Microsoft.Multicast": 0} {
		pkg := dtsxtest.Flow(t, source+component("It", class, `<input refId="in"/><output synchronousInputId="in"/>`)+`<path startId="read" endId="in"/>`)
		same(t, class, len(must(plan.OfTask(pkg, &pkg.Tasks[0])).Nodes), want)
	}
}

func TestBrokenFlowsAreReportedWithFileAndLine(t *testing.T) {
	for want, body := range map[string]string{
		`test.dtsx:3: Load: It: no column upstream has the lineage id "gone"`: source +
			component("It", "Microsoft.Multicast", "<input refId='in'>\n<inputColumn lineageId='gone'/></input>") + `<path startId="read" endId="in"/>`,
		"test.dtsx:2: Load: It: the paths that lead to it form a cycle": "\n" +
			component("It", "Microsoft.Multicast", `<input refId="in"/><output refId="out"/>`) + `<path startId="out" endId="in"/>`,
	} {
		pkg := dtsxtest.Flow(t, body)
		_, err := plan.OfTask(pkg, &pkg.Tasks[0])
		wantError(t, err, want)
	}
}
