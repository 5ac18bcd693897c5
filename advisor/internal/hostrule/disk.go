package hostrule

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const moveSpooling = "point BufferTempStoragePath and BLOBTempStoragePath at another local drive. The account that runs the packages may have a different TEMP from yours."

var slowFlush = Rule{
	ID: "slow-flush", Severity: result.SeverityWarning, Title: "A disk is slow to flush",
	Why:       "If a transaction log lies here, every commit waits that long.",
	Advice:    "Keep transaction logs on storage that flushes faster. Until then, use fast load and commit in large batches, which holds locks and log space for longer.",
	Threshold: "The median flush takes over 10 ms, where Microsoft starts to call I/O a bottleneck for SQL Server. Not on macOS, whose full flush is slow on any drive.",
	check: onDisks(func(host *result.Host, disk result.Disk) string {
		// The median of fewer flushes may be a single stall.
		const slowSeconds, fewestFlushes = 0.010, 3
		if disk.Flush == nil || disk.Flush.Count < fewestFlushes || disk.Flush.P50Seconds <= slowSeconds || host.OS == "darwin" {
			return ""
		}
		return fmt.Sprintf("A flush takes %s, which allows one session at most %s a second.",
			units.Seconds(disk.Flush.P50Seconds), units.Plural(max(int64(1/disk.Flush.P50Seconds), 1), "commit"))
	}),
}

var slowDisk = Rule{
	ID: "slow-disk", Severity: result.SeverityWarning, Title: "A disk is slow to read or write",
	Why:       "Files, spooled buffers and databases here can move no faster.",
	Advice:    "Profile again when the storage is idle. If it is as slow then, check the limits of the volume or the cloud disk, or use another drive.",
	Threshold: "Sequential reads or writes are under 50 MB/s, half of what one hard disk or a gigabit share gives.",
	check: onDisks(func(_ *result.Host, disk result.Disk) string {
		if slow := slowWays(50*units.MB, way{"reads", rateOf(disk.SequentialRead)}, way{"writes", rateOf(disk.SequentialWrite)}); slow != "" {
			return "Even in large blocks, it " + slow + "."
		}
		return ""
	}),
}

var smallSpoolDrive = Rule{
	ID: "small-spool-drive", Severity: result.SeverityWarning, Title: "The drive for temporary files has little room",
	Why:       "SSIS spools buffers and large objects there by default, and a package fails when the drive fills up.",
	Advice:    "Free some space, or " + moveSpooling,
	Threshold: "The drive of the temporary folder has under 5 GB free, which a sort of some tens of millions of rows can fill.",
	check: onSpoolDrive(func(disk result.Disk) string {
		if disk.FreeBytes == nil || *disk.FreeBytes >= 5*units.GB {
			return ""
		}
		return fmt.Sprintf("This drive holds the temporary folder, and has only %s free.", units.Bytes(*disk.FreeBytes))
	}),
}

var spoolOnSystemDrive = Rule{
	ID: "spool-on-system-drive", Severity: result.SeverityNote, Title: "Temporary files go to the system drive",
	Why:       "A package that spools competes there with the system, and can fill its drive.",
	Advice:    "If the Buffers spooled counter rises above zero, or packages carry large objects, " + moveSpooling,
	Threshold: "The temporary folder is on the system drive. That is the default, and harmless until a package spools.",
	check: onSpoolDrive(func(disk result.Disk) string {
		if disk.SystemDrive == nil || !*disk.SystemDrive {
			return ""
		}
		return "This drive holds both the system and the temporary folder."
	}),
}

func onDisks(fact func(*result.Host, result.Disk) string) func(*result.Host) []sighting {
	return func(host *result.Host) (all []sighting) {
		for _, disk := range host.Disks {
			all = append(all, sighted(disk.Path, fact(host, disk))...)
		}
		return all
	}
}

// onSpoolDrive speaks once, however many of the paths lie on that drive.
func onSpoolDrive(fact func(result.Disk) string) func(*result.Host) []sighting {
	return func(host *result.Host) []sighting {
		for _, disk := range host.Disks {
			if disk.Temp {
				return sighted(disk.Path, fact(disk))
			}
		}
		return nil
	}
}

// way is one direction of a transfer. Its rate is zero if unknown.
type way struct {
	verb string
	rate int64
}

func slowWays(least int64, ways ...way) string {
	var slow []string
	for _, w := range ways {
		if w.rate > 0 && w.rate < least {
			slow = append(slow, w.verb+" only "+perSecond(w.rate))
		}
	}
	return strings.Join(slow, " and ")
}

func rateOf(transfer *result.Transfer) int64 {
	if transfer == nil {
		return 0
	}
	return transfer.BytesPerSecond
}
