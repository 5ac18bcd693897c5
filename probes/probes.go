// Package probes measures a host: its processors, memory, disks, network and power plan.
//
// It needs no administrator rights, changes no setting, and sends nothing unless it is given a peer or a
// server. Each test is bounded by time, so a slow machine takes no longer than a fast one. A reading that cannot be
// taken is absent, with its reason in Host.Unknown, and the rest goes on.
package probes

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/usage"
	"github.com/ssistune/ssistune/probes/internal/ceiling"
	"github.com/ssistune/ssistune/probes/internal/peer"
	"github.com/ssistune/ssistune/probes/internal/system"
)

// Options say what to measure. The zero value is a full profile with the folder for temporary files.
type Options struct {
	// Paths are folders whose storage is tested, each with one scratch file.
	Paths []string
	// Peer is the HOST:PORT of another machine that runs Listen.
	Peer string
	// Server is the DSN of a database server to take readings of. Nothing is written to it.
	Server string
	// Quick takes about two seconds. It leaves out noise, the ramp from idle, the bandwidth of memory, and
	// all tests of a disk but sequential writes and flushes.
	Quick bool
	// Progress, if set, is told what comes next, and what share of the work, from 0 to 1, is done.
	Progress func(activity string, fraction float64)
}

// Profile measures this host, within 30 seconds, and then any server. It returns what it has measured even with an error,
// unless the options are wrong. The error is the context's, or else joins one for each path, peer or server
// in the options that could not be tested.
func Profile(ctx context.Context, o Options) (*result.Host, error) {
	if o.Quick {
		return profile(ctx, o, quickPace)
	}
	return profile(ctx, o, fullPace)
}

func profile(ctx context.Context, o Options, pace pace) (*result.Host, error) {
	if err := o.check(); err != nil {
		return nil, usage.Mark(err)
	}
	s := survey{Options: o, pace: pace, started: time.Now(), host: system.Describe()}
	s.run(ctx)
	s.host.Ceilings = ceiling.Of(s.host)
	return s.host, cmp.Or(ctx.Err(), errors.Join(s.failures...))
}

func (o Options) check() error {
	for _, path := range o.Paths {
		if path == "" {
			return errors.New("a path cannot be empty")
		}
	}
	if err := checkServer(o.Server); err != nil {
		return err
	}
	if o.Peer != "" {
		return peer.CheckAddress(o.Peer)
	}
	return nil
}

// Listen serves the network test of one Profile on another machine, and returns that machine's address.
// It binds only the HOST:PORT given, tells ready when it has, and gives up after ten minutes.
func Listen(ctx context.Context, address string, ready func(net.Addr)) (net.Addr, error) {
	if err := peer.CheckAddress(address); err != nil {
		return nil, usage.Mark(err)
	}
	listener, err := peer.Listen(ctx, address)
	if err != nil {
		return nil, err
	}
	if ready != nil {
		ready(listener.Addr())
	}
	return peer.Serve(ctx, listener, 10*time.Minute)
}

// Describe returns what the system says of this host, without any test.
func Describe() *result.Host { return system.Describe() }
