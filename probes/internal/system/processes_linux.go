package system

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

func (k kernel) listProcesses() (map[int]process, error) {
	// These count from the field after the name.
	const userTicks, systemTicks, residentPages, tick = 11, 12, 21, 10 * time.Millisecond
	entries, err := fs.ReadDir(k.root, "proc")
	processes := map[int]process{}
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The name is in brackets, and may hold brackets and spaces itself.
		_, stat, _ := strings.Cut(k.text("proc/"+entry.Name()+"/stat"), "(")
		end := strings.LastIndexByte(stat, ')')
		if f := strings.Fields(stat[end+1:]); end >= 0 && len(f) > residentPages {
			processes[id] = process{
				name: stat[:end], busy: time.Duration(parseNumber(f[userTicks])+parseNumber(f[systemTicks])) * tick,
				residentBytes: parseNumber(f[residentPages]) * int64(os.Getpagesize()),
			}
		}
	}
	return processes, err
}
