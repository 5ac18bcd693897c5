package system

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

func TestNeighbours(t *testing.T) {
	earlier := map[int]process{1: {"SQLSERVR.EXE", time.Hour, 0}, 2: {"worker/old-name", time.Hour, 0}, 3: {"dtexec", time.Second, 0}, 9: {"gone", 0, 0}}
	later := map[int]process{
		1: {"SQLSERVR.EXE", time.Hour, 5}, 2: {"worker/new-name", time.Hour, 0}, 3: {"dtexec", 3 * time.Second, 1}, 4: {"dtexec", time.Second, 2},
		5: {"idle", 0, units.MB}, 6: {"large", 0, 2 * units.GB},
	}
	want := []result.Process{
		{Name: "SQLSERVR.EXE", Cores: new(0.0), ResidentBytes: 5, SQLServer: true},
		{Name: "dtexec", Cores: new(1.5), ResidentBytes: 3}, {Name: "large", Cores: new(0.0), ResidentBytes: 2 * units.GB},
	}
	if diff := cmp.Diff(want, neighbours(earlier, later, 2*time.Second)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestThisHost(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("little can be read here")
	}
	host := Describe()
	if host.Memory == nil || host.CPU.Sockets == 0 && host.Unknown["cpu.sockets"] == "" || host.CPU.Sockets > host.CPU.PhysicalCores {
		t.Errorf("described as %+v", host)
	}
	if processes, err := listProcesses(); err != nil || processes[os.Getpid()].name == "" {
		t.Errorf("this process is missing from %v, %v", processes, err)
	}
}
