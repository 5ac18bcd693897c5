package postgres

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
	"github.com/ssistune/ssistune/internal/vector"
)

// megabyte is several chunks of COPY.
func megabyte(t *testing.T) *vector.Vector {
	return dbtest.Vector(t, "DT_WSTR(1000)", slices.Repeat([]string{strings.Repeat("x", 1000)}, 1000)...)
}

func TestAServerKilledMidLoadIsAnErrorThatGivesTheLostIndex(t *testing.T) {
	server := pgtest.Own(t)
	db, v := open(t, server.DSN("postgres")), megabyte(t)
	dbtest.Must(t, db.Exec(t.Context(), "CREATE TABLE t (v text); CREATE INDEX by_v ON t (v)"))
	target := dbtest.ColumnV(v)
	target.RebuildIndexes = true
	l, err := db.Load(t.Context(), target)
	dbtest.Must(t, err)
	dbtest.Must(t, errors.Join(dbtest.Insert(t, l, v), l.Commit(), dbtest.Insert(t, l, v)))
	c := dbtest.Prepare(t, db, dbtest.SelectV(""))
	server.Stop()
	for err == nil {
		err = dbtest.Insert(t, l, v)
	}
	wantNoSecret(t, err, "table t, in the batch from row 1001: the connection was lost")
	wantNoSecret(t, l.Finish(t.Context()), "the connection was lost")
	wantNoSecret(t, l.Close(), "cannot build the indexes again", "CREATE INDEX by_v ON public.t")
	_, err = dbtest.Read(t, c, "DT_NTEXT", 1)
	wantNoSecret(t, err, "the connection was lost")
}

func TestALostCommitIsNotRepeatedAndIsSaidToBeInDoubt(t *testing.T) {
	db, v := newDatabase(t, ""), dbtest.Vector(t, "DT_I4", "1")
	target := dbtest.ColumnV(v)
	target.RowByRow = true
	l := dbtest.StartLoad(t, db, target)
	dbtest.Must(t, errors.Join(dbtest.Insert(t, l, v), l.Commit(), dbtest.Insert(t, l, v)))
	seen(t, db, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'")
	await(t, db, "state = 'idle in transaction'", "0")
	dbtest.WantError(t, l.Commit(), "the batch that ends at row 2 may or may not be committed")
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"), "1")
}

// await returns when so many sessions meet a condition.
func await(t *testing.T, db *Database, condition, count string) {
	for seen(t, db, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND "+condition)[0] != count {
		time.Sleep(10 * time.Millisecond)
	}
}

const sleepyTable = `CREATE TABLE t (v text);
	CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3600); RETURN NEW; END';
	CREATE TRIGGER nap BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION nap()`

func TestCancellingStopsTheServerToo(t *testing.T) {
	db, v := newDatabase(t, sleepyTable), megabyte(t)
	load := func(rowByRow bool) func(context.Context) error {
		return func(ctx context.Context) error {
			target := dbtest.ColumnV(v)
			target.RowByRow = rowByRow
			l, err := db.Load(ctx, target)
			if err != nil {
				return err
			}
			for err == nil {
				err = l.Insert(ctx, []*vector.Vector{v}, vector.Rows(nil).All(v.Len()))
			}
			return errors.Join(err, l.Close())
		}
	}
	for name, work := range map[string]func(context.Context) error{
		"exec": func(ctx context.Context) error { return db.Exec(ctx, "SELECT pg_sleep(3600)") },
		"read": func(ctx context.Context) error {
			c, err := db.Prepare(dbtest.SelectV("SELECT pg_sleep(3600) AS v"))
			if err != nil {
				return err
			}
			_, err = c.Read(ctx, nil, 1)
			return errors.Join(err, c.Close())
		},
		"fast load": load(false), "row by row": load(true),
	} {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- work(ctx) }()
		await(t, db, "wait_event = 'PgSleep'", "1")
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want the context's error", name, err)
		}
		await(t, db, "wait_event = 'PgSleep'", "0")
	}
	dbtest.Must(t, db.Exec(t.Context(), "DROP TABLE t"))
}

func TestReadsTimeOut(t *testing.T) {
	dsn := pgtest.DSN(t)
	db := open(t, dsn)
	dbtest.WantValues(t, seen(t, db, "SHOW lock_timeout"), "30s")
	dbtest.Must(t, db.Exec(t.Context(), "CREATE TABLE t (v text); COMMIT; BEGIN; LOCK TABLE t"))
	_, err := open(t, dsn+"&lock_timeout=50ms").Prepare(dbtest.SelectV(""))
	dbtest.WantError(t, err, "another session holds a lock (lock_timeout)")

	c := dbtest.Prepare(t, db, dbtest.SelectV("SELECT pg_sleep(3600) AS v"))
	db.config.queryTimeout = 50 * time.Millisecond
	_, err = c.Read(t.Context(), nil, 1)
	dbtest.WantError(t, err, "did not answer in time (query_timeout)")
}

func TestAFailedStatementLeavesExecUsable(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (v integer)")
	dbtest.WantError(t, db.Exec(t.Context(), "BEGIN; INSERT INTO t VALUES (1); SELECT 1/0; COMMIT"), "division by zero")
	dbtest.Must(t, db.Exec(t.Context(), "INSERT INTO t VALUES (2)"))
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"), "2")
}

func TestABatchWithARefusedValueCannotBeCommitted(t *testing.T) {
	db, v := newDatabase(t, "CREATE TABLE t (v smallint)"), dbtest.Vector(t, "DT_I4", "1", "70000")
	l := dbtest.StartLoad(t, db, dbtest.ColumnV(v))
	for _, err := range []error{dbtest.Insert(t, l, v), l.Commit(), l.Finish(t.Context())} {
		dbtest.WantError(t, err, `table t, row 2, column v: "70000" is out of range (smallint)`)
	}
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"))
}

func TestAQueryIsOneStatementThatCannotWrite(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t AS SELECT 1 AS v")
	_, err := dbtest.Read(t, dbtest.Prepare(t, db, dbtest.SelectV("DELETE FROM t RETURNING v")), "DT_I4", 1)
	dbtest.WantError(t, err, "read-only")
	for sql, want := range map[string]string{"SELECT v FROM t; DROP TABLE t": "multiple commands", "SELECT v FROM t WHERE v = $1": "has a parameter"} {
		_, err := db.Prepare(dbtest.SelectV(sql))
		dbtest.WantError(t, err, want)
	}
	dbtest.WantValues(t, seen(t, db, "SELECT v FROM t"), "1")
}
