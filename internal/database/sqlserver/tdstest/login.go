package tdstest

import (
	"crypto/tls"
	"encoding/binary"
	"strconv"
)

const (
	firstPacketSize     = 4096
	mostEncryptedPacket = 16383

	optionEncryption      = 1
	encryptionOff         = 0
	encryptionOn          = 1
	encryptionUnsupported = 2
)

func (c *session) logIn() {
	c.stream, c.packetSize = c.socket, firstPacketSize
	if c.server.config.Encryption == Strict {
		c.stream = tls.Server(c.socket, c.server.tls)
	}
	encryption := askedEncryption(readMessage(c.stream).rest())
	if c.server.config.Encryption != OnRequest {
		encryption = encryptionUnsupported
	}
	// A table of one option, and its value.
	writeMessage(c.stream, packetReply, []byte{optionEncryption, 0, 6, 0, 1, 0xFF, encryption}, c.packetSize)
	from := c.stream
	if encryption != encryptionUnsupported {
		carrier := &handshake{Conn: c.socket}
		secure := tls.Server(carrier, c.server.tls)
		if secure.Handshake() != nil {
			panic(errGone)
		}
		if carrier.over, from = true, secure; encryption != encryptionOff {
			c.stream = secure
		}
	}
	login := parseLogin(readMessage(from).rest())
	_, login.Encrypted = c.stream.(*tls.Conn)
	c.server.mu.Lock()
	c.server.logins = append(c.server.logins, login)
	c.number = len(c.server.logins)
	c.server.mu.Unlock()
	c.admit(login)
}

func askedEncryption(prelogin []byte) byte {
	for at := 0; prelogin[at] != 0xFF; at += 5 {
		if prelogin[at] == optionEncryption {
			if asked := prelogin[binary.BigEndian.Uint16(prelogin[at+1:])]; asked <= encryptionUnsupported {
				return asked
			}
		}
	}
	return encryptionOn
}

func parseLogin(data []byte) Login {
	field := func(at int) Value {
		start := int(little.Uint16(data[at:]))
		return data[start : start+2*int(little.Uint16(data[at+2:]))]
	}
	password := field(44)
	for i, b := range password {
		b ^= 0xA5
		password[i] = b<<4 | b>>4
	}
	const readOnlyIntent = 0x20
	return Login{
		User: field(40).Wide(), Password: password.Wide(), Application: field(48).Wide(), Database: field(68).Wide(),
		PacketSize: int(little.Uint32(data[8:])), ReadOnly: data[26]&readOnlyIntent != 0,
	}
}

func (c *session) admit(login Login) {
	if login.User != User || login.Password != Password {
		c.fail(18456, "Login failed for user '"+login.User+"'.")
		c.flush()
		panic(errGone)
	}
	size := login.PacketSize
	if login.Encrypted {
		size = min(size, mostEncryptedPacket)
	}
	// T-SQL, TDS 7.4, and a name with its version.
	c.token(tokenLoginAck, append(appendShortText([]byte{1, 0x74, 0, 0, 4}, "tdstest"), 16, 0, 0, 0))
	c.token(tokenChange, appendShortText(appendShortText([]byte{changePacketSize}, strconv.Itoa(size)), strconv.Itoa(firstPacketSize)))
	c.done(0, 0)
	c.flush()
	c.packetSize = size
}
