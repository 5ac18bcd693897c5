package system

import (
	"io/fs"
	"path"

	"github.com/ssistune/ssistune/advisor/result"
)

func (k kernel) listAdapters() (adapters []result.Adapter, err error) {
	const loopbackType, bitsPerMegabit = 772, 1_000_000
	entries, err := fs.ReadDir(k.root, "sys/class/net")
	for _, entry := range entries {
		dir := path.Join("sys/class/net", entry.Name()) + "/"
		// Many virtual adapters give their state as unknown, but all that are up have a carrier.
		if k.number(dir+"carrier") != 1 || k.number(dir+"type") == loopbackType {
			continue
		}
		bothWays := func(counter string) *int64 {
			if !k.has(dir + "statistics/rx_" + counter) {
				return nil
			}
			return new(k.number(dir+"statistics/rx_"+counter) + k.number(dir+"statistics/tx_"+counter))
		}
		adapters = append(adapters, result.Adapter{
			// A speed that is not known reads as -1.
			Name: entry.Name(), BitsPerSecond: max(k.number(dir+"speed"), 0) * bitsPerMegabit, MTU: int(k.number(dir + "mtu")),
			Packets: bothWays("packets"), Errors: bothWays("errors"), Drops: bothWays("dropped"),
			Wired: k.has(dir+"device") && !k.has(dir+"wireless") && !k.has(dir+"phy80211"),
		})
	}
	return adapters, err
}
