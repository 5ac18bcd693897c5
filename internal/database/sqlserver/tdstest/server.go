// Package tdstest is a small endpoint that speaks SQL Server's protocol, for tests.
//
// It shares no code with the driver, and records what arrives. It is no database: it keeps tables that
// are created and loaded in bulk, gives them back whole, and accepts any other statement that is not a
// query without acting on it. A test supplies the answers to its queries with Server.Answer.
package tdstest

import (
	"crypto/tls"
	"fmt"
	"net"
	"regexp"
	"slices"
	"sync"
	"testing"
)

// The one login that the endpoint knows.
const (
	User     = "loader"
	Password = "Tr0ub4dor-3"
)

// Encryption is what the endpoint offers.
type Encryption uint8

// The kinds of encryption.
const (
	// OnRequest encrypts the login, and the rest if the client asks.
	OnRequest Encryption = iota
	// Never is a server without TLS.
	Never
	// Strict starts with TLS, as TDS 8 does.
	Strict
)

// Config sets up an endpoint. The zero value is an ordinary server.
type Config struct {
	Encryption Encryption
	// CountOnly keeps the number of loaded rows, and not the rows.
	CountOnly bool
}

// Login is what a client said of itself.
type Login struct {
	User, Password, Database, Application string
	PacketSize                            int
	ReadOnly                              bool
	// Encrypted says that all of the session is, and not only the login.
	Encrypted bool
}

// Request is one message from a client. A transaction's are spelled BEGIN, COMMIT and ROLLBACK, the rows
// of a bulk load as "3 ROWS", and a cancellation as ATTENTION.
type Request struct {
	// Session counts logins from 1.
	Session int
	SQL     string
	// Declarations and Parameters are those of sp_executesql.
	Declarations string
	Parameters   []Value
	// LargestPacket includes its header.
	LargestPacket int
}

// Server is an endpoint on a loopback port.
type Server struct {
	// Address is the host and the port.
	Address string
	// CertificateFile holds the self-signed certificate, which is for 127.0.0.1.
	CertificateFile string

	t        testing.TB
	config   Config
	tls      *tls.Config
	listener net.Listener
	running  sync.WaitGroup

	mu       sync.Mutex
	killed   bool
	sockets  []net.Conn
	logins   []Login
	requests []Request
	answers  []answer
	tables   map[string]*table
}

// Start returns an endpoint that ends with the test.
func Start(t testing.TB, config Config) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: listener.Addr().String(), t: t, config: config, listener: listener, tables: map[string]*table{}}
	s.tls, s.CertificateFile = newCertificate(t)
	s.running.Go(s.accept)
	t.Cleanup(func() {
		s.Kill()
		s.running.Wait()
	})
	return s
}

func (s *Server) accept() {
	for {
		socket, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.mu.Lock()
		if s.sockets = append(s.sockets, socket); s.killed {
			_ = socket.Close()
		}
		s.mu.Unlock()
		s.running.Go((&session{server: s, socket: socket}).serve)
	}
}

// DSN returns a URL with a parameter, so that more can follow after &.
func (s *Server) DSN() string {
	return fmt.Sprintf("sqlserver://%s:%s@%s?database=test", User, Password, s.Address)
}

// Kill drops every connection, and takes no more.
func (s *Server) Kill() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.killed = true
	_ = s.listener.Close()
	for _, socket := range s.sockets {
		_ = socket.Close()
	}
}

// Logins returns every attempt so far.
func (s *Server) Logins() []Login {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.logins)
}

// Requests returns, in order, those so far whose SQL matches a regular expression.
func (s *Server) Requests(pattern string) []Request {
	wanted := regexp.MustCompile(pattern)
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !wanted.MatchString(r.SQL) })
}

// Statements returns the SQL of Requests.
func (s *Server) Statements(pattern string) (statements []string) {
	for _, request := range s.Requests(pattern) {
		statements = append(statements, request.SQL)
	}
	return statements
}
