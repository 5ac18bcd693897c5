package hostrule

import (
	"maps"
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

type server = *result.Server

func healthyServer() server {
	file := func(name string, log bool) result.DatabaseFile {
		return result.DatabaseFile{
			Name: name, Log: log, Bytes: 20 * units.GB, FreeBytes: new(int64(15 * units.GB)), GrowthBytes: 64 * units.MB, Volume: name, VolumeFreeBytes: new(int64(100 * units.GB)),
			Reads: &result.Operations{Count: 1e6, MeanSeconds: 0.02}, Writes: &result.Operations{Count: 1e6, MeanSeconds: 0.002},
		}
	}
	return &result.Server{
		Product: result.SQLServer, Major: 16, MemoryBytes: 64 * units.GB, MaxMemoryBytes: 48 * units.GB, Recovery: result.SimpleRecovery,
		RoundTrip: &result.Latency{P50Seconds: 0.0004}, Files: []result.DatabaseFile{file("rows", false), file("journal", true)},
	}
}

func change(edit func(server)) func(host) { return func(h host) { edit(h.Server) } }

func capped(local bool, total, most int64) func(host) {
	return change(func(s server) { s.Local, s.MemoryBytes, s.MaxMemoryBytes = local, total, most })
}

func dataFile(edit func(*result.DatabaseFile)) func(host) {
	return change(func(s server) { edit(&s.Files[0]) })
}

func logFile(edit func(*result.DatabaseFile)) func(host) {
	return change(func(s server) { edit(&s.Files[1]) })
}

func heldLog(reason string, bytes int64) func(host) {
	return change(func(s server) { s.LogHeldBy, s.Files[1].Bytes = reason, bytes })
}

func fullWith(kinds ...result.Replication) func(host) {
	return change(func(s server) { s.Recovery, s.Replication = result.FullRecovery, kinds })
}

func checkpoints(timed, requested int64) func(host) {
	return change(func(s server) {
		s.Checkpoints = &result.Checkpoints{Timed: timed, Requested: requested, MaxWALBytes: units.GB}
	})
}

func init() {
	type file = *result.DatabaseFile
	none := new(int64(0))
	maps.Copy(cases, map[string]map[string]struct {
		change func(host)
		says   string
	}{
		"server-memory-starves-ssis": {
			"the default":          {capped(true, 64*units.GB, result.NoMemoryLimit), "has no limit"},
			"nearly all":           {capped(true, 64*units.GB, 62*units.GB), "62 GB, on a machine with 64 GB"},
			"by the host's memory": {capped(true, 0, 127*units.GB), "on a machine with 128 GB"},
			"a small machine":      {capped(true, 4*units.GB, 3*units.GB), ""},
			"elsewhere":            {capped(false, 64*units.GB, result.NoMemoryLimit), ""},
			"Express":              {change(func(s server) { s.Local, s.Edition, s.MaxMemoryBytes = true, "Express Edition", result.NoMemoryLimit }), ""},
			"PostgreSQL":           {change(func(s server) { s.Local, s.Product, s.MaxMemoryBytes = true, result.PostgreSQL, 63*units.GB }), ""},
		},
		"unbounded-server-memory": {
			"the default":     {capped(false, 0, result.NoMemoryLimit), "has no limit"},
			"a tenth is left": {capped(false, 100*units.GB, 90*units.GB), ""},
			"unknown memory":  {capped(false, 0, 500*units.GB), ""},
		},
		"little-database-space": {
			"a full volume":       {dataFile(func(f file) { f.FreeBytes, f.VolumeFreeBytes = none, new(int64(200*units.MB)) }), "only 200 MB more of data"},
			"a log at its limit":  {logFile(func(f file) { f.FreeBytes, f.MaxBytes = none, f.Bytes }), "more of log"},
			"full, free to grow":  {dataFile(func(f file) { f.FreeBytes = none }), ""},
			"sized beforehand":    {dataFile(func(f file) { f.VolumeFreeBytes = none }), ""},
			"an unreadable drive": {dataFile(func(f file) { f.FreeBytes, f.VolumeFreeBytes = none, nil }), ""},
		},
		"slow-log-file": {
			"slow":          {logFile(func(f file) { f.Writes.MeanSeconds = 0.025 }), "journal: A write to the log takes 25 ms"},
			"newly started": {logFile(func(f file) { f.Writes = &result.Operations{Count: 90, MeanSeconds: 0.2} }), ""},
		},
		"slow-data-file": {
			"reads":          {dataFile(func(f file) { f.Reads.MeanSeconds = 0.08 }), "A read takes 80 ms"},
			"writes":         {dataFile(func(f file) { f.Writes.MeanSeconds = 0.3 }), "A write takes 300 ms"},
			"reads of a log": {logFile(func(f file) { f.Reads.MeanSeconds = 0.08 }), ""},
		},
		"log-not-reused": {
			"never backed up":     {heldLog("LOG_BACKUP", 200*units.GB), "The log holds 185 GB"},
			"between two backups": {heldLog("LOG_BACKUP", 20*units.GB), ""},
			"in a large load":     {heldLog("ACTIVE_TRANSACTION", 200*units.GB), ""},
		},
		"full-recovery": {
			"full":       {fullWith(), "FULL recovery"},
			"in a group": {fullWith(result.AvailabilityGroup), ""},
			"in Azure":   {change(func(s server) { s.Recovery, s.Azure = result.FullRecovery, true }), ""},
		},
		"synchronous-replica": {
			"synchronous":  {fullWith(result.Mirroring, result.SynchronousReplica), "synchronous replica"},
			"asynchronous": {fullWith(result.Mirroring), ""},
		},
		"distant-server": {
			"far":           {change(func(s server) { s.RoundTrip.P50Seconds = 0.02 }), "at most 50 fit"},
			"here and busy": {change(func(s server) { s.RoundTrip.P50Seconds, s.Local = 0.02, true }), ""},
		},
		"poor-file-growth": {
			"the old default": {dataFile(func(f file) { f.GrowthBytes = units.MB }), "only 1 MB at a time"},
			"both files":      {change(func(s server) { s.Files[0].GrowthBytes, s.Files[1].GrowthBytes = units.MB, units.MB }), "1 other file"},
			"a large tenth":   {logFile(func(f file) { f.GrowthBytes, f.GrowthPercent = 0, 10 }), "10%, which next is 2 GB"},
			"a fair share":    {logFile(func(f file) { f.GrowthBytes, f.GrowthPercent = 0, 2 }), ""},
			"a fixed size":    {logFile(func(f file) { f.GrowthBytes, f.MaxBytes = 0, f.Bytes }), ""},
		},
		"forced-checkpoints": {
			"mostly forced": {checkpoints(10, 90), "90 of 100 checkpoints"},
			"a new server":  {checkpoints(0, 4), ""},
			"nightly":       {checkpoints(9000, 200), ""},
		},
	})
}

func TestLocalServerDoesNotMakeItsHostBusy(t *testing.T) {
	host := load(t, "server")
	host.Server = healthyServer()
	timeline := slices.Repeat([]result.Moment{{Usage: result.Usage{OtherCores: new(float64(host.CPU.LogicalCores))}}}, 10)
	for local, want := range map[bool][]string{false: {"busy-host", "full-recovery"}, true: {"full-recovery"}} {
		host.Server.Local, host.Server.Recovery = local, result.FullRecovery
		if got := ids(CheckThroughout(host, timeline)); !slices.Equal(got, want) {
			t.Errorf("local %v: got %q, want %q", local, got, want)
		}
	}
}
