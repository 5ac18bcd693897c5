package runner

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/advisor/internal/search"
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

var destinations = []string{"file", "table", "discard"}

// doubling returns a package that reads some rows, doubles a column, and writes them beside its input.
func doubling(t *testing.T, rows, destination string) (pkg *model.Package, dir string) {
	t.Helper()
	dir = t.TempDir()
	in := design.CSV(filepath.Join(dir, "in.csv"), []string{"n", "name"})
	if err := os.WriteFile(in.Path, []byte("n,name\n"+strings.ReplaceAll(rows, " ", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	columns := []model.TableColumn{{Name: "n", Type: model.Type{Kind: model.I4}}, {Name: "name", Type: model.Type{Kind: model.WStr, Length: 9}}}
	flow := design.NewFlow("Flow")
	flow.Source("Read", model.FlatFileSource{Connection: "In"}, columns).
		Derive("Double", design.Derived{Name: "n", Expression: "2 * n"}).
		Into("Write", map[string]model.Spec{
			"file":    model.FlatFileDestination{Connection: "Out"},
			"table":   design.FastLoad("DB", model.Table{Name: "doubled", Columns: columns}),
			"discard": model.Discard{},
		}[destination], in.Columns...)
	return &model.Package{Tasks: []model.Task{flow.Task}, Connections: []model.Connection{
		{Name: "In", File: in}, {Name: "Out", File: design.CSV(filepath.Join(dir, "out.csv"), in.Columns)}, {Name: "DB", DSN: "sqlite:" + filepath.Join(dir, "out.db")},
	}}, dir
}

// try also checks that the trial left nothing beside its input.
func try(t *testing.T, rows, destination string, trial search.Trial) search.Outcome {
	t.Helper()
	pkg, dir := doubling(t, rows, destination)
	outcome, err := Engine{Package: pkg}.Run(t.Context(), trial)
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the trial left %v", left)
	}
	return outcome
}

func TestDigestSeesEveryChangeButOrder(t *testing.T) {
	for _, destination := range destinations {
		digestOf := func(rows string, ignore ...string) *search.Digest {
			return try(t, rows, destination, search.Trial{Through: result.Destination, Digest: true, Ignore: ignore}).Digest
		}
		want := digestOf("1,a 2,b")
		if got := digestOf("2,b 1,a"); got.Rows != want.Rows || !maps.Equal(got.Columns, want.Columns) {
			t.Errorf("%s: the order of rows matters", destination)
		}
		if got := digestOf("1,b 2,a"); got.Rows == want.Rows || !maps.Equal(got.Columns, want.Columns) {
			t.Errorf("%s: values that changed rows must show in whole rows, and only there", destination)
		}
		if got := digestOf("1,a 2,b 2,b 2,b"); got.Rows == want.Rows {
			t.Errorf("%s: repeated rows cancel out", destination)
		}
		if got := digestOf("1,a 2,c"); got.Columns["Write: n"] != want.Columns["Write: n"] || got.Columns["Write: name"] == want.Columns["Write: name"] {
			t.Errorf("%s: a changed value must show in its own column", destination)
		}
		if digestOf("1,a 2,c", "Write: name").Rows != digestOf("1,a 2,b", "Write: name").Rows {
			t.Errorf("%s: an ignored column counts", destination)
		}
	}
}

func TestShorterRunsLeaveOutTheLaterStages(t *testing.T) {
	for through, want := range map[result.Stage][]string{
		result.Source:         {"Flat File Source", "Discard"},
		result.Transformation: {"Flat File Source", "Derived Column", "Discard"},
		result.Destination:    {"Flat File Source", "Derived Column", "Database Destination"},
	} {
		run := try(t, "1,a 2,b", "table", search.Trial{Through: through}).Run
		var got []string
		for _, c := range run.Components {
			got = append(got, c.Kind)
		}
		if !slices.Equal(got, want) || run.RowsWritten != 2 {
			t.Errorf("through the %s: %d rows through %v", through, run.RowsWritten, got)
		}
	}
}

func TestCutOffIsNoError(t *testing.T) {
	// Committing each of these rows cannot be done before the smallest limit is noticed.
	trial := search.Trial{Through: result.Destination, Limit: time.Nanosecond, Digest: true, Changes: result.Changes{"FastLoad": result.Bool(false)}}
	if outcome := try(t, strings.Repeat("1,a ", 100_000), "table", trial); !outcome.CutOff || outcome.Digest != nil {
		t.Errorf("got %+v", outcome)
	}
}
