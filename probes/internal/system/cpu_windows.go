package system

import (
	"encoding/binary"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/ssistune/ssistune/advisor/result"
)

var (
	kernel32             = windows.NewLazySystemDLL("kernel32.dll")
	processorInformation = kernel32.NewProc("GetLogicalProcessorInformationEx")
)

func describeCPU(cpu *result.CPU) {
	const core, numaNode, socket = 0, 1, 3
	cpu.Model = hardware(`CentralProcessor\0`, "ProcessorNameString")
	cpu.Sockets, cpu.PhysicalCores, cpu.NUMANodes = countParts(socket), countParts(core), countParts(numaNode)
	if runtime.GOARCH != "arm64" {
		firmware := hardware("BIOS", "SystemManufacturer") + " " + hardware("BIOS", "SystemProductName")
		cpu.Virtual = isVirtual(cpuid.CPU.VM(), cpuid.CPU.HypervisorVendorID, firmware)
	}
}

var virtualFirmware = regexp.MustCompile(`(?i)virtual|vmware|qemu|kvm|xen|amazon ec2|compute engine|nutanix|openstack|parallels|red hat`)

// isVirtual lets the firmware decide under Hyper-V, on which Windows itself runs on many a physical machine.
func isVirtual(hasHypervisor bool, hypervisor cpuid.Vendor, firmware string) *bool {
	switch {
	case !hasHypervisor || hypervisor != cpuid.MSVM:
		return &hasHypervisor
	case strings.TrimSpace(firmware) == "":
		return nil
	default:
		return new(virtualFirmware.MatchString(firmware))
	}
}

// hardware returns "" for a value that cannot be read.
func hardware(part, name string) string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `HARDWARE\DESCRIPTION\System\`+part, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	value, _, _ := key.GetStringValue(name)
	return strings.TrimSpace(value)
}

// countParts returns 0 if the system does not say.
func countParts(relationship uintptr) (parts int) {
	// Each record starts with its relationship and its size.
	const headBytes = 8
	var size uint32
	_, _, _ = processorInformation.Call(relationship, 0, uintptr(unsafe.Pointer(&size)))
	records := make([]byte, size+headBytes)
	if ok, _, _ := processorInformation.Call(relationship, uintptr(unsafe.Pointer(&records[0])), uintptr(unsafe.Pointer(&size))); ok == 0 {
		return 0
	}
	for at := uint32(0); at+headBytes <= size; parts++ {
		at += max(binary.LittleEndian.Uint32(records[at+4:]), headBytes)
	}
	return parts
}
