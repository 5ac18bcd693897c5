package hostrule

import (
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/units"
)

// fewestOperations keeps the slow reads and writes of a start-up from deciding a mean.
const fewestOperations = 10_000

const sinceStart = "The mean runs from the server's start and includes backups and maintenance, so "

var littleDatabaseSpace = Rule{
	ID: "little-database-space", Severity: result.SeverityWarning, Title: "The database has little room left",
	Why:       "A load that fills the data files or the log fails, and so does all other work that writes to the database.",
	Advice:    "Free some space on the volume, raise the file's maximum size, or add a file. Smaller commits need less log only under SIMPLE recovery.",
	Threshold: "What is free in the files, and what they may still grow by, comes to under 1 GB, which some millions of rows fill. Not judged where a volume could not be read.",
	check: func(host *result.Host) []sighting {
		little := func(part string, room func(*result.Server) (int64, bool)) []sighting {
			if bytes, known := room(host.Server); known && bytes < units.GB {
				return sighted(part, fmt.Sprintf("There is room for only %s more of %s.", units.Bytes(bytes), part))
			}
			return nil
		}
		return append(little("data", inspect.DataRoom), little("log", inspect.LogRoom)...)
	},
}

var slowLogFile = Rule{
	ID: "slow-log-file", Severity: result.SeverityWarning, Title: "The transaction log is slow to write",
	Why:       "Every commit waits for such a write, and a fully logged load can go no faster than its log.",
	Advice:    sinceStart + "look for WRITELOG among the waits of a run. If it leads, move the log to faster storage, or commit in larger batches.",
	Threshold: "Over 10,000 writes or more, the mean is above 10 ms, where Microsoft starts to call I/O a bottleneck for SQL Server.",
	check: onFiles(func(_ *result.Server, file result.DatabaseFile) string {
		if !file.Log || !isSlower(file.Writes, 0.010) {
			return ""
		}
		return fmt.Sprintf("A write to the log takes %s on average.", units.Seconds(file.Writes.MeanSeconds))
	}),
}

var slowDataFile = Rule{
	ID: "slow-data-file", Severity: result.SeverityWarning, Title: "A data file is slow to read or write",
	Why:    "Extracts, lookups and the upkeep of indexes wait for its reads, and a minimally logged commit for its writes.",
	Advice: sinceStart + "look for PAGEIOLATCH among the waits of a run. If it leads, check the limits of the volume, or use faster storage.",
	Threshold: "Over 10,000 operations or more, the mean is above 50 ms for reads or 100 ms for writes. " +
		"That is far above the usual 10 to 20 ms, because a warehouse reads in large blocks and checkpoints write in bursts.",
	check: onFiles(func(_ *result.Server, file result.DatabaseFile) string {
		switch {
		case file.Log:
			return ""
		case isSlower(file.Reads, 0.050):
			return fmt.Sprintf("A read takes %s on average.", units.Seconds(file.Reads.MeanSeconds))
		case isSlower(file.Writes, 0.100):
			return fmt.Sprintf("A write takes %s on average.", units.Seconds(file.Writes.MeanSeconds))
		default:
			return ""
		}
	}),
}

var poorFileGrowth = Rule{
	ID: "poor-file-growth", Severity: result.SeverityNote, Title: "A file grows in steps that are tiny, or ever larger",
	Why:    "A load stands still while a file grows: often if the steps are tiny, and for long if they are large and must be zeroed.",
	Advice: "Size the file for the load beforehand, and set FILEGROWTH to a fixed size of 64 MB to 1 GB.",
	Threshold: "The next step is under 16 MB, a quarter of the default since SQL Server 2016; or it is a percentage that comes to over 1 GB. " +
		"Not in Azure SQL, which sizes its files itself.",
	check: onFiles(func(s *result.Server, file result.DatabaseFile) string {
		const tiny, huge = 16 * units.MB, units.GB
		switch step := file.Bytes / 100 * int64(file.GrowthPercent); {
		case s.Azure:
			return ""
		case file.GrowthPercent > 0 && (step < tiny || step > huge):
			return fmt.Sprintf("It grows by %d%%, which next is %s.", file.GrowthPercent, units.Bytes(step))
		case file.GrowthBytes > 0 && file.GrowthBytes < tiny:
			return fmt.Sprintf("It grows by only %s at a time.", units.Bytes(file.GrowthBytes))
		default:
			return ""
		}
	}),
}

func isSlower(o *result.Operations, seconds float64) bool {
	return o != nil && o.Count >= fewestOperations && o.MeanSeconds > seconds
}

// onFiles speaks once, since the files of a database are mostly set up alike, and there can be hundreds.
func onFiles(fact func(*result.Server, result.DatabaseFile) string) func(*result.Host) []sighting {
	return func(host *result.Host) []sighting {
		var all []sighting
		for _, file := range host.Server.Files {
			all = append(all, sighted(file.Name, fact(host.Server, file))...)
		}
		if len(all) > 1 {
			all[0].fact += fmt.Sprintf(" The rule also holds for %s.", units.Plural(int64(len(all)-1), "other file"))
			return all[:1]
		}
		return all
	}
}
