package peer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

// patience is how much longer than planned all tests together may take, with the finding of the peer.
const patience = 4 * time.Second

var errStranger = errors.New("what listens there is not ssistune")

// Measure tests the path to a listener. With an error, it returns what it had measured by then, if anything.
func Measure(ctx context.Context, address string, length time.Duration) (*result.Peer, error) {
	ctx, stop := context.WithTimeoutCause(ctx, length+patience, errors.New("it does not answer in time"))
	defer stop()
	peer, part := &result.Peer{Address: address}, length/7
	err := take(ctx, address, echoing, part, func(conn net.Conn) (err error) {
		// A name may stand for several machines, and the other tests must reach this one.
		address = conn.RemoteAddr().String()
		peer.RoundTrip, err = roundTrips(conn, part)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot reach the peer %s: %w; run \"ssistune profile --listen\" there first, and let its port through the firewall", peer.Address, err)
	}
	err = take(ctx, address, sending, 3*part, func(conn net.Conn) error {
		go pour(conn)
		return binary.Read(conn, binary.BigEndian, &peer.SendBytesPerSecond)
	})
	if err == nil {
		err = take(ctx, address, receiving, 3*part, func(conn net.Conn) (err error) {
			peer.ReceiveBytesPerSecond, err = gauge(conn, 3*part)
			return err
		})
	}
	if err != nil {
		return peer, fmt.Errorf("lost the peer %s: %w", peer.Address, err)
	}
	return peer, nil
}

// take runs one test on a connection of its own.
func take(ctx context.Context, address string, t test, length time.Duration, run func(net.Conn) error) (err error) {
	defer func() {
		if err = cause(err); err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer hangUp(conn)
	defer context.AfterFunc(ctx, func() { hangUp(conn) })()
	asked := request{greeting, t, length}
	if err := binary.Write(conn, binary.BigEndian, asked); err != nil {
		return err
	}
	var answered request
	if err := binary.Read(conn, binary.BigEndian, &answered); err != nil || answered != asked {
		return errStranger
	}
	return run(conn)
}

// hangUp drops what is still unsent, which on a slow link would get in the way of the next test.
func hangUp(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func roundTrips(conn io.ReadWriter, length time.Duration) (*result.Latency, error) {
	var times []time.Duration
	token := make([]byte, 1)
	for all := timing.Start(); len(times) == 0 || all.Elapsed() < length; {
		trip := timing.Start()
		if _, err := conn.Write(token); err != nil {
			return nil, err
		}
		if _, err := io.ReadFull(conn, token); err != nil {
			return nil, err
		}
		times = append(times, trip.Elapsed())
	}
	return timing.Latency(times), nil
}
