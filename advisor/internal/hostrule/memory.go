package hostrule

import (
	"cmp"
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

var memoryPressure = Rule{
	ID: "memory-pressure", Severity: result.SeverityWarning, Title: "Memory is running low",
	Why:    "When memory runs low, SSIS spools its buffers to disk, and sorts and full-cache lookups slow down or fail.",
	Advice: "Run fewer packages at once, or add memory. If SQL Server is on this machine, lower its max server memory, at the price of a smaller cache.",
	Threshold: "Under 512 MB is available, which ten execution trees fill with default buffers; or the system pages 4 MB/s with under a tenth available. " +
		"With more to spare, paging is housekeeping.",
	check: onHost(func(host *result.Host) string {
		const leastBytes, heavyPaging, tightShare = 512 * units.MB, 4 * units.MB, 0.1
		m := host.Memory
		if m == nil || m.AvailableBytes == nil {
			return ""
		}
		total := cmp.Or(m.LimitBytes, m.TotalBytes)
		fact := fmt.Sprintf("Only %s of %s is available", units.Bytes(*m.AvailableBytes), units.Bytes(total))
		switch {
		case m.PagingBytesPerSecond != nil && *m.PagingBytesPerSecond >= heavyPaging && float64(*m.AvailableBytes) < tightShare*float64(total):
			return fmt.Sprintf("%s, and the system is paging %s.", fact, perSecond(*m.PagingBytesPerSecond))
		case *m.AvailableBytes < leastBytes:
			return fact + "."
		default:
			return ""
		}
	}),
}
