package hostrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const capMemory = "Set max server memory to about three quarters of what the system and other programs leave free. The price is a smaller cache."

var starvedByServer = Rule{
	ID: "server-memory-starves-ssis", Severity: result.SeverityWarning, Title: "SQL Server may take the memory that SSIS needs",
	Why:    "Packages that run on this machine get their buffers from what SQL Server leaves, and spool to disk without it.",
	Advice: "If packages run here, count their peak, which ssistune explain estimates, among the other programs. " + capMemory,
	Threshold: "SQL Server runs on the machine that was profiled, and max server memory leaves under a tenth of the memory or under 2 GB, which the system needs for itself. " +
		"Not for Express, whose cache is small whatever the setting.",
	check: onServer(func(host *result.Host, s *result.Server) string {
		if !s.Local {
			return ""
		}
		total := s.MemoryBytes
		if total == 0 && host.Memory != nil {
			total = host.Memory.TotalBytes
		}
		return memoryLeft(s, total)
	}),
}

var unboundedServerMemory = Rule{
	ID: "unbounded-server-memory", Severity: result.SeverityNote, Title: "SQL Server may take all its machine's memory",
	Why:       "That can make its system page, and leaves nothing for packages that run there, as those in its SSIS catalog do.",
	Advice:    capMemory,
	Threshold: "As server-memory-starves-ssis, for a server on another machine. It is a note, because a server that has its machine to itself gives memory back when asked.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		if s.Local {
			return ""
		}
		return memoryLeft(s, s.MemoryBytes)
	}),
}

func memoryLeft(s *result.Server, total int64) string {
	const leastLeft = 2 * units.GB
	switch left := total - s.MaxMemoryBytes; {
	case s.Product != result.SQLServer, s.Azure, s.MaxMemoryBytes == 0, strings.HasPrefix(s.Edition, "Express"):
		return ""
	case s.MaxMemoryBytes >= result.NoMemoryLimit:
		return "Max server memory has no limit."
	// On a small machine, Microsoft's three quarters leave less than leastLeft.
	case total == 0, left >= max(total/10, min(leastLeft, total/4)):
		return ""
	default:
		return fmt.Sprintf("Max server memory is %s, on a machine with %s.", units.Bytes(s.MaxMemoryBytes), units.Bytes(total))
	}
}

var distantServer = Rule{
	ID: "distant-server", Severity: result.SeverityNote, Title: "Round trips to the database server are long",
	Why:       "Every commit waits for one, and so does every row of an OLE DB Command, a lookup without a cache or a destination without fast load.",
	Advice:    "Use fast load with large batches, cached lookups and set-based statements, or run the package nearer to the server.",
	Threshold: "The median of a statement that does nothing is over 2 ms, on another machine. Within one data centre it is under 1 ms.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		if s.Local {
			return ""
		}
		return farTrips(s.RoundTrip)
	}),
}

var synchronousReplica = Rule{
	ID: "synchronous-replica", Severity: result.SeverityNote, Title: "Commits wait for a replica",
	Why:       "Each commit of a load takes a trip to the replica and a flush there, so small batches cost more than usual.",
	Advice:    "Commit in large batches, which holds locks and log space for longer. Stage in a database that is not replicated, if its rows can be loaded again.",
	Threshold: "The database has a synchronized availability replica or a mirror in high-safety mode, or PostgreSQL names synchronous standbys.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		if !slices.Contains(s.Replication, result.SynchronousReplica) {
			return ""
		}
		return "The database has a synchronous replica."
	}),
}

// onServer makes a check of the whole server. Check runs it only for a host that has one.
func onServer(fact func(*result.Host, *result.Server) string) func(*result.Host) []sighting {
	return onHost(func(host *result.Host) string { return fact(host, host.Server) })
}
