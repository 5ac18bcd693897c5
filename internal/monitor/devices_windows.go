package monitor

import (
	"fmt"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// countingDisks names the disks that keep counters, which Windows Server does only after "diskperf -y".
// gopsutil's package for disks is not used, since merely importing it writes to the registry.
var countingDisks = sync.OnceValue(func() (names []string) {
	const mostDisks = 64
	for i := range mostDisks {
		name := fmt.Sprintf(`\\.\PhysicalDrive%d`, i)
		if _, ok := readDisk(name); ok {
			names = append(names, name)
		}
	}
	return names
})

func readDisks() map[string]diskCounters {
	disks := map[string]diskCounters{}
	for _, name := range countingDisks() {
		if counters, ok := readDisk(name); ok {
			disks[name] = counters
		}
	}
	return disks
}

func readDisk(name string) (diskCounters, bool) {
	const ioctlDiskPerformance, timeUnit = 0x70020, 100 * time.Nanosecond
	// Asking for no access to the data is what makes this work without administrator rights.
	disk, err := windows.CreateFile(windows.StringToUTF16Ptr(name), 0, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return diskCounters{}, false
	}
	defer func() { _ = windows.CloseHandle(disk) }()
	// DISK_PERFORMANCE
	var p struct {
		bytesRead, bytesWritten, _, _, idleTime int64
		_                                       [4]uint32
		queryTime                               int64
		_                                       [6]uint32
	}
	var size uint32
	err = windows.DeviceIoControl(disk, ioctlDiskPerformance, nil, 0, (*byte)(unsafe.Pointer(&p)), uint32(unsafe.Sizeof(p)), &size, nil)
	// queryTime counts from 1601, which overflows a Duration. Differences come out right all the same.
	return diskCounters{p.bytesRead, p.bytesWritten, time.Duration(p.queryTime-p.idleTime) * timeUnit}, err == nil && p.queryTime != 0
}

// outerAdapters leaves out the filters, teams and switches that Windows stacks on an adapter. A container
// has only virtual adapters, so there all count but filters and loopback.
var outerAdapters = sync.OnceValue(func() []uint64 {
	const hardware, filter = 0x1, 0x2
	var table *windows.MibIfTable2
	if windows.GetIfTable2Ex(windows.MibIfTableNormal, &table) != nil {
		return nil
	}
	defer windows.FreeMibTable(unsafe.Pointer(table))
	var physical, all []uint64
	for _, row := range unsafe.Slice(&table.Table[0], table.NumEntries) {
		if row.InterfaceAndOperStatusFlags&filter != 0 || row.Type == windows.IF_TYPE_SOFTWARE_LOOPBACK || row.OperStatus != windows.IfOperStatusUp {
			continue
		}
		if all = append(all, row.InterfaceLuid); row.InterfaceAndOperStatusFlags&hardware != 0 {
			physical = append(physical, row.InterfaceLuid)
		}
	}
	if len(physical) == 0 {
		return all
	}
	return physical
})

func adapterBytes() map[string]int64 {
	adapters := map[string]int64{}
	for _, luid := range outerAdapters() {
		if row := (windows.MibIfRow2{InterfaceLuid: luid}); windows.GetIfEntry2Ex(windows.MibIfEntryNormal, &row) == nil {
			adapters[fmt.Sprint(luid)] = int64(row.InOctets + row.OutOctets)
		}
	}
	return adapters
}
