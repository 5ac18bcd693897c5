package postgres

import (
	"strings"
	"testing"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

func open(t *testing.T, dsn string) *Database {
	t.Helper()
	db, err := New(dsn)
	dbtest.Must(t, err)
	t.Cleanup(func() { dbtest.Must(t, db.Close()) })
	return db
}

// newDatabase returns a database in which some statements have run.
func newDatabase(t *testing.T, sql string) *Database {
	t.Helper()
	db := open(t, pgtest.DSN(t))
	dbtest.Must(t, db.Exec(t.Context(), sql))
	return db
}

// seen returns a query's values as the server spells them, so that no fault of our decoders hides one of our encoders.
func seen(t *testing.T, db *Database, sql string) []string {
	t.Helper()
	s, err := db.Session(t.Context())
	dbtest.Must(t, err)
	defer s.Close()
	values, err := s.Texts(t.Context(), sql)
	dbtest.Must(t, err)
	return values
}

func wantNoSecret(t *testing.T, err error, parts ...string) {
	t.Helper()
	if dbtest.WantError(t, err, parts...); err != nil && strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the password is in %q", err)
	}
}
