package tdstest

import (
	"errors"
	"fmt"
	"io"
	"net"
)

const (
	tokenColumns  = 0x81
	tokenError    = 0xAA
	tokenLoginAck = 0xAD
	tokenRow      = 0xD1
	tokenChange   = 0xE3
	tokenDone     = 0xFD

	changePacketSize = 4
	changeBegin      = 8
	changeCommit     = 9
	changeRollback   = 10

	doneError     = 0x02
	doneCount     = 0x10
	doneAttention = 0x20
)

type session struct {
	server *Server
	number int
	socket net.Conn
	// stream is the socket, or TLS over it.
	stream     io.ReadWriter
	packetSize int
	out        []byte

	formatOnly, inTransaction, deaf bool
	// loading is the table that INSERT BULK named, and pending the rows that wait for a commit.
	loading *table
	pending []batch
}

func (c *session) serve() {
	defer func() {
		_ = c.socket.Close()
		if fault := recover(); fault != nil {
			if err, _ := fault.(error); !errors.Is(err, errGone) {
				c.server.t.Errorf("tdstest: %v", fault)
			}
		}
	}()
	c.logIn()
	for {
		c.handle(readMessage(c.stream))
		c.flush()
	}
}

func (c *session) handle(m *message) {
	request := Request{Session: c.number}
	if m.kind != packetBulk && m.kind != packetAttention {
		m.take(m.number(4) - 4) // The headers.
	}
	act := func() { c.execute(request.SQL) }
	switch m.kind {
	case packetBatch:
		request.SQL = Value(m.rest()).Wide()
	case packetCall:
		readCall(m, &request)
	case packetTransaction:
		request.SQL = map[int]string{5: "BEGIN", 7: "COMMIT", 8: "ROLLBACK"}[m.number(2)]
		m.rest()
		act = func() { c.transact(request.SQL) }
	case packetBulk:
		rows := c.readBulk(m)
		request.SQL, act = fmt.Sprint(rows.count, " ROWS"), func() { c.store(rows) }
	case packetAttention:
		request.SQL, act = "ATTENTION", func() { c.done(doneAttention, 0) }
	default:
		panic(fmt.Errorf("a packet has the type %d", m.kind))
	}
	if request.LargestPacket = m.largest; m.largest > c.packetSize {
		panic(fmt.Errorf("a packet has %d bytes where %d were agreed", m.largest, c.packetSize))
	}
	switch reply, found := c.server.record(request); {
	case c.deaf:
	case found:
		c.reply(reply)
	default:
		act()
	}
}

func readCall(m *message, request *Request) {
	const numbered = 0xFFFF
	if length := m.number(2); length != numbered {
		request.SQL = Value(m.take(2 * length)).Wide()
	} else if m.number(2) == 10 {
		request.SQL = "sp_executesql"
	}
	m.take(2) // Options.
	for !m.atEnd() {
		m.take(2*m.number(1) + 1) // A name and a status.
		parameter := readType(m)
		request.Parameters = append(request.Parameters, parameter.read(m, true))
	}
	if p := request.Parameters; request.SQL == "sp_executesql" {
		request.SQL, request.Declarations, request.Parameters = p[0].Wide(), p[1].Wide(), p[2:]
	}
}

func (c *session) transact(verb string) {
	descriptor := []byte{8, byte(c.number), 1, 0, 0, 0, 0, 0, 0}
	switch c.inTransaction = verb == "BEGIN"; verb {
	case "BEGIN":
		c.token(tokenChange, append(append([]byte{changeBegin}, descriptor...), 0))
	case "COMMIT":
		c.commit()
		c.token(tokenChange, append([]byte{changeCommit, 0}, descriptor...))
	default:
		c.pending = nil
		c.token(tokenChange, append([]byte{changeRollback, 0}, descriptor...))
	}
	c.done(0, 0)
}

func (c *session) token(kind byte, body []byte) {
	c.out = append(little.AppendUint16(append(c.out, kind), uint16(len(body))), body...)
}

func (c *session) done(status uint16, count int) {
	c.out = little.AppendUint64(append(little.AppendUint16(append(c.out, tokenDone), status), 0, 0), uint64(count))
}

func (c *session) fail(number int, text string) {
	const state, severity = 1, 16
	wide := appendWide(nil, text)
	body := little.AppendUint16(append(little.AppendUint32(nil, uint32(number)), state, severity), uint16(len(wide)/2))
	// No server, no procedure, and the first line.
	c.token(tokenError, append(append(body, wide...), 0, 0, 1, 0, 0, 0))
	c.done(doneError, 0)
}

func (c *session) result(columns []column, rows [][]Value) {
	c.out = little.AppendUint16(append(c.out, tokenColumns), uint16(len(columns)))
	for i := range columns {
		c.out = columns[i].describe(c.out)
	}
	for i := 0; i < len(rows) && !c.formatOnly; i++ {
		c.out = append(c.out, tokenRow)
		for j, value := range rows[i] {
			c.out = columns[j].write(c.out, value)
		}
	}
}

func (c *session) flush() {
	writeMessage(c.stream, packetReply, c.out, c.packetSize)
	c.out = nil
}
