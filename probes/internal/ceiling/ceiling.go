// Package ceiling turns a host's readings into the most that each resource lets a load reach.
package ceiling

import (
	"cmp"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
)

// rowBytes is the mean length of a line of TPC-H's lineitem.tbl: 760 million bytes hold 6 million rows.
const rowBytes = 127

// Of returns the ceilings, the lowest first. A reading that is missing, or came from a cache, gives none.
func Of(host *result.Host) (ceilings []result.Ceiling) {
	add := func(resource result.Resource, object, basis string, bytesPerSecond int64) {
		if bytesPerSecond > 0 {
			ceilings = append(ceilings, result.Ceiling{
				Resource: resource, Object: object, Basis: basis, BytesPerSecond: bytesPerSecond, RowsPerSecond: bytesPerSecond / rowBytes,
			})
		}
	}
	// On a busy host, all cores may happen to do less than one did a moment before.
	add(result.CPUResource, "", "ssistune's parser on all cores, not SSIS's", max(host.CPU.AllCores, host.CPU.OneCore))
	if host.Memory != nil {
		add(result.MemoryResource, "", "one copy of each row, on all cores", max(host.Memory.AllCores, host.Memory.OneCore))
	}
	for _, disk := range host.Disks {
		if disk.Cached == "" && disk.SequentialWrite != nil {
			add(result.DiskResource, disk.Path, "sequential write", disk.SequentialWrite.BytesPerSecond)
		}
		if disk.Cached == "" && disk.SequentialRead != nil {
			add(result.DiskResource, disk.Path, "sequential read", disk.SequentialRead.BytesPerSecond)
		}
	}
	if host.Network != nil && host.Network.Peer != nil {
		peer := host.Network.Peer
		add(result.NetworkResource, peer.Address, "sending on one connection", peer.SendBytesPerSecond)
		add(result.NetworkResource, peer.Address, "receiving on one connection", peer.ReceiveBytesPerSecond)
	} else if link, ok := busiestLink(host); ok {
		add(result.NetworkResource, link.Name, "link speed, if the rows cross it", link.BitsPerSecond/8)
	}
	slices.SortStableFunc(ceilings, func(a, b result.Ceiling) int { return cmp.Compare(a.BytesPerSecond, b.BytesPerSecond) })
	return ceilings
}

// busiestLink takes the adapter that has carried most for the one that a load would use. The speed that it
// states is a limit only if it is a real card with a cable.
func busiestLink(host *result.Host) (link result.Adapter, ok bool) {
	if host.Network == nil || host.CPU.Virtual == nil || *host.CPU.Virtual {
		return link, false
	}
	var most int64
	for _, adapter := range host.Network.Adapters {
		if adapter.Packets != nil && *adapter.Packets > most {
			link, most = adapter, *adapter.Packets
		}
	}
	return link, link.Wired
}
