package scratchtable

import (
	"slices"
	"testing"

	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

func open(t *testing.T, dsn string) *Set {
	t.Helper()
	set, err := Open(t.Context(), dsn)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func create(t *testing.T, set *Set, name string) string {
	t.Helper()
	if err := set.Exec(t.Context(), "CREATE TABLE "+name+" ()"); err != nil {
		t.Fatal(err)
	}
	return name
}

func wantTables(t *testing.T, set *Set, want ...string) {
	t.Helper()
	got, err := set.session.Texts(t.Context(), "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
	slices.Sort(got)
	if slices.Sort(want); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyTheTablesOfDeadJobsAreRemoved(t *testing.T) {
	dsn := pgtest.DSN(t)
	live, dead := open(t, dsn), newJob().prefix()
	defer live.Close()
	create(t, live, dead+"1")
	create(t, live, dead+"1_part0")
	kept := []string{create(t, live, live.NewName()), create(t, live, dead+"1_copy"), create(t, live, "ssistune_0123456789ab00000000_1")}

	next := open(t, dsn)
	wantTables(t, live, kept...)
	create(t, next, next.NewName())
	if err := next.Close(); err != nil {
		t.Error(err)
	}
	wantTables(t, live, kept...)
}

func TestDropTakesOneTableWithItsPartitions(t *testing.T) {
	set := open(t, pgtest.DSN(t))
	defer set.Close()
	first := create(t, set, set.NewName())
	create(t, set, first+"_part0")
	tenth := create(t, set, first+"0")
	if err := set.Drop(t.Context(), first); err != nil {
		t.Error(err)
	}
	wantTables(t, set, tenth)
}

func TestCloseConnectsAgainIfItMust(t *testing.T) {
	dsn := pgtest.DSN(t)
	witness, set := open(t, dsn), open(t, dsn)
	defer witness.Close()
	create(t, set, set.NewName())
	if err := set.Exec(t.Context(), "SELECT pg_advisory_unlock_all(); SELECT pg_terminate_backend(pg_backend_pid())"); err == nil {
		t.Fatal("the session lives")
	}
	if err := set.Close(); err != nil {
		t.Error(err)
	}
	wantTables(t, witness)
}
