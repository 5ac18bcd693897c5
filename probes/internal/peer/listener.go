package peer

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/ssistune/ssistune/internal/units"
)

// mostTests lets a client start again a few times after Ctrl-C.
const mostTests = 12

// Listen binds an address.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	// Go would take 0.0.0.0 to mean every IPv6 address as well, and [::] every IPv4 address.
	network := "tcp"
	if literal, err := netip.ParseAddrPort(address); err == nil {
		if network = "tcp6"; literal.Addr().Is4() {
			network = "tcp4"
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, cause(err))
	}
	return listener, nil
}

// Serve takes one connection at a time, until a client has had its last test or the wait is over. It
// returns that client's address, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, wait time.Duration) (net.Addr, error) {
	defer listener.Close()
	ctx, stop := context.WithTimeoutCause(ctx, wait, fmt.Errorf("no peer completed the test within %s", units.Seconds(wait.Seconds())))
	defer stop()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for tests := 0; tests < mostTests; {
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return nil, err
		}
		switch served, ok := serve(ctx, conn); {
		case ok && served == receiving && ctx.Err() == nil:
			return conn.RemoteAddr(), nil
		case ok:
			tests++
		}
	}
	return nil, fmt.Errorf("no peer completed the test in %d connections", mostTests)
}

// serve says nothing to a stranger. It leaves errors to the client, for whom hanging up is how a test ends.
func serve(ctx context.Context, conn net.Conn) (served test, ok bool) {
	defer hangUp(conn)
	defer context.AfterFunc(ctx, func() { hangUp(conn) })()
	var r request
	if conn.SetDeadline(time.Now().Add(slack)) != nil || binary.Read(conn, binary.BigEndian, &r) != nil || !r.isValid() {
		return 0, false
	}
	if conn.SetDeadline(time.Now().Add(r.Length+slack)) != nil || binary.Write(conn, binary.BigEndian, r) != nil {
		return 0, false
	}
	switch r.Test {
	case echoing:
		for token := make([]byte, 1); ; {
			if _, err := io.ReadFull(conn, token); err != nil {
				break
			}
			_, _ = conn.Write(token)
		}
	case sending:
		if rate, err := gauge(conn, r.Length); err == nil && binary.Write(conn, binary.BigEndian, rate) == nil {
			// Hanging up first could destroy the answer on its way.
			_, _ = io.Copy(io.Discard, conn)
		}
	case receiving:
		pour(conn)
	}
	return r.Test, true
}
