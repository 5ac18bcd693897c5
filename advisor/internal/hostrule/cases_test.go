package hostrule

import (
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

type host = *result.Host

func memory(available, paging int64) func(host) {
	return func(h host) { h.Memory.AvailableBytes, h.Memory.PagingBytesPerSecond = &available, &paging }
}

func windowsPlan(scheme string, least, most int) func(host) {
	return func(h host) { h.Power = &result.Power{Scheme: scheme, MinPercent: &least, MaxPercent: &most} }
}

func governor(name, driver string, most int) func(host) {
	return func(h host) { h.OS, h.Power = "linux", &result.Power{Plan: name, Driver: driver, MaxPercent: &most} }
}

// cases change the healthy server. Each gives what its rule alone must then say, or "" for silence.
var cases = map[string]map[string]struct {
	change func(host)
	says   string
}{
	"memory-pressure": {
		"nearly none":              {memory(300*units.MB, 0), "Only 300 MB of 128 GB is available."},
		"tight and paging":         {memory(2*units.GB, 20*units.MB), "paging 20 MB/s"},
		"in a container":           {func(h host) { h.Memory.LimitBytes, h.Memory.AvailableBytes = units.GB, new(int64(units.MB)) }, "1 MB of 1 GB"},
		"SQL Server has its share": {memory(4*units.GB, 0), ""},
		"housekeeping":             {memory(60*units.GB, 20*units.MB), ""},
	},
	"slow-flush": {
		"slow":        {func(h host) { h.Disks[1].Flush.P50Seconds = 0.025 }, `L:\Logs: A flush takes 25 ms, which allows one session at most 40 commits a second`},
		"a slow tail": {func(h host) { h.Disks[1].Flush = &result.Latency{Count: 99, P50Seconds: 0.009, P99Seconds: 0.2} }, ""},
		"one stall":   {func(h host) { h.Disks[1].Flush = &result.Latency{Count: 1, P50Seconds: 0.3} }, ""},
		"a Mac":       {func(h host) { h.OS, h.Disks[1].Flush.P50Seconds = "darwin", 0.025 }, ""},
	},
	"slow-disk": {
		"slow writes": {func(h host) { h.Disks[0].SequentialWrite.BytesPerSecond = 25 * units.MB }, "it writes only 25 MB/s."},
		"a hard disk": {func(h host) { h.Disks[0].SequentialRead.BytesPerSecond = 90 * units.MB }, ""},
	},
	"small-spool-drive": {
		"said once": {func(h host) { h.Disks[0].FreeBytes, h.Disks[1].Temp = new(int64(2*units.GB)), true }, "only 2 GB free"},
		"enough":    {func(h host) { h.Disks[0].FreeBytes = new(int64(5 * units.GB)) }, ""},
	},
	"spool-on-system-drive": {
		"the default":    {func(h host) { h.Disks[0].SystemDrive = new(true) }, `T:\Temp: This drive holds both`},
		"another folder": {func(h host) { h.Disks[1].SystemDrive = new(true) }, ""},
	},
	"slow-link": {
		"fallen back": {func(h host) { h.Network.Adapters[0].BitsPerSecond = 1e8 }, "Ethernet: The link runs at 100 Mbit/s, or 11.9 MB/s."},
		"a gigabit":   {func(h host) { h.Network.Adapters[0].BitsPerSecond = 1e9 }, ""},
		"emulated":    {func(h host) { h.Network.Adapters[0].BitsPerSecond, h.CPU.Virtual = 1e8, new(true) }, ""},
		"wireless":    {func(h host) { h.Network.Adapters[0].BitsPerSecond, h.Network.Adapters[0].Wired = 1e8, false }, ""},
	},
	"link-errors": {
		"a bad cable":    {func(h host) { h.Network.Adapters[1].Errors = new(int64(400)) }, "400 errors in 40,000 packets"},
		"a few at start": {func(h host) { h.Network.Adapters[1].Errors = new(int64(99)) }, ""},
	},
	"slow-peer": {
		"a slow hop": {func(h host) { h.Network.Peer.ReceiveBytesPerSecond = 11 * units.MB }, "this host receives only 11 MB/s."},
		"a gigabit":  {func(h host) { h.Network.Peer.SendBytesPerSecond = 105 * units.MB }, ""},
	},
	"distant-peer": {
		"another site": {func(h host) { h.Network.Peer.RoundTrip.P50Seconds = 0.02 }, "20 ms, so at most 50 fit"},
		"another zone": {func(h host) { h.Network.Peer.RoundTrip.P50Seconds = 0.0015 }, ""},
	},
	"throttling-power-plan": {
		"Power saver":            {windowsPlan(powerSaverScheme, 5, 100), "Power saver"},
		"a cap":                  {windowsPlan("a vendor's", 5, 99), "The power plan caps the processors at 99%"},
		"a cap on battery":       {func(h host) { h.Power.MaxPercent, h.Power.OnBattery = new(60), true }, "On battery"},
		"a pinned governor":      {governor("powersave", "acpi-cpufreq", 100), "lowest speed"},
		"a capped governor":      {governor("performance", "intel_pstate", 60), "60%"},
		"an unknown scheme":      {windowsPlan("a vendor's", 5, 100), ""},
		"Power saver, changed":   {windowsPlan(powerSaverScheme, 100, 100), ""},
		"Intel's usual governor": {governor("powersave", "intel_pstate", 96), ""},
	},
	"balanced-power-plan": {
		"the default":       {windowsPlan(balancedScheme, 5, 100), "Balanced"},
		"held at the top":   {windowsPlan(balancedScheme, 100, 100), ""},
		"an unknown scheme": {windowsPlan("a vendor's", 5, 100), ""},
	},
	"slow-ramp": {
		"slow":            {func(h host) { h.Power.Ramp = 1.8 }, "1.8 times"},
		"slight":          {func(h host) { h.Power.Ramp = 1.2 }, ""},
		"on a noisy host": {func(h host) { h.Power.Ramp, h.CPU.Noise = 1.8, new(0.3) }, ""},
	},
	"busy-host": {
		"busy": {func(h host) {
			h.CPU.OtherCores, h.CPU.Neighbours = new(20.0), []result.Process{{Name: "DTExec.exe", Cores: new(15.0)}, {Name: "x", Cores: new(1.0)}}
		}, "20.0 of 32 processors busy, chiefly DTExec.exe."},
		"room to spare": {func(h host) { h.CPU.OtherCores = new(15.0) }, ""},
		"a small VM":    {func(h host) { h.CPU.LogicalCores, h.CPU.OtherCores = 1, new(0.6) }, ""},
	},
	"stolen-time": {
		"crowded": {func(h host) { h.CPU.Steal = new(0.25) }, "25%"},
		"normal":  {func(h host) { h.CPU.Steal = new(0.04) }, ""},
	},
	"noisy-host": {
		"noisy":  {func(h host) { h.CPU.Noise = new(0.18) }, "18%"},
		"shared": {func(h host) { h.CPU.Noise = new(0.06) }, ""},
	},
	"shared-with-sql-server": {
		"running":       {func(h host) { h.CPU.Neighbours = []result.Process{{Name: "sqlservr.exe", SQLServer: true}} }, "SQL Server runs"},
		"only a client": {func(h host) { h.CPU.Neighbours = []result.Process{{Name: "Ssms.exe"}} }, ""},
	},
	"cpu-quota": {
		"a quota":     {func(h host) { h.CPU.QuotaCores = 1.5 }, "1.5 of the 32 processors"},
		"all of them": {func(h host) { h.CPU.QuotaCores = 32 }, ""},
	},
}
