package extract_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/internal/database/scratchtable"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/extract"
	"github.com/ssistune/ssistune/internal/model"
)

const tableRows = 600

var tableColumns = []model.TableColumn{
	{Name: "id", Type: typeOf("I8")}, {Name: "serial", Type: typeOf("I4")}, {Name: "big", Type: typeOf("I4")},
	{Name: "price", Type: typeOf("NUMERIC(15,2)")}, {Name: "rate", Type: typeOf("NUMERIC(4,2)")}, {Name: "day", Type: typeOf("DBDATE")},
	{Name: "due", Type: typeOf("DBDATE")}, {Name: "Code", Type: typeOf("STR(20,1252)")}, {Name: "weight", Type: typeOf("R8")},
}

func typeOf(text string) model.Type {
	t, err := model.ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a table of random rows, of which only serial and due are never NULL.
type rig struct {
	*testing.T
	dsn, table string
}

// onEachDatabase runs a test on SQLite, on PostgreSQL, and on any SQL Server that the environment names.
func onEachDatabase(t *testing.T, test func(rig)) {
	t.Run("SQLite", func(t *testing.T) { test(onSQLite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(rig{t, pgtest.DSN(t), "things"}.filled()) })
	if dsn := os.Getenv("SSISTUNE_TEST_SQLSERVER"); dsn != "" {
		t.Run("SQLServer", func(t *testing.T) {
			tables, err := scratchtable.Open(t.Context(), dsn)
			must(t, err)
			t.Cleanup(func() { must(t, tables.Close()) })
			test(rig{t, dsn, tables.NewName()}.filled())
		})
	}
}

func onSQLite(t *testing.T) rig {
	return rig{t, connect.SQLiteDSN(filepath.Join(t.TempDir(), "things.db")), "things"}.filled()
}

func (r rig) isSQLite() bool { return strings.HasPrefix(r.dsn, "sqlite:") }

func (r rig) filled() rig {
	rng := rand.New(rand.NewPCG(1, 2))
	orNull := func(text string) string { return []string{"", text}[min(1, rng.IntN(7))] }
	day := func() string { return fmt.Sprintf("%d-%02d-%02d", 1999+rng.IntN(3), 1+rng.IntN(12), 1+rng.IntN(28)) }
	codes := []string{"a", "A", "a ", "b", "B", "é", "e", "Zz", "-z", "10", "9"}
	text := strings.Join(design.Names(tableColumns), ",") + "\n"
	for _, serial := range rng.Perm(tableRows) {
		text += strings.Join([]string{
			orNull(fmt.Sprint(rng.IntN(200) - 50)), fmt.Sprint(serial), orNull(fmt.Sprint(2_000_000_000 + rng.IntN(1000))),
			orNull(fmt.Sprintf("%d.%02d", rng.IntN(20_000)-10_000, rng.IntN(100))), orNull(fmt.Sprintf("0.%02d", rng.IntN(100))),
			orNull(day()), day(), orNull(codes[rng.IntN(len(codes))]), orNull(fmt.Sprint(rng.IntN(100))),
		}, ",") + "\n"
	}
	file := design.CSV(filepath.Join(r.TempDir(), "things.csv"), design.Names(tableColumns))
	must(r.T, os.WriteFile(file.Path, []byte(text), 0o666))
	flow := design.NewFlow("Fill")
	flow.Source("Read", model.FlatFileSource{Connection: "File", RetainNulls: true}, tableColumns).
		Into("Load", design.FastLoad("DB", model.Table{Name: r.table, Columns: tableColumns}), file.Columns...)
	_, err := engine.Run(r.Context(), model.Seal(&model.Package{
		Connections: []model.Connection{{Name: "File", File: file}, {Name: "DB", DSN: r.dsn}}, Tasks: []model.Task{flow.Task},
	}))
	must(r.T, err)
	return r
}

func (r rig) exec(sql string) {
	r.Helper()
	db, err := connect.Open(r.dsn)
	must(r.T, err)
	must(r.T, db.Exec(r.Context(), sql))
	must(r.T, db.Close())
}

// drawing is what a flow does between its source and its file.
type drawing func(design.Stream) design.Stream

func asItIs(s design.Stream) design.Stream { return s }

// draw returns a flow that writes all its columns to a file.
func (r rig) draw(e model.Extraction, transform drawing) *model.Package {
	flow := design.NewFlow("Extract")
	flow.Task.DataFlow.DefaultBufferMaxRows = 37
	rows := transform(flow.Source("Read", model.DatabaseSource{Query: model.Query{Connection: "DB", Table: r.table}, Extraction: e}, tableColumns))
	file := design.CSV(filepath.Join(r.TempDir(), "out.csv"), design.Names(rows.Columns()))
	rows.Into("Write", model.FlatFileDestination{Connection: "Out"}, file.Columns...)
	return &model.Package{Connections: []model.Connection{{Name: "Out", File: file}, {Name: "DB", DSN: r.dsn}}, Tasks: []model.Task{flow.Task}}
}

func (r rig) surveyed(e model.Extraction, transform drawing) *model.Package {
	r.Helper()
	pkg, err := extract.Survey(r.Context(), r.draw(e, transform))
	must(r.T, err)
	return pkg
}

func sourceOf(pkg *model.Package) *model.Component { return &pkg.Tasks[0].DataFlow.Components[0] }

func specOf(pkg *model.Package) model.DatabaseSource {
	spec, _ := sourceOf(pkg).Spec.(model.DatabaseSource)
	return spec
}

func obstacle(pkg *model.Package, change extract.Change) string {
	return extract.Obstacle(pkg, sourceOf(pkg).RefID, change)
}

func (r rig) lines(pkg *model.Package) []string {
	r.Helper()
	if _, err := engine.Run(r.Context(), model.Seal(pkg)); err != nil {
		r.Fatalf("%v\n%s", err, specOf(extract.Rewrite(pkg)).SQL)
	}
	text, err := os.ReadFile(pkg.Connection("Out").File.Path)
	must(r.T, err)
	return strings.Split(string(text), "\n")
}

// wantSameRows compares a flow with and without changes, which must all be made, and returns the rewritten one.
func (r rig) wantSameRows(e model.Extraction, transform drawing, inOrder bool, changes ...extract.Change) *model.Package {
	r.Helper()
	changed := r.surveyed(e, transform)
	for _, change := range changes {
		if reason := obstacle(changed, change); reason != "" {
			r.Fatalf("change %d was refused: %s", change, reason)
		}
	}
	want, got := r.lines(r.draw(model.Extraction{}, transform)), r.lines(changed)
	if !inOrder {
		slices.Sort(want)
		slices.Sort(got)
	}
	rewritten := extract.Rewrite(changed)
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 3 {
		r.Errorf("%d lines of %s:\n%s", len(want), specOf(rewritten).SQL, diff)
	}
	return rewritten
}

func (r rig) wantComponents(pkg *model.Package, want ...string) {
	r.Helper()
	var got []string
	for _, c := range pkg.Tasks[0].DataFlow.Components {
		got = append(got, c.Name)
	}
	if !slices.Equal(got, want) {
		r.Errorf("the flow has %q, want %q", got, want)
	}
}
