package connect

import (
	"errors"
	"regexp"
	"strings"
)

const sqliteScheme = "sqlite"

var (
	// serverParts matches a user, a password or an option, none of which should end up in a file's name.
	serverParts = regexp.MustCompile(`(?s)^//[^/]*:.*@|\?\w+=|(?i);\s*(password|pwd)\s*=`)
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

// SQLitePath returns the file that a DSN names, and fails for any other product.
func SQLitePath(dsn string) (string, error) {
	scheme, rest, _ := strings.Cut(dsn, ":")
	switch path := strings.TrimPrefix(rest, "//"); {
	case !strings.EqualFold(scheme, sqliteScheme), path == "", path == ":memory:":
		return "", errors.New("a SQLite database is named as sqlite:FILE")
	case serverParts.MatchString(rest):
		return "", errors.New("sqlite:FILE takes no user, password or options")
	case driveInURL.MatchString(path):
		return path[1:], nil
	default:
		return path, nil
	}
}
