package sqlite

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	lib "modernc.org/sqlite/lib"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

const null = "NULL"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func wantValues(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("values (-want +got):\n%s", diff)
	}
}

// newDatabase returns a database in which some statements have run.
func newDatabase(t *testing.T, sql string) *Database {
	t.Helper()
	db := New(filepath.Join(t.TempDir(), "test.db"))
	t.Cleanup(func() { must(t, db.Close()) })
	must(t, db.Exec(t.Context(), sql))
	return db
}

// seen returns what another connection finds, with a row's values joined by "|".
func seen(t *testing.T, db *Database, sql string) (rows []string) {
	t.Helper()
	c, err := openConn(db.path, lib.SQLITE_OPEN_READWRITE)
	must(t, err)
	defer c.close()
	found, err := c.query(sql)
	must(t, err)
	for _, row := range found {
		rows = append(rows, strings.Join(row, "|"))
	}
	return rows
}

func typeNamed(t *testing.T, name string) model.Type {
	t.Helper()
	parsed, err := model.ParseType(name)
	must(t, err)
	return parsed
}

func vectorOf(t *testing.T, typeName string, values ...string) *vector.Vector {
	t.Helper()
	v := vector.New(typeNamed(t, typeName))
	v.Reset(len(values))
	for row, value := range values {
		if value == null {
			v.SetNull(row)
		} else {
			must(t, textual.Parse(v, row, []byte(value), textual.Style{}))
		}
	}
	return v
}

// columnV is column v of table t, which most tests load.
func columnV(v *vector.Vector) database.Target {
	return database.Target{Table: model.Table{Name: "t", Columns: []model.TableColumn{{Name: "v", Type: v.Type}}}, Columns: []string{"v"}}
}

func startLoad(t *testing.T, db *Database, target database.Target) database.Loader {
	t.Helper()
	l, err := db.Load(t.Context(), target)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

func insert(t *testing.T, l database.Loader, v *vector.Vector) error {
	return l.Insert(t.Context(), []*vector.Vector{v}, vector.Rows(nil).All(v.Len()))
}

func load(t *testing.T, db *Database, target database.Target, v *vector.Vector) error {
	t.Helper()
	l := startLoad(t, db, target)
	if err := insert(t, l, v); err != nil {
		return err
	}
	return l.Finish(t.Context())
}

func prepare(t *testing.T, db *Database, query database.Select) database.Cursor {
	t.Helper()
	c, err := db.Prepare(query)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func selectV(sql string) database.Select {
	return database.Select{Query: model.Query{Table: "t", SQL: sql}, Columns: []string{"v"}}
}

// read returns the next values of a cursor's one column, as text.
func read(t *testing.T, c database.Cursor, typeName string, limit int) (values []string, err error) {
	t.Helper()
	v := vector.New(typeNamed(t, typeName))
	rows, err := c.Read(t.Context(), []*vector.Vector{v}, limit)
	for row := 0; err == nil && row < rows; row++ {
		if v.IsNull(row) {
			values = append(values, null)
		} else {
			values = append(values, string(textual.Append(nil, v, row)))
		}
	}
	return values, err
}

func readAll(t *testing.T, c database.Cursor, typeName string) []string {
	t.Helper()
	values, err := read(t, c, typeName, 1_000_000)
	must(t, err)
	return values
}
