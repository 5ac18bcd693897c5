package runner

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/sqlite"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/units"
)

func TestOnlyWhatCannotFitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "reference.db")
	db := sqlite.New(path)
	err := db.Exec(t.Context(), "CREATE TABLE names AS WITH RECURSIVE n(name) AS (SELECT 1 UNION ALL SELECT name + 1 FROM n LIMIT 100000) SELECT name FROM n")
	if db.Close(); err != nil {
		t.Fatal(err)
	}
	// A row takes 1,000 bytes, so five default buffers take 48 MB and the whole reference 95 MB.
	columns := []model.TableColumn{{Name: "name", Type: model.Type{Kind: model.Str, Length: 995}}}
	names := model.Query{Connection: "DB", Table: "names"}
	flow := design.NewFlow("Flow")
	flow.Source("Read", model.DatabaseSource{Query: names}, columns).
		Lookup("Check", model.Lookup{Query: names, Reference: columns, Cache: model.NoCache}, []design.Join{{Input: "name", Reference: "name"}}).
		Into("Drop", model.Discard{}, "name")
	pkg := &model.Package{Tasks: []model.Task{flow.Task}, Connections: []model.Connection{{Name: "DB", DSN: "sqlite:" + path}}}

	large := result.Changes{"DefaultBufferMaxRows": result.Number(100_000), "AutoAdjustBufferSize": result.Bool(true)}
	cached := result.Changes{"LookupCache": result.Word("full")}
	tests := []struct {
		name            string
		changes         result.Changes
		rows, megabytes int64
		need            string
	}{
		{"large buffers", large, 1e6, 500, "476.8 MB"},
		{"large buffers with room", large, 1e6, 700, ""},
		{"large buffers that never fill", large, 1e5, 500, ""},
		{"a full cache", cached, 1e6, 150, "143.1 MB"},
		{"a full cache with room", cached, 1e6, 200, ""},
		{"no more than the baseline", result.Changes{"EngineThreads": result.Number(3)}, 1e6, 10, ""},
	}
	for _, test := range tests {
		got, err := Room{pkg, test.rows, test.megabytes * units.MB}.Refusal(t.Context(), test.changes)
		if err != nil || (got == "") != (test.need == "") || !strings.Contains(got, test.need) {
			t.Errorf("%s: got %q, %v; want a need of %q", test.name, got, err, test.need)
		}
	}
}
