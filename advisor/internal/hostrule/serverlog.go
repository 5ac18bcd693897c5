package hostrule

import (
	"fmt"
	"slices"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
	"github.com/ssistune/ssistune/internal/units"
)

var fullRecovery = Rule{
	ID: "full-recovery", Severity: result.SeverityNote, Title: "The recovery model logs bulk loads in full",
	Why: "No load into a heap or a rowstore index can then be minimally logged, so its rows are written twice.",
	Advice: "Stage in a database under SIMPLE, or have its owner switch to BULK_LOGGED for the load, with a log backup before and after. " +
		"The price: no restore to a point within a log backup that holds bulk changes. SIMPLE ends the chain of log backups altogether.",
	Threshold: "The database is under FULL recovery, which is right for most. Not where it cannot be changed: in Azure SQL, an availability group or a mirror.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		if s.Recovery != result.FullRecovery || inspect.NeedsFullRecovery(s) {
			return ""
		}
		return "The database is under FULL recovery."
	}),
}

var logNotReused = Rule{
	ID: "log-not-reused", Severity: result.SeverityWarning, Title: "The log is large, nearly full and cannot be reused",
	Why:    "A load then makes the log grow, waits while the new part is zeroed, and fails when the volume is full.",
	Advice: "For LOG_BACKUP, check that log backups run. For REPLICATION, AVAILABILITY_REPLICA or DATABASE_MIRRORING, find the reader or the replica that lags.",
	Threshold: "The log waits for a backup, replication or a replica, and holds over 1 GB, over 70% of its size and more than the data files. " +
		"Such a wait alone is normal between two backups.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		var size, used, data int64
		for _, file := range s.Files {
			switch {
			case !file.Log:
				data += file.Bytes
			case file.FreeBytes != nil:
				size, used = size+file.Bytes, used+file.Bytes-*file.FreeBytes
			}
		}
		lasting := []string{"LOG_BACKUP", "REPLICATION", "AVAILABILITY_REPLICA", "DATABASE_MIRRORING"}
		if s.Azure || !slices.Contains(lasting, s.LogHeldBy) || used <= max(units.GB, data, size*7/10) {
			return ""
		}
		return fmt.Sprintf("The log holds %s, beside %s of data files, and waits for %s.", units.Bytes(used), units.Bytes(data), s.LogHeldBy)
	}),
}

var forcedCheckpoints = Rule{
	ID: "forced-checkpoints", Severity: result.SeverityNote, Title: "PostgreSQL takes checkpoints ahead of schedule",
	Why:    "Each one writes out all changed pages, and makes the next change of a page log the whole of it.",
	Advice: "If the server's log says that checkpoints are occurring too frequently, raise max_wal_size. The price is disk space, and a longer recovery after a crash.",
	Threshold: "At least 20 checkpoints were requested, and more than came on schedule. " +
		"Backups and CREATE DATABASE request a few on any server.",
	check: onServer(func(_ *result.Host, s *result.Server) string {
		const fewest = 20
		c := s.Checkpoints
		if c == nil || c.Requested < fewest || c.Requested <= c.Timed {
			return ""
		}
		return fmt.Sprintf("%s of %s came ahead of schedule, with a max_wal_size of %s.",
			units.Count(c.Requested), units.Plural(c.Requested+c.Timed, "checkpoint"), units.Bytes(c.MaxWALBytes))
	}),
}
