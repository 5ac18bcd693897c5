package postgres

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	dbtest "github.com/ssistune/ssistune/internal/database/databasetest"
	"github.com/ssistune/ssistune/internal/database/postgres/pgtest"
)

func TestABadDSNIsExplainedWithoutItsPassword(t *testing.T) {
	for dsn, want := range map[string]string{
		"postgres://":                                    "postgres://USER@HOST/DATABASE",
		"postgres://etl:s3cret@/dw":                      "postgres://USER@HOST/DATABASE",
		"postgres://etl:12/s3cret@127.0.0.1/dw":          "/ as %2F",
		"postgres://etl:a@s3cret@127.0.0.1/dw":           "@ as %40",
		"postgres://etl:s3cret%zz@127.0.0.1/dw":          "%25",
		"postgres://etl:s3cret/dw":                       "invalid port",
		"postgres://127.0.0.1/dw?password=a&s3cret=b":    "only these parameters",
		"postgres://127.0.0.1/dw?password=a&s3cret":      "not well formed",
		"postgres://e:s3cret@127.0.0.1?sslMode=require":  "only these parameters",
		"postgres://e:s3cret@127.0.0.1?sslmode=yes":      "sslmode is invalid",
		"postgres://e:s3cret@127.0.0.1?query_timeout=1m": "whole number of seconds",
	} {
		_, err := New(dsn)
		wantNoSecret(t, err, want)
	}
}

func TestThePasswordComesFromTheDSNOrElseTheEnvironment(t *testing.T) {
	dsn := pgtest.DSN(t)
	bare := strings.Replace(dsn, ":"+pgtest.Password, "", 1)
	t.Setenv("PGPASSWORD", "")
	t.Setenv("SSISTUNE_PASSWORD", "")
	wantNoSecret(t, open(t, bare).Exec(t.Context(), ""), "put it in SSISTUNE_PASSWORD")

	t.Setenv("SSISTUNE_PASSWORD", "wrong-s3cret")
	wantNoSecret(t, open(t, bare).Exec(t.Context(), ""), "postgres://127.0.0.1:", "password authentication failed")
	dbtest.Must(t, open(t, dsn).Exec(t.Context(), ""))
	dbtest.Must(t, open(t, bare+"&password="+pgtest.Password).Exec(t.Context(), ""))

	t.Setenv("SSISTUNE_PASSWORD", pgtest.Password)
	t.Setenv("PGPASSWORD", "wrong")
	dbtest.Must(t, open(t, bare).Exec(t.Context(), ""))
}

func TestAClosedPortIsNamed(t *testing.T) {
	port, err := pgtest.FreePort()
	dbtest.Must(t, err)
	_, err = open(t, fmt.Sprintf("postgres://etl:s3cret@127.0.0.1:%d/dw", port)).Prepare(dbtest.SelectV(""))
	wantNoSecret(t, err, fmt.Sprintf("postgres://127.0.0.1:%d/dw: cannot connect as etl", port), "refused")
}

// answering returns a DSN whose server answers the first message with a reply, and then says no more.
func answering(t *testing.T, reply string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	dbtest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for c, err := listener.Accept(); err == nil; c, err = listener.Accept() {
			_, _ = c.Read(make([]byte, 1000))
			_, _ = io.WriteString(c, reply)
			_, _ = io.Copy(io.Discard, c)
			_ = c.Close()
		}
	}()
	return "postgres://etl:s3cret@" + listener.Addr().String() + "/dw"
}

func TestASilentServerTimesOut(t *testing.T) {
	wantNoSecret(t, open(t, answering(t, "")+"?connect_timeout=1").Exec(t.Context(), ""), "did not answer in time (connect_timeout)")
}

func TestEncryptionIsNeverWeakerThanAsked(t *testing.T) {
	const noTLS = "N"
	wantNoSecret(t, open(t, answering(t, noTLS)+"?sslmode=require").Exec(t.Context(), ""), "refused TLS")

	server := pgtest.Own(t)
	withMode := func(mode string) *Database {
		return open(t, strings.Replace(server.DSN("postgres"), "disable", mode, 1))
	}
	for mode, want := range map[string]string{"disable": "f", "prefer": "t", "require": "t", "verify-full&sslrootcert=" + server.CertificateFile(): "t"} {
		dbtest.WantValues(t, seen(t, withMode(mode), "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"), want)
	}
	for _, mode := range []string{"verify-ca", "verify-full"} {
		wantNoSecret(t, withMode(mode).Exec(t.Context(), ""), "certificate is not trusted", "sslrootcert")
	}
}
