package tdstest

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"unicode/utf16"
)

// The types of packet.
const (
	packetBatch       = 1
	packetCall        = 3
	packetReply       = 4
	packetAttention   = 6
	packetBulk        = 7
	packetTransaction = 14
	packetPrelogin    = 18

	headerBytes = 8
)

// errGone is the panic that ends a session quietly. Any other fails the test.
var errGone = errors.New("the connection has ended")

var little = binary.LittleEndian

// message reads one, a packet at a time.
type message struct {
	from    io.Reader
	kind    byte
	last    bool
	largest int
	// unread is the end of buffer.
	buffer, unread []byte
}

func readMessage(from io.Reader) *message {
	m := &message{from: from}
	m.readPacket()
	return m
}

func (m *message) readPacket() {
	if m.last {
		panic(errors.New("a message ends too soon"))
	}
	var header [headerBytes]byte
	if _, err := io.ReadFull(m.from, header[:]); err != nil {
		panic(errGone)
	}
	size, kept := int(binary.BigEndian.Uint16(header[2:])), len(m.unread)
	m.kind, m.last, m.largest = header[0], header[1]&1 != 0, max(m.largest, size)
	m.buffer = slices.Grow(append(m.buffer[:0], m.unread...), size)[:kept+size-headerBytes]
	if _, err := io.ReadFull(m.from, m.buffer[kept:]); err != nil {
		panic(errGone)
	}
	m.unread = m.buffer
}

// take returns bytes that are valid until the next call.
func (m *message) take(n int) []byte {
	for len(m.unread) < n {
		m.readPacket()
	}
	taken := m.unread[:n]
	m.unread = m.unread[n:]
	return taken
}

func (m *message) number(bytes int) (n int) {
	for i, b := range m.take(bytes) {
		n |= int(b) << (8 * i)
	}
	return n
}

func (m *message) atEnd() bool {
	for len(m.unread) == 0 && !m.last {
		m.readPacket()
	}
	return len(m.unread) == 0
}

func (m *message) rest() []byte {
	for !m.last {
		m.readPacket()
	}
	return m.take(len(m.unread))
}

func writeMessage(to io.Writer, kind byte, data []byte, packetSize int) {
	for number := byte(1); len(data) > 0; number++ {
		n := min(len(data), packetSize-headerBytes)
		header := []byte{kind, 0, byte((n + headerBytes) >> 8), byte(n + headerBytes), 0, 0, number, 0}
		if n == len(data) {
			header[1] = 1
		}
		if _, err := to.Write(append(header, data[:n]...)); err != nil {
			panic(errGone)
		}
		data = data[n:]
	}
}

// handshake carries the start of TLS inside prelogin packets, and then steps aside.
type handshake struct {
	net.Conn
	over   bool
	unread []byte
}

func (h *handshake) Read(into []byte) (int, error) {
	if h.over {
		return h.Conn.Read(into)
	}
	if len(h.unread) == 0 {
		h.unread = readMessage(h.Conn).rest()
	}
	n := copy(into, h.unread)
	h.unread = h.unread[n:]
	return n, nil
}

func (h *handshake) Write(data []byte) (int, error) {
	if h.over {
		return h.Conn.Write(data)
	}
	writeMessage(h.Conn, packetPrelogin, data, firstPacketSize)
	return len(data), nil
}

func appendWide(dst []byte, text string) []byte {
	for _, unit := range utf16.Encode([]rune(text)) {
		dst = little.AppendUint16(dst, unit)
	}
	return dst
}

// appendShortText writes text after its length in one byte.
func appendShortText(dst []byte, text string) []byte {
	wide := appendWide(nil, text)
	return append(append(dst, byte(len(wide)/2)), wide...)
}

// Value is one as it travels, without its length. It is nil for NULL.
type Value []byte

// Wide reads the value as UTF-16.
func (v Value) Wide() string {
	units := make([]uint16, len(v)/2)
	for i := range units {
		units[i] = little.Uint16(v[2*i:])
	}
	return string(utf16.Decode(units))
}
