package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/connect"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

// TestLoadScripts gives each script an empty PostgreSQL database as $PG.
func TestLoadScripts(t *testing.T) {
	t.Parallel()
	server := pgtest.Own(t, "fsync=off")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "load"),
		Setup: func(env *testscript.Env) error {
			dsn, err := server.NewDatabase()
			env.Setenv("PG", dsn)
			env.Setenv("SECRET", pgtest.Password)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "sql": printSQL, "awaitsql": awaitSQL},
	})
}

func querySQL(ts *testscript.TestScript, query string) string {
	db, err := connect.Open(ts.Getenv("PG"))
	ts.Check(err)
	defer db.Close()
	session, err := db.(database.Server).Session(context.Background())
	ts.Check(err)
	defer session.Close()
	texts, err := session.Texts(context.Background(), query)
	ts.Check(err)
	return strings.Join(texts, " ")
}

// sql STATEMENT prints the values that a statement gives, on one line.
func printSQL(ts *testscript.TestScript, _ bool, args []string) {
	fmt.Fprintln(ts.Stdout(), querySQL(ts, args[0]))
}

// awaitsql QUERY waits until a query gives a row.
func awaitSQL(ts *testscript.TestScript, _ bool, args []string) {
	for start := time.Now(); querySQL(ts, args[0]) == ""; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			ts.Fatalf("never a row from %s", args[0])
		}
	}
}
