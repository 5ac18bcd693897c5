package pgtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// The one login, a superuser. Tests can look for the password in what a program prints.
const (
	User     = "tester"
	Password = "pgtest-s3cret"
)

// supervisor runs the server until its own input closes, which the system sees to even if a test is killed.
const supervisor = `dir=$1; shift; "$@" >"$dir/log" 2>&1 & read -r _; kill -QUIT $!; wait; rm -rf "$dir"`

// Server is a running PostgreSQL.
type Server struct {
	// Bin is the folder of its programs, such as psql.
	Bin  string
	Port int

	dir        string
	supervisor *exec.Cmd
	lifeline   io.Closer
	databases  atomic.Int64
}

// Start returns a new server, with settings such as "fsync=off". It offers TLS with the certificate in CertificateFile.
func Start(settings ...string) (s *Server, err error) {
	bin, err := findPrograms()
	// Another process may take the free port before the server does.
	for attempt := 1; err == nil; attempt++ {
		s = &Server{Bin: bin}
		if err = s.start(settings); err == nil {
			return s, nil
		}
		if s.Stop(); errors.Is(err, errPortTaken) && attempt < 3 {
			err = nil
		}
	}
	return nil, err
}

var errPortTaken = errors.New("the port was taken")

func findPrograms() (string, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 || runtime.GOOS == "windows" {
		return "", ErrMissing
	}
	path, err := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(path), err
}

func (s *Server) start(settings []string) (err error) {
	if s.dir, err = os.MkdirTemp("", "pgtest-"); err != nil {
		return err
	}
	if err := s.initialize(); err != nil {
		return err
	}
	if s.Port, err = FreePort(); err != nil {
		return err
	}
	args := []string{"-c", supervisor, "sh", s.dir, filepath.Join(s.Bin, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(s.Port), "-k", ""}
	for _, setting := range append([]string{"ssl=on", "ssl_cert_file=../server.crt", "ssl_key_file=../server.key"}, settings...) {
		args = append(args, "-c", setting)
	}
	if s.supervisor, err = command(s.dir, "/bin/sh", args...); err != nil {
		return err
	}
	if s.lifeline, err = s.supervisor.StdinPipe(); err != nil {
		return err
	}
	if err := s.supervisor.Start(); err != nil {
		return err
	}
	return s.awaitReady()
}

func (s *Server) initialize() error {
	if err := errors.Join(os.WriteFile(filepath.Join(s.dir, "password"), []byte(Password), 0o600), s.writeCertificate()); err != nil {
		return err
	}
	initdb, err := command(s.dir, filepath.Join(s.Bin, "initdb"),
		"-D", "data", "-U", User, "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return err
	}
	if printed, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, printed)
	}
	return nil
}

// awaitReady watches the log, so that it never knocks at a port that is someone else's.
func (s *Server) awaitReady() error {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		switch log, _ := os.ReadFile(filepath.Join(s.dir, "log")); {
		case bytes.Contains(log, []byte("ready to accept connections")):
			return nil
		case bytes.Contains(log, []byte("could not bind")):
			return errPortTaken
		case bytes.Contains(log, []byte("FATAL")), time.Now().After(deadline):
			return fmt.Errorf("PostgreSQL did not start:\n%s", log)
		}
	}
}

// FreePort returns a loopback port on which nothing listens.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// DSN returns that of a database, with the password and without TLS. The database "postgres" always exists.
func (s *Server) DSN(database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable", User, Password, s.Port, database)
}

// NewDatabase makes an empty database, and returns its DSN.
func (s *Server) NewDatabase() (string, error) {
	ctx, name := context.Background(), fmt.Sprint("test", s.databases.Add(1))
	conn, err := pgconn.Connect(ctx, s.DSN("postgres"))
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	return s.DSN(name), conn.Exec(ctx, "CREATE DATABASE "+name).Close()
}

// Stop ends the server as a crash would, and removes its files.
func (s *Server) Stop() {
	if s.lifeline != nil {
		_ = s.lifeline.Close()
		_ = s.supervisor.Wait()
	}
	_ = os.RemoveAll(s.dir)
}
