package system

import (
	"math"
	"net"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/ssistune/ssistune/advisor/result"
)

// listAdapters keeps the hardware and whatever has an address, out of the dozens of layers that Windows lists.
func listAdapters() (adapters []result.Adapter, err error) {
	const hardwareFlag, filterFlag = 0x1, 0x2
	addressed, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var table *windows.MibIfTable2
	if err := windows.GetIfTable2Ex(windows.MibIfTableNormal, &table); err != nil {
		return nil, err
	}
	defer windows.FreeMibTable(unsafe.Pointer(table))
	for _, row := range unsafe.Slice(&table.Table[0], table.NumEntries) {
		isHardware := row.InterfaceAndOperStatusFlags&(hardwareFlag|filterFlag) == hardwareFlag
		hasAddress := slices.ContainsFunc(addressed, func(i net.Interface) bool { return i.Index == int(row.InterfaceIndex) })
		if row.OperStatus != windows.IfOperStatusUp || row.Type == windows.IF_TYPE_SOFTWARE_LOOPBACK || !isHardware && !hasAddress {
			continue
		}
		adapter := result.Adapter{
			Name: windows.UTF16ToString(row.Alias[:]), MTU: int(row.Mtu), Wired: isHardware && row.Type == windows.IF_TYPE_ETHERNET_CSMACD,
			Packets: new(int64(row.InUcastPkts + row.InNUcastPkts + row.OutUcastPkts + row.OutNUcastPkts)),
			Errors:  new(int64(row.InErrors + row.OutErrors)), Drops: new(int64(row.InDiscards + row.OutDiscards)),
		}
		// A speed that is not known has all its bits set.
		if speed := min(row.TransmitLinkSpeed, row.ReceiveLinkSpeed); speed <= math.MaxInt64 {
			adapter.BitsPerSecond = int64(speed)
		}
		adapters = append(adapters, adapter)
	}
	return adapters, nil
}
