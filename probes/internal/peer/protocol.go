// Package peer tests the network between two copies of ssistune.
//
// The client makes one TCP connection for each test, and opens it with a request. The listener returns the
// request to show that it is one of ours, and never sends anything else but echoes, noise and a rate.
package peer

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/ssistune/ssistune/internal/units"
	"github.com/ssistune/ssistune/probes/internal/timing"
)

// test is named for what the client does.
type test byte

// The tests, in the order in which a client takes them.
const (
	echoing test = iota + 1
	sending
	receiving
)

const (
	// longestTest and slack bound a connection, whatever its client asks for or does.
	longestTest, slack = 3 * time.Second, 2 * time.Second
	// chunkBytes is iperf3's, so that the figures compare.
	chunkBytes = 128 * units.KB
)

var greeting = [16]byte([]byte("ssistune peer 1\n"))

// request goes over the wire in big-endian order.
type request struct {
	Greeting [16]byte
	Test     test
	Length   time.Duration
}

func (r request) isValid() bool {
	return r.Greeting == greeting && r.Test >= echoing && r.Test <= receiving && r.Length > 0 && r.Length <= longestTest
}

// CheckAddress insists on a host, so that a listener is never on all adapters by oversight.
func CheckAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	if _, errPort := strconv.ParseUint(port, 10, 16); errors.Join(err, errPort) != nil || host == "" {
		return fmt.Errorf("%q is not an address with a host and a port, such as 192.0.2.10:5299", address)
	}
	return nil
}

// pour writes until the connection ends. It writes noise, in case something on the way compresses.
func pour(w io.Writer) {
	chunk := make([]byte, chunkBytes)
	_, _ = rand.Read(chunk)
	for {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// gauge reads for a while and returns the bytes a second. The receiver does the counting, since a sender
// cannot tell what is still in its buffers. The first fifth, in which TCP gathers speed, is left out.
func gauge(r io.Reader, length time.Duration) (rate int64, err error) {
	chunk := make([]byte, chunkBytes)
	for _, part := range []time.Duration{length / 5, length - length/5} {
		watch, bytes := timing.Start(), int64(0)
		for bytes == 0 || watch.Elapsed() < part {
			n, err := r.Read(chunk)
			if bytes += int64(n); err != nil {
				return 0, err
			}
		}
		rate = watch.Rate(bytes)
	}
	return rate, nil
}

// cause leaves out of an error the addresses, which the message around it gives better.
func cause(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	return err
}
