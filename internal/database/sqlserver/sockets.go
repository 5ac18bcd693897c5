package sqlserver

import (
	"context"
	"net"
	"time"

	"github.com/microsoft/go-mssqldb/msdsn"
	_ "github.com/microsoft/go-mssqldb/namedpipe"    // np:, on Windows
	_ "github.com/microsoft/go-mssqldb/sharedmemory" // lpc:, on Windows
)

// The driver watches no context while it writes, nor during most of a login. So we keep hold of what
// it dials, and close that to stop it.

// tether carries, in the context of a dial, the context that ends the connection.
type tether struct{}

func tie(ctx context.Context, socket net.Conn, err error) (net.Conn, error) {
	if end, ok := ctx.Value(tether{}).(context.Context); ok && err == nil {
		context.AfterFunc(end, func() { _ = socket.Close() })
	}
	return socket, err
}

type socketDialer struct{ keepAlive time.Duration }

func (d socketDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	socket, err := (&net.Dialer{KeepAlive: d.keepAlive}).DialContext(ctx, network, address)
	return tie(ctx, socket, err)
}

type pipeDialer struct{ msdsn.ProtocolDialer }

func (d pipeDialer) DialConnection(ctx context.Context, config *msdsn.Config) (net.Conn, error) {
	pipe, err := d.ProtocolDialer.DialConnection(ctx, config)
	return tie(ctx, pipe, err)
}

func init() {
	for _, protocol := range []string{"np", "lpc"} {
		if dialer, ok := msdsn.ProtocolDialers[protocol]; ok {
			msdsn.ProtocolDialers[protocol] = pipeDialer{dialer}
		}
	}
}
