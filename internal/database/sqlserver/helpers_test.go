package sqlserver

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
	"github.com/ssistune/ssistune/internal/vector"
)

const null = "<null>"

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantError also checks that no error gives the password away.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
	if strings.Contains(err.Error(), tdstest.Password) {
		t.Errorf("the error holds the password: %v", err)
	}
}

func open(t testing.TB, dsn string) *Database {
	db := must(New(dsn, Options{}))(t)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func start(t testing.TB) (*tdstest.Server, *Database) {
	server := tdstest.Start(t, tdstest.Config{})
	return server, open(t, server.DSN())
}

// vectorOf takes bytes in hexadecimal.
func vectorOf(t testing.TB, typeName string, values ...string) *vector.Vector {
	t.Helper()
	v := vector.New(must(model.ParseType(typeName))(t))
	v.Reset(len(values))
	for row, value := range values {
		switch {
		case value == null:
			v.SetNull(row)
		case isBinary(v.Type.Kind):
			v.SetBytes(row, must(hex.DecodeString(value))(t))
		case v.Type.Kind.IsText():
			v.SetBytes(row, []byte(value))
		default:
			check(t, textual.Parse(v, row, []byte(value), textual.Style{}))
		}
	}
	return v
}

// into is a load of the column c.
func into(table string) database.Target {
	return database.Target{Table: model.Table{Name: table}, Columns: []string{"c"}}
}

func begin(t testing.TB, db *Database, target database.Target) database.Loader {
	t.Helper()
	l := must(db.Load(t.Context(), target))(t)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func insert(t testing.TB, l database.Loader, columns ...*vector.Vector) error {
	return l.Insert(t.Context(), columns, vector.Rows{}.All(columns[0].Len()))
}

func load(t testing.TB, db *Database, target database.Target, columns ...*vector.Vector) error {
	l, err := db.Load(t.Context(), target)
	if err != nil {
		return err
	}
	defer l.Close()
	if err := insert(t, l, columns...); err != nil {
		return err
	}
	return l.Finish(t.Context())
}

// read returns the column c of a query.
func read(t testing.TB, db *Database, query model.Query, as model.Type) (*vector.Vector, error) {
	cursor, err := db.Prepare(database.Select{Query: query, Columns: []string{"c"}})
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	v := vector.New(as)
	_, err = cursor.Read(t.Context(), []*vector.Vector{v}, 1<<20)
	return v, err
}
