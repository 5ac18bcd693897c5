package peer

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

const brief = 70 * time.Millisecond

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := Listen(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func start(ctx context.Context, t *testing.T, wait time.Duration) (address string, ended <-chan error) {
	listener, outcome := listen(t), make(chan error, 1)
	go func() {
		_, err := Serve(ctx, listener, wait)
		outcome <- err
	}()
	return listener.Addr().String(), outcome
}

func TestStrangersGetNothingAndThePeerIsStillServed(t *testing.T) {
	address, ended := start(t.Context(), t, time.Hour)
	for _, r := range []request{
		{[16]byte([]byte("GET / HTTP/1.1\r\n")), receiving, brief}, {greeting, receiving + 1, brief}, {greeting, receiving, time.Hour}, {greeting, sending, -1},
	} {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		if err := binary.Write(conn, binary.BigEndian, r); err != nil {
			t.Fatal(err)
		}
		if got, _ := io.Copy(io.Discard, conn); got > 0 {
			t.Errorf("%+v got %d bytes", r, got)
		}
		_ = conn.Close()
	}
	peer, err := Measure(t.Context(), address, brief)
	if err != nil || peer.Address != address || peer.RoundTrip.Count == 0 || peer.SendBytesPerSecond == 0 || peer.ReceiveBytesPerSecond == 0 {
		t.Fatalf("got %+v, %v", peer, err)
	}
	if err := <-ended; err != nil {
		t.Errorf("the listener ended with %v", err)
	}
}

func TestTheListenerEndsByItself(t *testing.T) {
	_, ended := start(t.Context(), t, time.Millisecond)
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "no peer completed the test within") {
		t.Errorf("after the wait: %v", err)
	}

	address, ended := start(t.Context(), t, time.Hour)
	for range mostTests {
		if err := take(t.Context(), address, echoing, brief, func(net.Conn) error { return nil }); err != nil {
			t.Fatal(err)
		}
	}
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "12 connections") {
		t.Errorf("after many tests: %v", err)
	}
}

func TestAnInterruptedListenerLetsItsClientGo(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	address, ended := start(ctx, t, time.Hour)
	err := take(t.Context(), address, receiving, longestTest, func(conn net.Conn) error {
		stop()
		_, err := gauge(conn, time.Hour)
		return err
	})
	if outcome := <-ended; err == nil || !errors.Is(outcome, context.Canceled) {
		t.Errorf("the client got %v, and the listener %v", err, outcome)
	}
}

func TestAPeerThatIsAbsentOrSomethingElse(t *testing.T) {
	listener := listen(t)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "220 a mail server is ready for you\r\n")
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	address := listener.Addr().String()
	if peer, err := Measure(t.Context(), address, brief); peer != nil || !errors.Is(err, errStranger) {
		t.Errorf("of a stranger: %+v, %v", peer, err)
	}
	_ = listener.Close()
	if peer, err := Measure(t.Context(), address, brief); peer != nil || err == nil || !strings.HasPrefix(err.Error(), "cannot reach the peer "+address) {
		t.Errorf("of nobody: %+v, %v", peer, err)
	}
}

func TestCheckAddress(t *testing.T) {
	for address, isGood := range map[string]bool{"db1:5299": true, "[::1]:0": true, ":5299": false, "db1": false, "db1:http": false, "": false} {
		if err := CheckAddress(address); (err == nil) != isGood {
			t.Errorf("%q: %v", address, err)
		}
	}
}
