package hostrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

var slowLink = Rule{
	ID: "slow-link", Severity: result.SeverityWarning, Title: "A network link is slow",
	Why:       "Rows from or to another machine can move no faster.",
	Advice:    "Check the cable, the switch port and the adapter's speed setting: a gigabit link that negotiates badly falls back to 100 Mbit/s.",
	Threshold: "The wired adapter with most traffic runs below 1 Gbit/s, the least that any server has. The speeds that wireless and virtual adapters state are not firm.",
	check: onAdapters(func(host *result.Host, adapter result.Adapter) string {
		const gigabit, megabit = 1e9, 1e6
		isPhysical := adapter.Wired && host.CPU.Virtual != nil && !*host.CPU.Virtual
		isBusier := func(other result.Adapter) bool { return packets(other) > packets(adapter) }
		if !isPhysical || adapter.BitsPerSecond == 0 || adapter.BitsPerSecond >= gigabit || slices.ContainsFunc(host.Network.Adapters, isBusier) {
			return ""
		}
		return fmt.Sprintf("The link runs at %d Mbit/s, or %s.", adapter.BitsPerSecond/megabit, perSecond(adapter.BitsPerSecond/8))
	}),
}

var linkErrors = Rule{
	ID: "link-errors", Severity: result.SeverityWarning, Title: "A network link has errors",
	Why:    "TCP sends each damaged packet again, and slows down when it does.",
	Advice: "The count runs from when the adapter came up, so profile again to see whether it grows. If so, check the cable, the port and the duplex setting.",
	Threshold: "A wired adapter has 100 errors or more, on over one packet in 1,000; a sound cable has next to none. " +
		"Drops are not judged, since they include packets that nobody wanted.",
	check: onAdapters(func(_ *result.Host, adapter result.Adapter) string {
		const fewestErrors, packetsPerError = 100, 1000
		if !adapter.Wired || adapter.Errors == nil || adapter.Packets == nil || *adapter.Errors < fewestErrors || *adapter.Errors <= *adapter.Packets/packetsPerError {
			return ""
		}
		return fmt.Sprintf("The adapter has had %s in %s.", units.Plural(*adapter.Errors, "error"), units.Plural(*adapter.Packets, "packet"))
	}),
}

var slowPeer = Rule{
	ID: "slow-peer", Severity: result.SeverityWarning, Title: "Transfers to a peer are slow",
	Why:       "A source or a destination uses one connection, so it can move no faster.",
	Advice:    "Select only the columns and rows that are needed, or run the package nearer to the data. Ask what lies between: a VPN, a firewall or a slow hop.",
	Threshold: "One connection carries under 50 MB/s, less than half of what a gigabit link gives.",
	check: onPeer(func(peer *result.Peer) string {
		if slow := slowWays(50*units.MB, way{"sends", peer.SendBytesPerSecond}, way{"receives", peer.ReceiveBytesPerSecond}); slow != "" {
			return "On one connection to the peer, this host " + slow + "."
		}
		return ""
	}),
}

var distantPeer = Rule{
	ID: "distant-peer", Severity: result.SeverityNote, Title: "Round trips to a peer are long",
	Why:       "An OLE DB Command, a lookup without a cache and a destination without fast load each wait for one on every row.",
	Advice:    "Use fast load, cached lookups and set-based statements with that machine.",
	Threshold: "The median round trip takes over 2 ms. Within one data centre it is under 1 ms.",
	check:     onPeer(func(peer *result.Peer) string { return farTrips(peer.RoundTrip) }),
}

func farTrips(trip *result.Latency) string {
	const farSeconds = 0.002
	if trip == nil || trip.P50Seconds <= farSeconds {
		return ""
	}
	return fmt.Sprintf("A round trip takes %s, so at most %s fit in a second.", units.Seconds(trip.P50Seconds), units.Count(int64(1/trip.P50Seconds)))
}

func onAdapters(fact func(*result.Host, result.Adapter) string) func(*result.Host) []sighting {
	return func(host *result.Host) (all []sighting) {
		if host.Network != nil {
			for _, adapter := range host.Network.Adapters {
				all = append(all, sighted(adapter.Name, fact(host, adapter))...)
			}
		}
		return all
	}
}

func onPeer(fact func(*result.Peer) string) func(*result.Host) []sighting {
	return func(host *result.Host) []sighting {
		if host.Network == nil || host.Network.Peer == nil {
			return nil
		}
		return sighted(host.Network.Peer.Address, fact(host.Network.Peer))
	}
}

func packets(adapter result.Adapter) int64 {
	if adapter.Packets == nil {
		return 0
	}
	return *adapter.Packets
}
