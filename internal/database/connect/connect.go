// Package connect picks the database that a DSN names.
package connect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlite"
)

const sqliteScheme = "sqlite"

// SQLiteDSN returns the DSN of a SQLite file.
func SQLiteDSN(path string) string { return sqliteScheme + ":" + path }

// SQLitePath returns the file that a DSN names. Its errors never repeat a DSN, which may hold a password.
func SQLitePath(dsn string) (string, error) {
	scheme, path, _ := strings.Cut(dsn, ":")
	switch scheme = strings.ToLower(scheme); {
	case scheme == sqliteScheme && path != "":
		return strings.TrimPrefix(path, "//"), nil
	case scheme == "sqlserver", scheme == "postgres", scheme == "postgresql":
		return "", fmt.Errorf("%s:// databases are not supported yet; use sqlite:FILE", scheme)
	default:
		return "", errors.New("a database is named as sqlite:FILE")
	}
}

// Open returns the database that a DSN names. It connects when it is first used.
func Open(dsn string) (database.Database, error) {
	path, err := SQLitePath(dsn)
	if err != nil {
		return nil, err
	}
	return sqlite.New(path), nil
}
