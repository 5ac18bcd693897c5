package ceiling

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
)

func TestOf(t *testing.T) {
	card := result.Adapter{Name: "card", BitsPerSecond: 8 * 2540, Packets: new(int64(9)), Wired: true}
	spare := result.Adapter{Name: "spare", BitsPerSecond: 8, Packets: new(int64(1)), Wired: true}
	radio := result.Adapter{Name: "radio", BitsPerSecond: 8, Packets: new(int64(99))}
	physical, rate := result.CPU{Virtual: new(false)}, &result.Transfer{BytesPerSecond: 1270}
	for name, c := range map[string]struct {
		host result.Host
		want []string
	}{
		"nothing known": {},
		"lowest first": {result.Host{
			CPU: result.CPU{Virtual: new(false), OneCore: 127, AllCores: 3810}, Memory: &result.Memory{AllCores: 12700},
			Disks: []result.Disk{{Path: "d", SequentialWrite: rate}}, Network: &result.Network{Adapters: []result.Adapter{spare, card}},
		}, []string{"disk d 10", "network card 20", "cpu  30", "memory  100"}},
		"a cache is no disk": {result.Host{Disks: []result.Disk{{Cached: "tmpfs", SequentialRead: rate, SequentialWrite: rate}}}, nil},
		"a peer beats a link speed": {result.Host{CPU: physical, Network: &result.Network{
			Adapters: []result.Adapter{card}, Peer: &result.Peer{Address: "p", SendBytesPerSecond: 254, ReceiveBytesPerSecond: 127},
		}}, []string{"network p 1", "network p 2"}},
		"a virtual link": {result.Host{CPU: result.CPU{Virtual: new(true)}, Network: &result.Network{Adapters: []result.Adapter{card}}}, nil},
		"an unused card": {result.Host{CPU: physical, Network: &result.Network{Adapters: []result.Adapter{card, radio}}}, nil},
	} {
		var got []string
		for _, ceiling := range Of(&c.host) {
			got = append(got, fmt.Sprintf("%s %s %d", ceiling.Resource, ceiling.Object, ceiling.RowsPerSecond))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, not %q", name, got, c.want)
		}
	}
}
