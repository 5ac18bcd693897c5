package explain_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/internal/explain"
	"github.com/ssistune/ssistune/advisor/internal/rule/ruletest"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

func parse(t *testing.T, shorthand string) *model.Package {
	t.Helper()
	file, err := ruletest.Expand([]byte(shorthand))
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := dtsx.Parse("Test.dtsx", file)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func oneFlow(t *testing.T, settings, components string) *model.Package {
	t.Helper()
	return parse(t, `<Package><Flow name="Load" `+settings+`>`+components+`</Flow></Package>`)
}

func copying(columns string) string {
	return `<OLEDBSource name="Read" OpenRowset="T" columns="` + columns + `"/><OLEDBDestination/>`
}

func TestRowsPerBuffer(t *testing.T) {
	for _, test := range []struct {
		name, settings, columns string
		version                 model.Version
		want                    string
	}{
		{"published for a Data Flow task", "", "id i4; text wstr(537)", 0, "1088 B, 9637 by buffer_size"},
		{"published for its error output", "", "id i4; text wstr(537); code i4; column i4", 0, "1104 B, 9497 by buffer_size"},
		{"published for a columnstore load", `defaultBufferMaxRows="1048576"`, "id i4; text wstr(893)", 0, "1800 B, 5825 by buffer_size"},
		{"narrow rows", "", "id i8", 0, "16 B, 10000 by max_rows"},
		{"too few rows", `defaultBufferMaxRows="100"`, "id i8", 0, "16 B, 4096 by smallest_buffer"},
		{"too many rows", `defaultBufferMaxRows="9000000" autoAdjustBufferSize="true"`, "text wstr(509)", 0, "1024 B, 2097151 by largest_buffer"},
		{"no auto-adjust in 2014", `autoAdjustBufferSize="true"`, "text wstr(1021)", model.SSIS2014, "2048 B, 5120 by buffer_size"},
		{"100 MB at most in 2014", `defaultBufferSize="500000000" defaultBufferMaxRows="900000"`, "text wstr(509)", model.SSIS2014, "1024 B, 102400 by buffer_size"},
		{"rows by an expression", `overrides="DefaultBufferMaxRows"`, "id i8", 0, "16 B, 0 by "},
		{"a size by an expression", `overrides="DefaultBufferSize" defaultBufferSize="0"`, "id i8", 0, "16 B, 0 by "},
		{"a size that auto-adjust ignores", `overrides="DefaultBufferSize" autoAdjustBufferSize="true"`, "id i8", 0, "16 B, 10000 by max_rows"},
	} {
		pkg := oneFlow(t, test.settings, copying(test.columns))
		if test.version != 0 {
			pkg.Target = model.Target{Version: test.version, Basis: model.FromProject}
		}
		e := explain.Package(pkg, plan.Volume{}, 0)
		flow := e.Package.DataFlows[0]
		tree := flow.Trees[0]
		if got := fmt.Sprintf("%d B, %d by %s", tree.RowBytes, tree.RowsPerBuffer, tree.LimitedBy); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
		if unknown := tree.RowsPerBuffer == 0; unknown != (len(e.Package.Overrides) == 1) || unknown != (flow.Memory[0].Bytes == 0) {
			t.Errorf("%s: the overrides are %v, and the memory %v", test.name, e.Package.Overrides, flow.Memory)
		}
		if (test.version != 0) != (len(e.Notes) == 1) {
			t.Errorf("%s: the notes are %q", test.name, e.Notes)
		}
	}
}

func TestMemory(t *testing.T) {
	const read = `<OLEDBSource name="Read" OpenRowset="T" columns="id i4; code i4"/>`
	for _, test := range []struct {
		name, components string
		want             []string
	}{
		{"a Sort holds every row", read + `<Sort keys="id"/><OLEDBDestination/>`, []string{"rows 1000 x 16 = 16000"}},
		{
			"rows that part and meet count once",
			read + `<ConditionalSplit cases="#id &gt; 0"/><UnionAll from="ConditionalSplit/case-1; ConditionalSplit/default"/><Sort keys="id"/><OLEDBDestination/>`,
			[]string{"rows 1000 x 16 = 16000"},
		},
		{
			"copies count twice",
			read + `<Multicast/><UnionAll from="Multicast; Multicast"/><Sort keys="id"/><OLEDBDestination/>`,
			[]string{"rows 2000 x 16 = 32000"},
		},
		{"every row may be a group", read + `<Aggregate columns="id i4 = group id; n i8 = count code"/><OLEDBDestination/>`, []string{"groups 1000 x 20 = 20000"}},
		{"a total holds nothing", read + `<Aggregate columns="n i8 = sum id"/><OLEDBDestination/>`, nil},
		{"distinct values are kept", read + `<Aggregate columns="n i8 = distinct id"/><OLEDBDestination/>`, []string{"groups 1000 x 8 = 8000"}},
		{
			"a full cache holds all that its query selects",
			read + `<Lookup SqlCommand="SELECT * FROM R" keys="id" columns="a i4" external="b i8; c i8"/><OLEDBDestination/>`,
			[]string{"full_cache 50 x 40 = 2000"},
		},
		{"no cache holds nothing", read + `<Lookup SqlCommand="SELECT * FROM R" CacheType="2" keys="id" columns="a i4"/><OLEDBDestination/>`, nil},
		{"a fuzzy component does not say", read + `<FuzzyGrouping/><OLEDBDestination/>`, []string{"unknown 0 x 0 = 0"}},
		{"nor does a BLOB", copying("scan image"), []string{"blobs 0 x 0 = 0"}},
	} {
		e := explain.Package(oneFlow(t, "", test.components), plan.Volume{SourceRows: 1000, ReferenceRows: 50}, 0)
		var got []string
		for _, h := range e.Package.DataFlows[0].Memory[1:] {
			got = append(got, fmt.Sprintf("%s %d x %d = %d", h.Content, h.Rows, h.RowBytes, h.Bytes))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFewRowsTakeFewBuffers(t *testing.T) {
	const buffer = 10_000 * 16
	for rows, buffers := range map[int64]int64{0: 5, 1: 1, 10_001: 2, 1 << 62: 5} {
		e := explain.Package(oneFlow(t, "", copying("id i8")), plan.Volume{SourceRows: rows}, 0)
		if got := e.Package.ControlFlow.PeakMemoryBytes; got != buffers*buffer {
			t.Errorf("%d rows take %d bytes, want %d buffers", rows, got, buffers)
		}
	}
}

func TestAnAsynchronousScriptIsUnknown(t *testing.T) {
	pkg := oneFlow(t, "", `<OLEDBSource OpenRowset="T" columns="id i4"/><RowSampling/><Sort keys="id"/><OLEDBDestination/>`)
	pkg.Tasks[0].DataFlow.Components[1].Spec = model.ScriptComponent{Stage: model.Transformation}
	flow := explain.Package(pkg, plan.Volume{SourceRows: 1000}, 0).Package.DataFlows[0]
	if script, sort := flow.Components[1], flow.Memory[2]; script.Blocking != result.UnknownBlocking || sort.Bytes != 0 || sort.RowBytes != 8 {
		t.Errorf("the script is %s, and the Sort behind it holds %+v", script.Blocking, sort)
	}
}

func TestABrokenFlowIsAFault(t *testing.T) {
	for _, disabled := range []bool{false, true} {
		pkg := oneFlow(t, "", copying("id i4"))
		pkg.Tasks[0].Disabled, pkg.Tasks[0].DataFlow.Components[1].Inputs[0].Columns[0].Lineage = disabled, "lost"
		e := explain.Package(pkg, plan.Volume{}, 0)
		flow := e.Package.DataFlows[0]
		if disabled != (len(e.Faults) == 0) || !strings.Contains(flow.Unplanned, `"lost"`) || len(flow.Components) != 2 || len(flow.Paths) != 1 {
			t.Errorf("disabled %t: the faults are %v, and the flow is %+v", disabled, e.Faults, flow)
		}
	}
}

func TestAWholePackage(t *testing.T) {
	shorthand, err := os.ReadFile(filepath.Join("testdata", "Nightly.dtsx"))
	if err != nil {
		t.Fatal(err)
	}
	p := explain.Package(parse(t, string(shorthand)), plan.Volume{SourceRows: 1_000_000}, 4).Package
	var got []string
	say := func(applies bool, words ...string) {
		if applies {
			got = append(got, strings.Join(words, " "))
		}
	}
	for _, flow := range p.DataFlows {
		say(true, fmt.Sprint(flow.Name, ": ", len(flow.Trees), " trees, threads ", *flow.Threads))
		for _, c := range flow.Components {
			say(c.Blocking != result.Streaming, c.Name, string(c.Blocking))
			say(c.Unrecognized, c.Name, "unrecognized")
		}
		for _, c := range flow.Trees[0].Columns {
			say(c.Unused, c.Name, fmt.Sprint("unused, dropped ", c.Dropped))
		}
	}
	for _, task := range p.ControlFlow.Tasks {
		say(task.Disabled, task.Name, "disabled")
		say(task.Unrecognized, task.Name, "unrecognized")
		say(task.Handler, task.Name, "handler")
		say(slices.Contains(p.ControlFlow.Parallel, task.RefID), task.Name, "parallel in", task.Parent)
	}
	want := []string{
		"Load sales: 4 trees, threads {2 3 10}", "Combine partly_blocking", "Sort by region blocking", "legacy unused, dropped true",
		"Load documents: 1 trees, threads {1 1 10}", "Scrub unrecognized", "title unused, dropped false",
		"Old totals: 2 trees, threads {1 1 10}", "Total blocking",
		`Load sales parallel in Package\Extract`, `Load documents parallel in Package\Extract`, "Zip unrecognized", "Old totals disabled", "OnError handler",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
