package system

import (
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/ssistune/ssistune/advisor/result"
)

var (
	powrprof     = windows.NewLazySystemDLL("powrprof.dll")
	activeScheme = powrprof.NewProc("PowerGetActiveScheme")
	friendlyName = powrprof.NewProc("PowerReadFriendlyName")
	mainsValue   = powrprof.NewProc("PowerReadACValueIndex")
	batteryValue = powrprof.NewProc("PowerReadDCValueIndex")
	powerStatus  = kernel32.NewProc("GetSystemPowerStatus")

	processorSettings, _ = windows.GUIDFromString("{54533251-82be-4824-96c1-47b60b740d00}")
	minimumState, _      = windows.GUIDFromString("{893dee8e-2bef-41e0-89c6-b55d0929964c}")
	maximumState, _      = windows.GUIDFromString("{bc5038f7-23e0-4960-96da-33abaf5935ec}")
)

func describePower(power *result.Power) error {
	if err := activeScheme.Find(); err != nil {
		return err
	}
	var scheme *windows.GUID
	if status, _, _ := activeScheme.Call(0, uintptr(unsafe.Pointer(&scheme))); status != 0 {
		return fmt.Errorf("cannot read the active scheme: %w", windows.Errno(status))
	}
	defer func() { _, _ = windows.LocalFree(windows.Handle(unsafe.Pointer(scheme))) }()
	power.Scheme, power.Plan = strings.ToLower(strings.Trim(scheme.String(), "{}")), schemeName(scheme)
	value := mainsValue
	if power.OnBattery = onBattery(); power.OnBattery {
		value = batteryValue
	}
	power.MinPercent, power.MaxPercent = percent(value, scheme, &minimumState), percent(value, scheme, &maximumState)
	return nil
}

// schemeName is in the user's language, so rules go by the GUID.
func schemeName(scheme *windows.GUID) string {
	var name [256]uint16
	size := uint32(unsafe.Sizeof(name))
	if friendlyName.Find() == nil {
		status, _, _ := friendlyName.Call(0, uintptr(unsafe.Pointer(scheme)), 0, 0, uintptr(unsafe.Pointer(&name)), uintptr(unsafe.Pointer(&size)))
		if status == 0 && name[0] != 0 {
			return windows.UTF16ToString(name[:])
		}
	}
	return "unknown"
}

func percent(read *windows.LazyProc, scheme, setting *windows.GUID) *int {
	if read.Find() != nil {
		return nil
	}
	var value uint32
	status, _, _ := read.Call(0, uintptr(unsafe.Pointer(scheme)), uintptr(unsafe.Pointer(&processorSettings)),
		uintptr(unsafe.Pointer(setting)), uintptr(unsafe.Pointer(&value)))
	if status != 0 || value > 100 {
		return nil
	}
	return new(int(value))
}

func onBattery() bool {
	// SYSTEM_POWER_STATUS
	var status struct {
		mainsOnline byte
		_           [2]uint32
	}
	ok, _, _ := powerStatus.Call(uintptr(unsafe.Pointer(&status)))
	return ok != 0 && status.mainsOnline == 0
}
