package inspect_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

func open(t *testing.T, dsn string, statements ...string) database.Database {
	t.Helper()
	db, err := connect.Open(dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	for _, statement := range statements {
		if err := db.Exec(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

func facts(t *testing.T, dsn string) *result.Server {
	t.Helper()
	server, err := inspect.FactsAt(t.Context(), dsn)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func TestPostgresFacts(t *testing.T) {
	dsn := pgtest.DSN(t)
	open(t, dsn, "CREATE PUBLICATION everything FOR ALL TABLES")
	s := facts(t, strings.Replace(dsn, "sslmode=disable", "sslmode=require", 1))
	if len(s.Unknown) > 0 || strings.Contains(s.Address, pgtest.Password) {
		t.Errorf("unknown: %v, at %s", s.Unknown, s.Address)
	}
	if s.Major < 10 || !s.Local || !*s.Encrypted || s.WALLevel == "" || s.MaxMemoryBytes == 0 || s.Checkpoints.MaxWALBytes == 0 || s.RoundTrip.Count == 0 {
		t.Errorf("got %+v", s)
	}
	if *s.Features != (result.Features{Partitions: true}) || !slices.Equal(s.Replication, []result.Replication{result.Publication}) {
		t.Errorf("got %+v and %v", s.Features, s.Replication)
	}
	for _, room := range []func(*result.Server) (int64, bool){inspect.DataRoom, inspect.LogRoom} {
		if bytes, known := room(s); bytes == 0 || !known {
			t.Errorf("no room in %+v", s.Files)
		}
	}
}

func TestPostgresRoleWithoutRights(t *testing.T) {
	dsn := pgtest.DSN(t)
	u, err := url.Parse(dsn)
	if err != nil {
		t.Fatal(err)
	}
	role := "reader_of_" + strings.TrimPrefix(u.Path, "/")
	admin := open(t, dsn, "CREATE ROLE "+role+" LOGIN PASSWORD 'plain'", "ALTER ROLE "+role+" SET default_transaction_read_only = on")
	u.User = url.UserPassword(role, "plain")
	s := facts(t, u.String())
	for _, reading := range []string{"size of the WAL", "free space on volumes"} {
		if got := s.Unknown[reading]; got != "it needs GRANT pg_monitor" {
			t.Errorf("%s: %q", reading, got)
		}
	}
	if _, known := inspect.DataRoom(s); known || len(s.Unknown) != 2 || s.Version == "" || s.Replication == nil {
		t.Errorf("got %+v", s)
	}
	if err := admin.Exec(t.Context(), "GRANT pg_monitor TO "+role); err != nil {
		t.Fatal(err)
	}
	if s := facts(t, u.String()); len(s.Unknown) > 0 {
		t.Errorf("the grant that was named leaves %v", s.Unknown)
	}
}

func TestPostgresLogGrowsWithRows(t *testing.T) {
	const rows, rowBytes = 5000, 100
	db := open(t, pgtest.DSN(t), "CREATE TABLE notes (note text)")
	before := inspect.ReadCounters(t.Context(), db)
	if err := db.Exec(t.Context(), "INSERT INTO notes SELECT repeat('x', 100) FROM generate_series(1, 5000)"); err != nil {
		t.Fatal(err)
	}
	after := inspect.ReadCounters(t.Context(), db)
	if before.LogBytes == nil || after.LogBytes == nil || *after.LogBytes-*before.LogBytes < rows*rowBytes || after.Waits != nil {
		t.Errorf("from %+v to %+v", before, after)
	}
}
