package system

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/cpuid/v2"
)

func TestIsVirtual(t *testing.T) {
	for _, c := range []struct {
		hypervisor cpuid.Vendor
		firmware   string
		want       *bool
	}{
		{cpuid.VendorUnknown, "Dell Inc. PowerEdge R750", new(false)},
		{cpuid.VMware, " ", new(true)},
		{cpuid.MSVM, "Microsoft Corporation Virtual Machine", new(true)},
		{cpuid.MSVM, "Amazon EC2 m6i.large", new(true)},
		{cpuid.MSVM, "Microsoft Corporation Surface Laptop 5", new(false)},
		{cpuid.MSVM, " ", nil},
	} {
		if diff := cmp.Diff(c.want, isVirtual(c.hypervisor != cpuid.VendorUnknown, c.hypervisor, c.firmware)); diff != "" {
			t.Errorf("%v, %q (-want +got):\n%s", c.hypervisor, c.firmware, diff)
		}
	}
}
