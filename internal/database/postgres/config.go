package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	defaultConnectTimeout = 15 * time.Second
	defaultQueryTimeout   = 10 * time.Minute
)

// parameters lists those that a DSN may have. The driver would send any other to the server after logging in, and so
// too late for a misspelt sslmode.
var parameters = []string{
	"host", "port", "dbname", "user", "password", "passfile", "application_name", "options", "search_path", "target_session_attrs",
	"sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslsni", "sslnegotiation", "channel_binding", "require_auth",
	"connect_timeout", "lock_timeout", "query_timeout",
}

var (
	// wellFormed leaves no doubt where a password ends, so that no part of one is shown as a host or a database.
	wellFormed  = regexp.MustCompile(`^([^@/?]*@)?[^@]*$`)
	hasHost     = regexp.MustCompile(`^([^@]*@)?[^@/?:][^@]*$|[?&]host=[^&]`)
	hasPassword = regexp.MustCompile(`^[^@:]*:[^@]+@|[?&]password=[^&]`)
)

type config struct {
	*pgconn.Config
	// queryTimeout is the longest wait for a buffer of rows or for a commit. Zero is no limit.
	queryTimeout time.Duration
}

func parseConfig(dsn string) (c config, err error) {
	_, rest, _ := strings.Cut(dsn, "://")
	switch {
	case !wellFormed.MatchString(rest):
		return c, errors.New("in a postgres:// name, password or parameter, write @ as %40, / as %2F and ? as %3F")
	case !hasHost.MatchString(rest):
		return c, errors.New("a PostgreSQL database is named as postgres://USER@HOST/DATABASE")
	}
	if c.Config, err = pgconn.ParseConfigWithOptions("postgres://"+rest, pgconn.ParseConfigOptions{ConnStringAllowedKeys: parameters}); err != nil {
		return c, withoutDSN(err)
	}
	if !hasPassword.MatchString(rest) {
		c.Password = cmp.Or(os.Getenv("SSISTUNE_PASSWORD"), c.Password)
	}
	c.ConnectTimeout, c.queryTimeout = cmp.Or(c.ConnectTimeout, defaultConnectTimeout), defaultQueryTimeout
	if text, given := c.RuntimeParams["query_timeout"]; given {
		seconds, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return c, errors.New("query_timeout is a whole number of seconds")
		}
		c.queryTimeout = time.Duration(seconds) * time.Second
		delete(c.RuntimeParams, "query_timeout")
	}
	c.RuntimeParams["application_name"] = cmp.Or(c.RuntimeParams["application_name"], "ssistune")
	c.RuntimeParams["client_encoding"] = "UTF8"
	return c, nil
}

// withoutDSN rewords an error of the driver, which quotes the DSN or a piece that may be part of a password.
func withoutDSN(err error) error {
	var parsing *pgconn.ParseConfigError
	if errors.As(err, &parsing) {
		parsing.ConnString = ""
	}
	switch _, cause, _ := strings.Cut(err.Error(), "``: "); {
	case strings.Contains(cause, "ConnStringAllowedKeys"):
		return fmt.Errorf("postgres:// takes only these parameters: %s", strings.Join(parameters, ", "))
	case cause == "", strings.Contains(cause, "as URL"):
		return errors.New("the postgres:// URL is not well formed; write a space as %20 and a percent sign as %25")
	default:
		return fmt.Errorf("postgres:// URL: %s", cause)
	}
}
