package connect

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/database"
)

func TestSQLitePath(t *testing.T) {
	for dsn, want := range map[string]string{
		"sqlite:sales.db":            "sales.db",
		"SQLite:sales.db":            "sales.db",
		"sqlite://sales.db":          "sales.db",
		"sqlite:///data/sales.db":    "/data/sales.db",
		`sqlite:C:\data\a@b;c=d.db`:  `C:\data\a@b;c=d.db`,
		"sqlite:///C:/data/sales.db": "C:/data/sales.db",
		SQLiteDSN("//nas/share/x"):   "//nas/share/x",
		SQLiteDSN(`\\nas\share\x`):   `\\nas\share\x`,
	} {
		if got, err := SQLitePath(dsn); got != want || err != nil {
			t.Errorf("SQLitePath(%q) = %q, %v; want %q", dsn, got, err, want)
		}
	}
}

func TestErrorsNameTheCauseButNeverThePassword(t *testing.T) {
	for dsn, want := range map[string]string{
		"mysql://etl:secret@db.invalid":     "sqlite:FILE",
		"sqlite://etl:secret@db.invalid/dw": "no user, password or options",
		"sqlite:sales.db?_auth_pass=secret": "no user, password or options",
		"sqlite:sales.db; Password=secret":  "no user, password or options",
		"sales.db":                          "sqlite:FILE",
		"sqlite:":                           "sqlite:FILE",
		"sqlite://":                         "sqlite:FILE",
		"sqlite::memory:":                   "sqlite:FILE",
	} {
		if _, err := Open(dsn); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("Open(%q): got %v, want %q and no password", dsn, err, want)
		}
	}
}

func TestOpenConnectsOnFirstUse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sales.db")
	db, err := Open(SQLiteDSN(path))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("Open made the file")
	}
	err = errors.Join(db.Exec(t.Context(), "CREATE TABLE t (v)"), db.Close())
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Errorf("the first statement did not make the file: %v, %v", err, missing)
	}
}

func TestCheckTellsTheProductWithoutConnecting(t *testing.T) {
	for dsn, want := range map[string]database.Product{
		"sqlite:server=1.db":                     database.SQLite,
		"postgres://etl@db.invalid/dw":           database.PostgreSQL,
		"PostgreSQL://db.invalid":                database.PostgreSQL,
		"sqlserver://etl@db.invalid?database=dw": database.SQLServer,
		"UID=etl;PWD=x; Data Source=db.invalid":  database.SQLServer,
	} {
		if got, err := Check(dsn); got != want || err != nil {
			t.Errorf("Check(%q) = %v, %v; want %v", dsn, got, err, want)
		}
	}
}
