package inspect

import "github.com/ssistune/ssistune/advisor/result"

// DataRoom returns how much a new table can take: what is free in the files, and what they may grow by.
// If known is false, a file may grow on a volume that could not be read, and bytes is only the least.
func DataRoom(server *result.Server) (bytes int64, known bool) { return room(server, false) }

// LogRoom is DataRoom for the transaction log. The two may count the same volume.
func LogRoom(server *result.Server) (bytes int64, known bool) { return room(server, true) }

func room(server *result.Server, log bool) (bytes int64, known bool) {
	found, known := false, true
	taken := map[string]int64{}
	for _, file := range server.Files {
		if file.Log != log || file.OtherFilegroup {
			continue
		}
		found = true
		if file.FreeBytes != nil {
			bytes += *file.FreeBytes
		} else if server.Product == result.SQLServer {
			known = false
		}
		allowed := max(file.MaxBytes-file.Bytes, 0)
		switch {
		case file.MaxBytes > 0 && allowed == 0:
		case file.VolumeFreeBytes == nil:
			known = false
		default:
			growth := max(*file.VolumeFreeBytes-taken[file.Volume], 0)
			if file.MaxBytes > 0 {
				growth = min(growth, allowed)
			}
			bytes, taken[file.Volume] = bytes+growth, taken[file.Volume]+growth
		}
	}
	return bytes, found && known
}
