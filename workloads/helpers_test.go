package workloads_test

import (
	"database/sql"
	"encoding/csv"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "modernc.org/sqlite"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/workloads"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRows(t *testing.T, got, want [][]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("rows (-want +got):\n%.2000s", diff)
	}
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !cmp.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func run(t *testing.T, target string, o workloads.Options) error {
	t.Helper()
	w, err := workloads.Open(t.Context(), target, o)
	if err != nil {
		return err
	}
	defer func() { must(t, w.Close()) }()
	_, err = engine.Run(t.Context(), w.Package)
	return err
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readCSV(t *testing.T, path string, delimiter rune) [][]string {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = delimiter
	rows, err := reader.ReadAll()
	must(t, err)
	return rows
}

// query returns the column names and then the rows, read through a driver that is not ours.
func query(t *testing.T, path, statement string) [][]string {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	defer db.Close()
	rows, err := db.QueryContext(t.Context(), statement)
	must(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	must(t, err)
	table := [][]string{names}
	for rows.Next() {
		row, into := make([]string, len(names)), make([]any, len(names))
		for i := range row {
			into[i] = &row[i]
		}
		must(t, rows.Scan(into...))
		table = append(table, row)
	}
	must(t, rows.Err())
	return table
}
