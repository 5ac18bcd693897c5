package system

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ssistune/ssistune/advisor/result"
)

func TestAServersTree(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/server.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := fstest.MapFS{}
	for _, file := range archive.Files {
		root[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	k, got := kernel{root}, result.Host{Power: &result.Power{}, Network: &result.Network{}}
	k.describeCPU(&got.CPU)
	if err := k.describePower(got.Power); err != nil {
		t.Error(err)
	}
	if got.Network.Adapters, err = k.listAdapters(); err != nil {
		t.Error(err)
	}
	want := result.Host{
		CPU: result.CPU{Model: "Intel(R) Xeon(R) Gold 6130 CPU @ 2.10GHz", Sockets: 2, PhysicalCores: 2, NUMANodes: 2, Virtual: new(false)},
		// The boost above the highest step is no sign of a cap.
		Power: &result.Power{Plan: "ondemand", Driver: "acpi-cpufreq", MinPercent: new(50), MaxPercent: new(100)},
		Network: &result.Network{Adapters: []result.Adapter{
			{Name: "eno1", BitsPerSecond: 1e10, MTU: 9000, Packets: new(int64(1000)), Errors: new(int64(3)), Drops: new(int64(5)), Wired: true},
			{Name: "tun0", MTU: 1400}, {Name: "wlan0", MTU: 1500},
		}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if processes, err := k.listProcesses(); len(processes) != 1 || processes[412] != (process{"odd (name) x", 2 * time.Second, 25 * int64(os.Getpagesize())}) {
		t.Errorf("processes %v, %v", processes, err)
	}
}

func TestAnEmptyTree(t *testing.T) {
	k, cpu := kernel{fstest.MapFS{}}, result.CPU{}
	k.describeCPU(&cpu)
	_, errAdapters := k.listAdapters()
	_, errProcesses := k.listProcesses()
	if errPower := k.describePower(&result.Power{}); errPower == nil || errAdapters == nil || errProcesses == nil || !cmp.Equal(cpu, result.CPU{}) {
		t.Errorf("got %+v, %v, %v and %v", cpu, errPower, errAdapters, errProcesses)
	}
}
