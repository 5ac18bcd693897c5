package engine_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	_ "modernc.org/sqlite"

	"github.com/ssistune/ssistune/engine"
	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

// db names the connection to a rig's database.
const db = "Database"

// rig is a package under construction, in a folder of its own. A file's connection has its name.
type rig struct {
	*testing.T
	dir  string
	pkg  model.Package
	flow *design.Flow
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, dir: t.TempDir()}
	r.pkg.Connections = []model.Connection{{Name: db, DSN: "sqlite:" + r.path("test.db")}}
	r.nextFlow("Flow")
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) nextFlow(name string) {
	r.flow = design.NewFlow(name)
	r.pkg.Tasks = append(r.pkg.Tasks, r.flow.Task)
}

func (r *rig) nextSQL(name, statements string) {
	r.pkg.Tasks = append(r.pkg.Tasks, model.Task{Name: name, ExecuteSQL: &model.ExecuteSQL{Connection: db, SQL: statements}})
}

func (r *rig) settings() *model.Settings { return &r.flow.Task.DataFlow.Settings }

// component finds one of the current flow, until another is added.
func (r *rig) component(name string) *model.Component {
	components := r.flow.Task.DataFlow.Components
	return &components[slices.IndexFunc(components, func(c model.Component) bool { return c.Name == name })]
}

func typeOf(text string) model.Type {
	t, err := model.ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

// columns reads a list such as "id:i4 name:wstr(5)".
func columns(list string) (all []model.TableColumn) {
	for column := range strings.FieldsSeq(list) {
		name, t, _ := strings.Cut(column, ":")
		all = append(all, model.TableColumn{Name: name, Type: typeOf(t)})
	}
	return all
}

func derived(name, t, expression string) design.Derived {
	return design.Derived{Name: name, Type: typeOf(t), Expression: expression}
}

func lines(all []string) string { return strings.Join(append(slices.Clip(all), ""), "\n") }

func (r *rig) connect(name string, columns []string) *model.FlatFile {
	file := design.CSV(r.path(name), columns)
	r.pkg.Connections = append(r.pkg.Connections, model.Connection{Name: name, File: file})
	return file
}

// file writes a header and some rows.
func (r *rig) file(name, list string, rows ...string) {
	r.Helper()
	file := r.connect(name, design.Names(columns(list)))
	if err := os.WriteFile(file.Path, []byte(strings.Join(file.Columns, ",")+"\n"+lines(rows)), 0o666); err != nil {
		r.Fatal(err)
	}
}

// read adds a source, "Read", of these rows in the file "in". An empty field is NULL.
func (r *rig) read(list string, rows ...string) design.Stream {
	r.Helper()
	r.file("in", list, rows...)
	return r.flow.Source("Read", model.FlatFileSource{Connection: "in", RetainNulls: true}, columns(list))
}

// write ends a stream in a file with the named columns, or with all.
func (r *rig) write(s design.Stream, name string, names ...string) *model.FlatFile {
	if names == nil {
		names = design.Names(s.Columns())
	}
	s.Into("Write "+name, model.FlatFileDestination{Connection: name}, names...)
	file := r.connect(name, names)
	file.Header = false
	return file
}

func (r *rig) run() engine.Execution {
	r.Helper()
	e, err := engine.Run(r.Context(), model.Seal(&r.pkg))
	if err != nil {
		r.Fatal(err)
	}
	return e
}

// fails runs the package, whose error must hold want once the folder is left out of it.
func (r *rig) fails(want string) engine.Execution {
	r.Helper()
	e, err := engine.Run(r.Context(), model.Seal(&r.pkg))
	if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), r.dir+string(filepath.Separator), ""), want) {
		r.Errorf("got error %v\nwant %s", err, want)
	}
	return e
}

func (r *rig) text(name string) string {
	r.Helper()
	text, err := os.ReadFile(r.path(name))
	if err != nil {
		r.Fatal(err)
	}
	return string(text)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (r *rig) wantFile(name string, rows ...string) {
	r.Helper()
	same(r.T, name, r.text(name), lines(rows))
}

// wantFolder checks that these are all the entries, hidden scratch space included.
func (r *rig) wantFolder(names ...string) {
	r.Helper()
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		r.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	same(r.T, "the folder", got, names)
}

// sql runs statements through the ordinary driver, and returns the first column of what they select.
func (r *rig) sql(statements string) (selected []string) {
	r.Helper()
	conn, err := sql.Open("sqlite", r.path("test.db")+"?_pragma=synchronous(off)")
	if err != nil {
		r.Fatal(err)
	}
	defer conn.Close()
	rows, err := conn.QueryContext(r.Context(), statements)
	if err != nil {
		r.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			r.Fatal(err)
		}
		selected = append(selected, value)
	}
	if err := rows.Err(); err != nil {
		r.Fatal(err)
	}
	return selected
}

func (r *rig) wantSelected(query string, rows ...string) {
	r.Helper()
	same(r.T, query, r.sql(query), rows)
}

// numbers returns rows that count from 1.
func numbers(n int) []string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = strconv.Itoa(i + 1)
	}
	return rows
}

func statsOf(e engine.Execution, name string) engine.ComponentStats {
	return e.Components[slices.IndexFunc(e.Components, func(c engine.ComponentStats) bool { return c.Name == name })]
}
