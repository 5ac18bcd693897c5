package reports_test

import (
	"encoding/csv"
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/reports"
)

// settled removes all from the explained package whose memory is not known.
func settled(r *result.Result) {
	p := &r.Packages[0]
	p.DataFlows, p.Overrides = p.DataFlows[:1], nil
	p.DataFlows[0].Memory = p.DataFlows[0].Memory[:1]
	p.ControlFlow.PeakMemoryBytes = 200 << 20
}

var packageWordings = []wording{
	{
		name: "a bound beyond the host is a risk, and no certainty", fixture: "explain", edit: func(*result.Result) {},
		says: []string{
			"It may need 19.4 GB of memory, and ETL-01 has 12 GB available", "Sort by region, in Load sales, can hold 19.2 GB", "(give --lookup-rows)",
			"DefaultBufferMaxRows is set at run time by an expression", "rows a buffer are not known", "Zip (ZipTask)", "Old totals (disabled)",
			"Row widths are estimates", "allows 6 (4 logical processors + 2)", "carried in every row",
		},
		never: []string{"give --rows"},
	},
	{
		name: "what is partly unknown never fits", fixture: "explain",
		edit: func(r *result.Result) { r.Packages[0].ControlFlow.PeakMemoryBytes = 1 << 20 },
		says: []string{"The parts that can be counted need up to 1 MB"}, never: []string{"which fits"},
	},
	{name: "what is all known can fit", fixture: "explain", edit: settled, says: []string{"It needs up to 200 MB of memory, which fits on ETL-01"}},
	{
		name: "nothing fits on an unknown host", fixture: "explain", edit: func(r *result.Result) { settled(r); r.Host = nil },
		says: []string{"what MaxConcurrentExecutables allows is not known"}, never: []string{"which fits"},
	},
	{
		name: "limits that bind", fixture: "explain",
		edit: func(r *result.Result) {
			r.Packages[0].ControlFlow.MaxConcurrentExecutables, r.Packages[0].DataFlows[0].Threads.EngineThreads = 1, 2
		},
		says: []string{"but MaxConcurrentExecutables allows 1.", "some may have to share a thread"},
	},
	{
		name: "an analysis owns up to its gaps", fixture: "analyze", edit: func(*result.Result) {},
		says: []string{
			"5 new findings to act on, in 4 of 12 packages", "The analysis is incomplete", "etl/Cut.dtsx:9: the file ends", "etl/Sales.dtsx:212",
			"Each row costs a round trip", "31 findings by the baseline, 2 findings by the config file", "written to fixed/Sales.dtsx",
			"--accept fast-load would cure 4 findings. Price: A bad row", "ZipTask (3)", "Old.dtsx",
		},
	},
	{
		name: "no findings are no promise", fixture: "analyze",
		edit: func(r *result.Result) { r.Findings, r.Errors, r.Status = nil, nil, result.Succeeded },
		says: []string{"No new findings in 12 packages", "it can still be slow"}, never: []string{"incomplete"},
	},
	{
		name: "an interrupted analysis", fixture: "analyze", edit: func(r *result.Result) { r.Findings, r.Status = nil, result.Interrupted },
		says: []string{"it was interrupted"}, never: []string{"No new findings"},
	},
	{
		name: "fixes that were not asked for", fixture: "analyze", edit: func(r *result.Result) { r.Patches, r.LeftFixes = nil, nil },
		says: []string{"--fix can cure 4 findings with --accept"}, never: []string{"after the fixes"},
	},
}

func TestMinorNotesAreFoldedUnlessWanted(t *testing.T) {
	const note = "etl/Archive.dtsx:61"
	r := load(t, "analyze")
	if got := render(t, r, reports.Text); strings.Contains(got, note) || !strings.Contains(got, "blocking-sort (2)") || !strings.Contains(got, "--all") {
		t.Errorf("a repository's notes are not folded:\n%s", got)
	}
	var full strings.Builder
	if err := reports.WriteInFull(&full, r, reports.Text); err != nil || !strings.Contains(full.String(), note) {
		t.Errorf("a note is missing (%v):\n%s", err, &full)
	}
	r.Analysis.Packages = 1
	if got := render(t, r, reports.Text); !strings.Contains(got, note) {
		t.Errorf("a single package lacks a note:\n%s", got)
	}
}

func TestAHugeAnalysisStaysShort(t *testing.T) {
	r := load(t, "analyze")
	for i := range 3000 {
		f := r.Findings[i%7]
		f.Package = fmt.Sprintf("etl/%d.dtsx", i/3)
		r.Findings, r.Errors, r.Notes, r.Patches = append(r.Findings, f), append(r.Errors, r.Errors[0]), append(r.Notes, r.Notes[0]), append(r.Patches, r.Patches[0])
	}
	for _, format := range []reports.Format{reports.Text, reports.Markdown} {
		if lines := strings.Count(render(t, r, format), "\n"); lines > 170 {
			t.Errorf("%s has %d lines", format, lines)
		}
	}
}

func TestSQLCanBePasted(t *testing.T) {
	whole := []string{"[a  rather long name with ]] in it]", `"another  long name"`, "'it''s  " + strings.Repeat("very ", 30) + "long\n  and goes on'", "/* a  remark */"}
	comment := "-- " + strings.Repeat("a remark ", 15) + "ends"
	statement := "SELECT\t" + strings.Repeat(strings.Join(whole, ", ")+", ", 3) + "1 " + comment + "\r\nFROM t"
	r := &result.Result{Command: "analyze", Findings: []result.Finding{{Package: "a.dtsx", SQL: statement}}}

	text := render(t, r, reports.Text)
	for _, part := range whole {
		if strings.Count(text, part) != 3 {
			t.Errorf("%s is broken in:\n%s", part, text)
		}
	}
	if !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(statement), " ")) || !strings.Contains(text, comment+"\n") {
		t.Errorf("the statement has changed in:\n%s", text)
	}
	want := strings.NewReplacer("\t", "    ", "\r", "").Replace(statement)
	records, err := csv.NewReader(strings.NewReader(render(t, r, reports.CSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for format, got := range map[reports.Format]string{
		reports.CSV:      records[1][8],
		reports.HTML:     html.UnescapeString(render(t, r, reports.HTML)),
		reports.Markdown: strings.ReplaceAll(render(t, r, reports.Markdown), "\n      ", "\n"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the statement has changed in %s", format)
		}
	}
}

// tangled is an explanation with a data flow of so many components, and as many tasks, some of them nested deeply.
func tangled(t *testing.T, n int) *result.Result {
	r := load(t, "explain")
	flow, control := &r.Packages[0].DataFlows[0], r.Packages[0].ControlFlow
	*flow, *control = result.DataFlow{Name: "Tangle"}, result.ControlFlow{}
	for i := range n {
		id, parent, far := fmt.Sprint("step_", i), "", fmt.Sprint("step_", i/3)
		if i > n*3/4 {
			parent = fmt.Sprint("step_", i-1)
		}
		flow.Components = append(flow.Components, result.Component{RefID: id, Name: id, Kind: "Lookup"})
		control.Tasks = append(control.Tasks, result.Task{RefID: id, Name: id, Kind: "Script", Parent: parent})
		if i > 0 {
			flow.Paths = append(flow.Paths, result.Path{From: far, To: id, Output: "Match"})
		}
		if i > 0 && parent == "" {
			control.Constraints = append(control.Constraints, result.Constraint{From: far, To: id, Outcome: result.OnSuccess})
		}
	}
	return r
}

func TestAHugePackageRenders(t *testing.T) {
	for n, drawn := range map[int]bool{200: true, 4000: false} {
		r, start := tangled(t, n), time.Now()
		if page := render(t, r, reports.HTML); strings.Contains(page, "Too large to draw") == drawn || !strings.Contains(page, fmt.Sprint("step_", n-1)) {
			t.Errorf("a flow of %d must be listed, and drawn only if it can be read", n)
		}
		render(t, r, reports.Text)
		if took := time.Since(start); took > 30*time.Second {
			t.Errorf("a flow of %d took %v", n, took)
		}
	}
}
