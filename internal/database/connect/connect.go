// Package connect picks the database that a DSN names.
package connect

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlite"
)

const sqliteScheme = "sqlite"

var (
	// serverParts matches a user, a password or an option, none of which should end up in a file's name.
	serverParts = regexp.MustCompile(`^//[^/]*:.*@|\?\w+=|(?i);\s*(password|pwd)\s*=`)
	// driveInURL matches the start of a Windows path as a URL spells it.
	driveInURL = regexp.MustCompile(`^/[A-Za-z]:[/\\]`)
)

// SQLiteDSN returns the DSN of a SQLite file.
func SQLiteDSN(path string) string {
	if strings.HasPrefix(path, "//") {
		path = "//" + path
	}
	return sqliteScheme + ":" + path
}

// SQLitePath returns the file that a DSN names. Its errors never repeat a DSN, which may hold a password.
func SQLitePath(dsn string) (string, error) {
	scheme, rest, _ := strings.Cut(dsn, ":")
	path := strings.TrimPrefix(rest, "//")
	switch scheme = strings.ToLower(scheme); {
	case scheme == "sqlserver", scheme == "postgres", scheme == "postgresql":
		return "", fmt.Errorf("%s:// databases are not supported yet; use sqlite:FILE", scheme)
	case scheme != sqliteScheme, path == "", path == ":memory:":
		return "", errors.New("a database is named as sqlite:FILE")
	case serverParts.MatchString(rest):
		return "", errors.New("sqlite:FILE takes no user, password or options")
	case driveInURL.MatchString(path):
		return path[1:], nil
	default:
		return path, nil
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
